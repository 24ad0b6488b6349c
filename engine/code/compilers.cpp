#include "engine/code/compilers.h"

#include <regex>

#include "core/on_exit.h"
#include "engine/code/child_process.h"
#include "engine/code/code_cache.h"
#include "engine/code/source.h"
#include "engine/files/file_bytes.h"
#include "engine/reports/json.h"
#include "kernels/runtime/device.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_output = 1'000'000'000;
constexpr std::string_view host_file = "code.cpp";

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

/// Runs a compiler in a new folder that holds only the source. `collect` is given that folder, and
/// what the compiler printed.
template <class Collect>
auto run_compiler(std::vector<std::string> command, const std::string& name,
                  const std::string& source, Collect collect) {
  constexpr double most_seconds = 120;
  std::error_code unusable;
  std::string folder = fs::temp_directory_path(unusable) / "warplight-XXXXXX";
  if (unusable || mkdtemp(folder.data()) == nullptr)
    throw Error("cannot make a temporary folder to compile in", Blame::backend);
  const OnExit removing([&] { fs::remove_all(folder, unusable); });
  append_to_file(fs::path(folder) / name, source);
  command.push_back(name);
  // The messages are read here, so they must be in English.
  command.insert(command.begin(), {"/usr/bin/env", "LC_ALL=C"});
  ChildProcess compiler(command, folder);
  const std::optional<int> status = compiler.finish(most_seconds);
  if (!status) throw Error(concat("compiling it takes more than ", most_seconds, " s"));
  if (constexpr int not_found = 127; WEXITSTATUS(*status) == not_found)
    throw Error(concat("compiling it needs ", command[2], ", which was not found"), Blame::backend);
  if (*status != 0) throw CompileError(compiler.output());
  return collect(fs::path(folder), compiler.output());
}

DeviceCode compile_with_nvcc(const DeviceSource& source, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {toolkit_program("nvcc"), "--cubin", "--keep", "-o", "code.cubin"});
  const std::string text = concat(source.text, "\nauto warplight_entry = &", source.entry, ";\n");
  return run_compiler(options, "code.cu", text, [](const fs::path& folder, const std::string& log) {
    return DeviceCode{log, read_file(folder / "code.ptx", largest_output),
                      read_file(folder / "code.cubin", largest_output)};
  });
}

/// The number before those words, or 0.
int number_before(std::string_view text, std::string_view words) {
  const std::size_t end = text.find(words);
  if (end == std::string_view::npos) return 0;
  const std::size_t start = text.find_last_not_of("0123456789", end - 1) + 1;
  return static_cast<int>(read_number(text.substr(start, end - start)).value_or(0));
}

/// From the first `start` to the `end` that follows it.
std::string_view section(std::string_view text, const std::string& start, std::string_view end) {
  text.remove_prefix(std::min(text.find(start), text.size()));
  return text.substr(0, text.find(end, start.size()));
}

}  // namespace

CompileError::CompileError(const std::string& log) : CompileError(diagnostics_in(log)) {}

CompileError::CompileError(const std::vector<Diagnostic>& diagnostics)
    : Error(summary_of(diagnostics)),
      diagnostics_(std::make_shared<const std::vector<Diagnostic>>(diagnostics)) {}

std::string compile_for_host(const std::string& source) {
  // Without contraction it rounds as the GPU's build does.
  const std::vector<std::string> command = {"c++",
                                            "-std=c++20",
                                            "-O2",
                                            "-ffp-contract=off",
                                            "-fno-math-errno",
                                            "-fno-trapping-math",
                                            "-fno-exceptions",
                                            "-fvisibility=hidden",
                                            "-Werror=return-type",
                                            "-Wl,--no-undefined",
                                            "-pipe",
                                            "-fPIC",
                                            "-shared",
                                            "-o",
                                            "code.so"};
  return cached(concat(join(command, " "), '\n', source), [&] {
    return run_compiler(command, std::string(host_file), source,
                        [](const fs::path& folder, const std::string&) {
                          return read_file(folder / "code.so", largest_output);
                        });
  });
}

DeviceCode compile_for_device(const DeviceSource& source, int capability) {
  const bool by_nvrtc = source.compiler == DeviceSource::Compiler::nvrtc;
  std::vector<std::string> options = {concat("--gpu-architecture=sm_", capability), "--std=c++20",
                                      "--generate-line-info", "--ptxas-options=-v",
                                      source.contracts ? "--fmad=true" : "--fmad=false"};
  if (by_nvrtc)
    options.insert(options.end(), {"--device-as-default-execution-space", "--no-source-include"});
  const std::string recipe =
      concat(cuda_build(), ' ', join(options, " "), ' ', source.entry, '\n', source.text);
  const Json parts = Json::from_cbor(cached(recipe, [&] {
    const DeviceCode code = by_nvrtc ? compile_with_nvrtc(source.text, options, source.entry)
                                     : compile_with_nvcc(source, options);
    if (code.cubin.empty()) throw CompileError(code.log);
    std::string bytes;
    Json::to_cbor(Json{code.log, code.ptx, code.cubin}, bytes);
    return bytes;
  }));
  return {parts[0], parts[1], parts[2]};
}

std::vector<std::string> symbols_in(const DeviceCode& code) {
  constexpr std::string_view mark = ".entry ";
  std::vector<std::string> symbols;
  for (std::size_t at = 0; (at = code.ptx.find(mark, at)) != std::string::npos;) {
    at += mark.size();
    symbols.push_back(code.ptx.substr(at, code.ptx.find('(', at) - at));
  }
  return symbols;
}

std::string_view ptx_of(const DeviceCode& code, const std::string& symbol) {
  return section(code.ptx, concat(".entry ", symbol, '('), "\n}");
}

KernelBinary binary_of(const DeviceCode& code, const std::string& symbol) {
  const std::string_view said =
      section(code.log, concat("entry function '", symbol, '\''), "entry function");
  const std::string_view ptx = ptx_of(code, symbol);
  // Wider moves beside those of bytes mean that the bytes are only a ragged end.
  const auto only_of_bytes = [lines = split(ptx, '\n')](std::string_view move) {
    const auto is_move = [&](std::string_view line) { return contains(line, move); };
    const auto is_of_a_byte = [&](std::string_view line) {
      return is_move(line) && !contains(line, ".v") &&
             (contains(line, ".u8") || contains(line, ".b8"));
    };
    const auto count = std::ranges::count_if(lines, is_move);
    return count > 0 && std::ranges::count_if(lines, is_of_a_byte) == count;
  };
  return {.digest = secure_digest(code.cubin + symbol),
          .cubin = code.cubin,
          .symbol = symbol,
          .registers = number_before(said, " registers"),
          .spilled_bytes = number_before(said, " bytes spill stores"),
          .stack_bytes = number_before(said, " bytes stack frame"),
          .shared_bytes = number_before(said, " bytes smem"),
          .uses_block_rows = contains(ptx, "%ctaid.y"),
          .uses_doubles = contains(ptx, ".f64"),
          .moves_single_bytes = only_of_bytes("ld.global") || only_of_bytes("st.global")};
}

}  // namespace warplight
