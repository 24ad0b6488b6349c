#include "engine/code/diagnostics.h"

#include <array>
#include <optional>
#include <regex>

#include "core/text.h"

namespace warplight {
namespace {

/// What to do about the first mistakes in a pixel function, by the host compiler's words for them.
std::string with_cure(std::string message) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> cures = {
      {{"from 'float' to 'Pixel'", "write {v, v, v} for a gray"},
       {"function-definition is not allowed", "use a lambda, or put the function in a header"},
       {"not a member of 'std'", "leave out std::"},
       {"'std' has not been declared", "leave out std::"},
       {"'__global__' was not declared", "a CUDA kernel needs the step kernel"}}};
  static const std::regex own_namespace(R"(\buser::)");
  message = std::regex_replace(message, own_namespace, "");
  for (const auto& [words, cure] : cures) {
    if (contains(message, words)) return concat(message, " (", cure, ')');
  }
  return message;
}

/// As in `blur.cu:12:5: error: …` from the host's compiler, and `blur.cu(12): error: …` from
/// CUDA's.
std::vector<Diagnostic> diagnostics_in(const std::string& log) {
  constexpr std::size_t longest_line = 500;
  static const std::regex error(
      R"(^(.+?)[:(](\d{1,9})(?:\)|:\d+)?: (?:fatal |catastrophic )?error[^:]*: (.*))");
  static const std::regex call(R"(^(.+?):(\d{1,9}):\d+: +required from .*)");
  std::vector<Diagnostic> found;
  std::optional<Diagnostic> caller;
  for (const std::string_view line : split(log, '\n')) {
    const std::string start(line.substr(0, longest_line));
    std::smatch match;
    if (contains(start, "In instantiation of")) caller.reset();
    if (!caller && std::regex_match(start, match, call) && match.str(1) != host_file)
      caller = {match[1], std::stoi(match[2]), ""};
    if (!std::regex_match(start, match, error)) continue;
    Diagnostic& one = found.emplace_back(Diagnostic{match[1], std::stoi(match[2]), ""});
    // An error within one of Warplight's own templates is that of the line which calls it.
    if (one.file == host_file && caller) one = *caller;
    one.message = with_cure(match[3]);
  }
  if (found.empty())
    found.push_back({"", 0, join(split(trimmed(log).substr(0, longest_line), '\n'), " ")});
  return found;
}

std::string summary_of(const std::vector<Diagnostic>& diagnostics) {
  constexpr std::size_t most_shown = 3;
  std::vector<std::string> lines;
  for (const auto& [file, line, message] : diagnostics) {
    if (lines.size() < most_shown)
      lines.push_back(line == 0 ? message : concat(file, ":", line, ": ", message));
  }
  if (diagnostics.size() > most_shown)
    lines.push_back(concat("and ", diagnostics.size() - most_shown, " more"));
  return "it does not compile: " + join(lines, "; ");
}

}  // namespace

CompileError::CompileError(const std::string& log) : CompileError(diagnostics_in(log)) {}

CompileError::CompileError(const std::vector<Diagnostic>& diagnostics)
    : Error(summary_of(diagnostics)),
      diagnostics_(std::make_shared<const std::vector<Diagnostic>>(diagnostics)) {}

}  // namespace warplight
