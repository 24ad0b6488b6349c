#include "engine/code/trust.h"

#include <fstream>

#include "engine/code/user_folders.h"
#include "engine/files/file_bytes.h"

namespace warplight {
namespace {

/// A digest a line.
std::filesystem::path record() {
  return xdg_folder("XDG_DATA_HOME", "~/.local/share") / "trusted-code";
}

}  // namespace

bool is_trusted(const CodeSource& source) {
  const Operation& code = operation_named("code");
  if (source.parts.size() == 1 && contains(code.starter, concat('\'', source.parts[0].text, '\'')))
    return true;
  std::ifstream file(record());
  for (std::string line; std::getline(file, line);) {
    if (trimmed(line) == source.digest) return true;
  }
  return false;
}

void remember_trust(const CodeSource& source) {
  if (is_trusted(source)) return;
  make_folder(record().parent_path());
  append_to_file(record(), source.digest + '\n');
}

void check_trust(const CodeSource& source, Trust trust, const Chain& chain) {
  if (trust == Trust::typed || is_trusted(source)) return;
  if (trust == Trust::granted) {
    try {
      return remember_trust(source);
    } catch (const Error&) {
      return;  // It may run all the same, and the user is asked again next time.
    }
  }
  throw Error(concat("its code is not trusted, so it did not run; read ",
                     join(untrusted_code_in(chain), " and "),
                     ", and then give --trust, or allow it in the editor"));
}

std::vector<std::string> untrusted_code_in(const Chain& chain) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < chain.size(); ++index) {
    const Step& step = chain[index];
    if (!step.enabled || !has_untrusted_code(step)) continue;
    std::vector<CodeSource::Part> parts;
    try {
      parts = read_source(step).parts;
    } catch (const Error&) {
      continue;  // It cannot run, whether it is trusted or not.
    }
    for (const CodeSource::Part& part : parts) {
      const std::string name =
          part.path.empty() ? concat("the code in step ", index + 1) : part.path.string();
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

bool has_untrusted_code(const Step& step) try {
  return step.operation().runs_code() && !is_trusted(read_source(step));
} catch (const Error&) {
  return true;
}

}  // namespace warplight
