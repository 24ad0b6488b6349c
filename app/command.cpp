#include "app/command.h"

#include <iostream>

#include "core/chain_text.h"
#include "engine/batch_files.h"
#include "engine/chain_file.h"
#include "engine/file_bytes.h"

namespace warplight {

Chain ChainSource::load() const {
  if (file) return load_chain(*file);
  if (preset) return preset_named(*preset);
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

std::vector<std::string> JobArguments::inputs(Chain steps) const {
  std::vector<std::string> paths = {image, chain.file.value_or("")};
  for (Step& step : steps) {
    change_files(step, [&](const Parameter& /*parameter*/, const File& file) {
      paths.push_back(file.path);
    });
  }
  return paths;
}

Chain OutputArguments::ending(Chain chain) const {
  if (!depth.empty()) chain.push_back(parse_chain("depth to=" + depth).front());
  return chain;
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

void check_reports(const std::vector<std::string>& texts, const std::string& picture,
                   const std::vector<std::string>& inputs) {
  std::vector<std::string> reports = texts;
  reports.push_back(picture);
  for (const std::string& report : reports) {
    if (report.empty()) continue;
    if (std::ranges::count(reports, report) > 1) {
      throw Error(concat("two reports would go to ", report == "-" ? "standard output" : report));
    }
    check_folder_of(report);
    for (const std::string& input : inputs)
      refuse_same_file(input, report, "give the report another name");
    std::error_code missing;
    if (report != picture && names_image(report) && std::filesystem::exists(report, missing))
      throw Error(concat(report, " is an image; give the report another name"));
  }
}

void refuse_same_file(const std::string& input, const std::string& output, std::string_view cure) {
  std::error_code missing;
  if (std::filesystem::equivalent(input, output, missing)) {
    throw Error(concat(output, " is also an input; ", cure));
  }
}

}  // namespace warplight
