#include "app/command.h"

#include <iostream>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "engine/files/presets.h"

namespace warplight {

Chain ChainSource::load() const {
  if (file) return load_chain(*file);
  if (preset) return built_in_or_saved_preset(*preset);
  try {
    return parse_chain(text.value_or(""));
  } catch (const Error& error) {
    std::error_code missing;
    if (std::filesystem::is_regular_file(text.value_or(""), missing))
      throw Error("--chain takes the steps themselves; give a file with --chain-file");
    throw Error(concat("--chain, ", error.what()));
  }
}

BackendChoice JobArguments::backend_choice() const { return find_backend(backend); }

std::vector<std::string> JobArguments::inputs(const Chain& steps) const {
  std::vector<std::string> paths = paths_in(steps);
  if (!image.empty()) paths.push_back(image);
  if (chain.file) paths.push_back(*chain.file);
  return paths;
}

void say(std::string_view message) {
  std::cerr << "warplight: " << join(split(message, '\n'), " ") << '\n';
}

void say_each(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) say(notice);
}

void write_report(const std::string& destination, std::string_view text) {
  if (destination != "-") return write_file(destination, text);
  if (!(std::cout << text << std::flush)) throw Error("cannot write to standard output");
}

void refuse_same_file(const std::string& input, const std::string& output, std::string_view cure) {
  std::error_code missing;
  if (std::filesystem::equivalent(input, output, missing)) {
    throw Error(concat(output, " is also an input; ", cure));
  }
}

}  // namespace warplight
