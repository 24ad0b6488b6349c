#include "app/command.h"

#include <iostream>

#include "core/chain_text.h"
#include "engine/chain_file.h"
#include "engine/file_bytes.h"

namespace warplight {

Chain ChainSource::load() const {
  if (file) return load_chain(*file);
  if (preset) return preset_named(*preset);
  try {
    return parse_chain(text.value_or(""));
  } catch (const Error& error) {
    throw Error(concat("--chain, ", error.what()));
  }
}

BackendChoice JobArguments::backend_choice() const {
  const auto* found = std::ranges::find(backend_names, backend);
  if (found == backend_names.end()) return std::nullopt;
  return static_cast<BackendKind>(found - backend_names.begin());
}

Chain OutputArguments::ending(Chain chain) const {
  if (!depth.empty()) chain.push_back(parse_chain("depth to=" + depth).front());
  return chain;
}

void say(std::string_view message) {
  std::cerr << "warplight: " << join(split(message, '\n'), " ") << '\n';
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
