#include "engine/code/trust.h"

#include <fstream>

#include "engine/files/file_bytes.h"
#include "engine/files/user_folders.h"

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
  throw Error("its code is not trusted, so it did not run; " +
              trust_advice(untrusted_code_in(chain)));
}

std::string trust_advice(const std::vector<std::string>& places) {
  return concat("read ", join(places, " and "),
                ", and then give --trust, or allow it in the editor");
}

std::vector<std::string> untrusted_code_in(const Chain& chain) {
  std::vector<std::string> places;
  for (std::size_t index = 0; index < chain.size(); ++index) {
    if (!chain[index].enabled || !chain[index].operation().runs_code()) continue;
    try {
      const CodeSource source = read_source(chain[index]);
      if (is_trusted(source)) continue;
      for (const CodeSource::Part& part : source.parts) {
        const std::string place =
            part.path.empty() ? concat("the code in step ", index + 1) : part.path.string();
        if (std::ranges::count(places, place) == 0) places.push_back(place);
      }
    } catch (const Error&) {
      continue;  // Code that cannot be read cannot run.
    }
  }
  return places;
}

bool has_untrusted_code(const Step& step) try {
  return step.operation().runs_code() && !is_trusted(read_source(step));
} catch (const Error&) {
  return true;
}

}  // namespace warplight
