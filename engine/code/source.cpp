#include "engine/code/source.h"

#include <glib.h>

#include <algorithm>

#include "engine/code/tokens.h"
#include "engine/files/file_bytes.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

std::string line_mark(int line, std::string name) {
  std::ranges::replace_if(
      name,
      [](char c) {
        return contains("\"\\\n\r", {&c, 1});
      },
      '_');
  return concat("#line ", line, " \"", name, '"');
}

class Gatherer {
 public:
  Gatherer(CodeSource::Part first, bool is_function_body, const BeforeReading& before_reading)
      : is_function_body_(is_function_body), before_reading_(before_reading) {
    source_.parts.push_back(std::move(first));
  }

  CodeSource gather() && {
    source_.body = written_out(0);
    return std::move(source_);
  }

 private:
  std::string written_out(std::size_t index) {
    const CodeSource::Part part = source_.parts[index];
    constexpr std::size_t deepest = 64;
    length_ += part.text.size() + 100;
    if (length_ > max_source_bytes || open_.size() > deepest)
      throw Error(
          concat("with its headers, ", source_.parts[0].name, " is too long; the limit is 4 MB"));
    open_.push_back(index);
    bool is_once = false;
    const std::string text = with_directives_changed(part.text, [&](TokenSpan words, int line) {
      const bool says_once = words.size() == 2 && words[0] == "pragma" && words[1] == "once";
      is_once |= says_once;
      if (says_once) return std::optional(std::string());
      const bool includes = words[0].starts_with("include") || words[0] == "import";
      return includes ? in_place_of(words.subspan(1), part, line) : std::nullopt;
    });
    open_.pop_back();
    const std::string marked = concat(line_mark(1, part.name), '\n', text, "\n\n");
    const std::string guard = concat("WARPLIGHT_ONCE_", index, '\n');
    return is_once ? concat("#ifndef ", guard, "#define ", guard, marked, "#endif\n") : marked;
  }

  /// Nothing for a header that is left for the compiler to find among the system's.
  std::optional<std::string> in_place_of(TokenSpan words, const CodeSource::Part& from, int line) {
    const std::string_view spelling = text_of(words);
    const std::string place = concat(from.name, ":", line, ": ");
    const bool is_system =
        spelling.starts_with('<') && !spelling.starts_with("</") && !contains(spelling, "..");
    if (is_system) return is_function_body_ ? std::optional(std::string()) : std::nullopt;
    if (words.size() != 1 || !spelling.starts_with('"') || spelling.size() < 3)
      throw Error(place + "name your own header in quotes, so that it is trusted with the code");
    if (from.path.empty())
      throw Error(place + "only code in a file can include another; give file=");
    const std::string name(spelling.substr(1, spelling.size() - 2));
    before_reading_(from.path.parent_path() / name);
    std::error_code missing;
    const fs::path path = fs::canonical(from.path.parent_path() / name, missing);
    // The compiler would look for such a name outside the empty folder in which it runs.
    if (missing && (name.starts_with('/') || contains(name, "..")))
      return concat("#error ", spelling, " was not found");
    if (missing) return std::nullopt;
    std::vector<CodeSource::Part>& parts = source_.parts;
    const std::size_t index =
        std::ranges::find(parts, path, &CodeSource::Part::path) - parts.begin();
    if (index == parts.size()) parts.push_back({path, name, source_text_in(path)});
    if (std::ranges::count(open_, index) > 0) return std::string();
    const std::string text = written_out(index);
    if (!is_function_body_ || open_.size() > 1) return text + line_mark(line + 1, from.name);
    source_.head += text;
    return std::string();
  }

  bool is_function_body_;
  const BeforeReading& before_reading_;
  CodeSource source_;
  std::vector<std::size_t> open_;
  std::size_t length_ = 0;
};

}  // namespace

std::string source_text_in(const fs::path& path) {
  std::error_code missing;
  // A pipe would keep its reader waiting.
  if (fs::is_other(path, missing)) throw Error(concat(path.string(), " is not an ordinary file"));
  return with_plain_line_ends(plain_text(read_file(path, max_source_bytes), path.string()));
}

CodeSource read_source(const Step& step, const BeforeReading& before_reading) {
  const bool is_function_body = step.operation().find_parameter("pixel").has_value();
  CodeSource::Part first;
  if (step.has("file")) {
    const fs::path path = step.text("file");
    before_reading(path);
    first = {fs::absolute(path), path.filename(), source_text_in(path)};
  } else if (is_function_body && step.has("pixel")) {
    first = {{}, "pixel", step.text("pixel")};
  } else {
    throw Error(concat("no code is given; give ", is_function_body ? "pixel=\"return p;\" or " : "",
                       "file=PATH"));
  }
  CodeSource source = Gatherer(std::move(first), is_function_body, before_reading).gather();
  std::string content(step.operation().name);
  for (const CodeSource::Part& part : source.parts)
    content += concat(' ', part.text.size(), ' ', part.text);
  source.digest = secure_digest(content);
  return source;
}

std::string secure_digest(std::string_view bytes) {
  const std::unique_ptr<char, decltype(&g_free)> digest(
      g_compute_checksum_for_data(G_CHECKSUM_SHA256, reinterpret_cast<const guchar*>(bytes.data()),
                                  bytes.size()),
      g_free);
  return digest.get();
}

}  // namespace warplight
