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

void check_trust(const CodeSource& source, Trust trust) {
  if (trust == Trust::typed || is_trusted(source)) return;
  if (trust == Trust::granted) {
    try {
      return remember_trust(source);
    } catch (const Error&) {
      return;  // It may run all the same, and the user is asked again next time.
    }
  }
  std::vector<std::string> names;
  for (const CodeSource::Part& part : source.parts)
    names.push_back(part.path.empty() ? cite(part.text) : part.path.string());
  throw Error(concat("its code is not trusted, so it did not run; read ", join(names, " and "),
                     ", and then give --trust, or allow it in the editor"));
}

bool has_untrusted_code(const Step& step) try {
  return step.operation().runs_code() && !is_trusted(read_source(step));
} catch (const Error&) {
  return true;
}

}  // namespace warplight
