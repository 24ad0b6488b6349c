#include "engine/files/step_files.h"

#include "core/chain/links.h"
#include "core/image/colour_space.h"
#include "engine/files/cube_file.h"
#include "engine/files/image_file.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

/// Changes when the file does, so that what is on screen is what an export will read.
auto written(const std::string& path) {
  std::error_code missing;
  return std::filesystem::last_write_time(path, missing).time_since_epoch().count();
}

FileContent as_stored(const std::string& path) {
  ImageReader reader(path, ImageReader::Reading::as_stored);
  return {reader.decode_into(Image(reader.shape()))};
}

FileContent load_second_image(const std::string& path) {
  // An array may be a map of places.
  if (lower_case(path).ends_with(".npy")) return as_stored(path);
  FileContent content{developed(load_image(path))};
  if (ColourSpace::of(content.image.shape().format.space).recoded)
    content.as_stored = std::make_shared<const FileContent>(as_stored(path));
  return content;
}

void check_not_a_name(const std::string& path, const Chain& chain, std::size_t step) {
  std::error_code missing;
  const std::string word = lower_case(std::filesystem::path(path).filename().string());
  const std::string name = word.substr(word.starts_with('@') ? 1 : 0);
  if (std::ranges::count(names_before(chain, step), name) == 0 ||
      std::filesystem::exists(path, missing))
    return;
  throw Error(concat("there is no file ", path, "; for the earlier result, write @", name,
                     " without quotes"));
}

}  // namespace

std::vector<std::string> reading_notices(Chain chain) {
  std::vector<std::string> notices;
  for (Step& step : chain) {
    change_files(step, [&](const Parameter& /*parameter*/, const File& file) {
      if (file.content)
        std::ranges::copy(reading_notices(file.content->image), std::back_inserter(notices));
    });
  }
  return notices;
}

std::vector<std::string> chain_notices(const Chain& chain, bool is_stream) {
  std::vector<std::string> notices = unused_notices(chain);
  if (!is_stream && reads_previous(chain))
    notices.emplace_back("a lone image has no frame before it, so @previous was the image itself");
  std::ranges::copy(reading_notices(chain), std::back_inserter(notices));
  std::ranges::copy(lens_notices(chain), std::back_inserter(notices));
  return notices;
}

Chain StepFiles::load(Chain chain) {
  // A slip in a name is reported before any file is read.
  const Links links(chain);
  decltype(loaded_) used;
  for (std::size_t index = 0; index < chain.size(); ++index) {
    if (!makes_an_image(chain[index])) continue;
    blaming_step(chain, index, [&] {
      if (chain[index].operation().runs_code()) chain[index].code = code_of(chain, index);
      change_files(chain[index], [&](const Parameter& parameter, File& file) {
        if (parameter.kind == ParameterKind::code_file) return;
        const bool cube = parameter.kind == ParameterKind::cube_file;
        const std::string key =
            concat(cube ? "cube " : "image ", file.path, " ", written(file.path));
        check_not_a_name(file.path, chain, index);
        auto& content = loaded_[key];
        if (!content)
          content = std::make_shared<const FileContent>(cube ? load_cube(file.path)
                                                             : load_second_image(file.path));
        file.content = used[key] = content;
      });
    });
  }
  loaded_ = std::move(used);
  return chain;
}

}  // namespace warplight
