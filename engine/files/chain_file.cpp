#include "engine/files/chain_file.h"

#include "core/chain/chain_text.h"
#include "core/chain/links.h"
#include "core/image/colour_space.h"
#include "engine/files/cube_file.h"
#include "engine/files/file_bytes.h"
#include "engine/files/image_file.h"
#include "engine/raw/developing.h"

namespace warplight {
namespace {

/// Changes when the file does, so that what is on screen is what an export will read.
auto written(const std::string& path) {
  std::error_code missing;
  return std::filesystem::last_write_time(path, missing).time_since_epoch().count();
}

template <class Change>
Chain with_paths(Chain chain, Change change) {
  for (Step& step : chain) {
    change_files(step, [&](const Parameter& /*parameter*/, File& file) {
      if (!file.path.starts_with(sample_prefix)) file.path = change(file.path);
    });
  }
  return chain;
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

Chain load_chain(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_chain_bytes);
  Chain chain;
  try {
    chain = parse_chain(text);
  } catch (const Error& error) {
    throw Error(concat(path.string(), ", ", error.what()));
  }
  return with_paths(chain, [&](const std::string& file) { return path.parent_path() / file; });
}

std::string save_chain(const Chain& chain, const std::filesystem::path& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  const Chain relocated = with_paths(with_absolute_paths(chain), [&](const std::string& file) {
    std::error_code unreachable;
    const std::string relative = std::filesystem::relative(file, folder, unreachable);
    return unreachable ? file : relative;
  });
  check_chain_limits(relocated);
  std::string text = chain_document(relocated);
  write_file(path, text);
  return text;
}

Chain with_absolute_paths(Chain chain) {
  return with_paths(std::move(chain),
                    [](const std::string& file) { return std::filesystem::absolute(file); });
}

std::vector<std::string> paths_in(Chain chain) {
  std::vector<std::string> paths;
  with_paths(std::move(chain), [&](const std::string& file) { return paths.emplace_back(file); });
  return paths;
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = {
#include "presets.inc"
  };
  return all;
}

Chain preset_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) {
    if (preset.name == lower_case(name)) {
      // Its comment says what the preset is for, which is no part of a user's chain.
      const Chain steps = parse_chain(preset.text);
      return {steps.begin(), steps.end()};
    }
    names.push_back(preset.name);
  }
  throw Error(concat("unknown preset ", cite(name), "; choose ", alternatives(names)));
}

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
