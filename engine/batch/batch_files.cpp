#include "engine/batch/batch_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "engine/code/trust.h"
#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"
#include "engine/files/output_file.h"
#include "engine/files/raw_layout.h"
#include "engine/raw/recognition.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

/// A name that starts with a dot is left out: macOS puts a `._NAME.jpg` beside each picture.
std::vector<fs::path> files_in(const fs::path& folder) try {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code unreadable;
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && !entry.is_directory(unreadable)) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw Error(concat("cannot read ", folder.string(), ": ", error.code().message()));
}

/// The same for every name of a file, even of one that is yet to be written.
std::string identity_of(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? concat(status.st_dev, ' ', status.st_ino)
                                          : destination_of(path).string();
}

std::vector<fs::path> listed(const std::vector<std::string>& inputs) {
  std::vector<fs::path> paths;
  for (const fs::path input : inputs) {
    std::error_code missing;
    std::ranges::copy(fs::is_directory(input, missing) ? images_in(input) : std::vector{input},
                      std::back_inserter(paths));
  }
  return paths;
}

/// A camera RAW becomes a JPEG unless a format is given. A JPEG or a DNG of the same name often
/// lies beside it, and then its result has both extensions, as in IMG_1.CR2.jpg.
class OutputNames {
 public:
  OutputNames(const std::vector<fs::path>& inputs, fs::path folder, std::string extension)
      : folder_(std::move(folder)), extension_(std::move(extension)) {
    for (const fs::path& input : inputs) by_stem_.emplace(input.stem(), input);
  }

  [[nodiscard]] fs::path of(const fs::path& input) const {
    fs::path name = input.filename();
    if (!names_camera_raw(input))
      return extension_.empty() ? name : name.replace_extension(extension_);
    name.replace_extension(extension_.empty() ? "jpg" : extension_);
    const auto [first, last] = by_stem_.equal_range(input.stem());
    // An earlier run's result is no twin.
    const bool has_twin = std::any_of(first, last, [&](const auto& other) {
      std::error_code missing;
      return other.second.extension() != input.extension() &&
             !fs::equivalent(other.second, folder_ / name, missing);
    });
    return has_twin ? input.filename() += name.extension() : name;
  }

 private:
  fs::path folder_;
  std::string extension_;
  std::multimap<fs::path, fs::path> by_stem_;
};

}  // namespace

bool names_image(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (names_raw_file(path)) return raw_layout_of(path).has_value();
  return !extension.empty() && std::ranges::count(readable_extensions(), extension.substr(1)) > 0;
}

std::vector<fs::path> images_in(const fs::path& folder) {
  std::vector<fs::path> images = files_in(folder);
  std::erase_if(images, std::not_fn(names_image));
  return images;
}

bool has_camera_raw(const std::vector<std::string>& inputs) {
  return std::ranges::any_of(listed(inputs), [](const fs::path& path) {
    return names_camera_raw(path) || is_camera_raw(path);
  });
}

std::vector<std::string> left_out_notices(const std::vector<std::string>& inputs) {
  std::vector<std::string> notices;
  for (const std::string& input : inputs) {
    if (std::error_code missing; !fs::is_directory(input, missing)) continue;
    std::vector<fs::path> others = files_in(input);
    // The editor saves its chains beside the images.
    std::erase_if(others, [](const fs::path& path) {
      return names_image(path) || path.extension() == ".chain";
    });
    if (others.empty()) continue;
    notices.push_back(
        concat(others.front().string(),
               others.size() > 1 ? " and " + counted(std::ssize(others) - 1, "other file") : "",
               ": left out, as not an image format that Warplight reads"));
  }
  return notices;
}

std::vector<BatchFile> list_batch(const std::vector<std::string>& inputs, const fs::path& folder,
                                  const std::string& extension, bool overwrite) {
  std::vector<BatchFile> files;
  std::map<fs::path, std::size_t> by_name;
  std::vector<std::string> clashes;
  std::error_code missing;
  const std::vector<fs::path> paths = listed(inputs);
  const OutputNames names(paths, folder, extension);
  for (const fs::path& path : paths) {
    const fs::path name = names.of(path);
    const auto [place, is_new] = by_name.try_emplace(name, files.size());
    if (is_new) files.push_back({path, folder / name});
    BatchFile& file = files[place->second];
    if (file.input == path || fs::equivalent(file.input, path, missing)) continue;
    // Where the outputs go beside the inputs, a stopped run's outputs are listed too.
    if (!overwrite && fs::equivalent(path, file.output, missing)) continue;
    if (overwrite || !fs::equivalent(file.input, file.output, missing)) {
      clashes.push_back(concat(file.input.string(), " and ", path.string(),
                               " would both be written as ", file.output.string()));
    }
    file.input = path;
  }
  if (!clashes.empty()) {
    const std::string more = concat(" (the first of ", clashes.size(), " such pairs)");
    throw Error(concat(clashes.front(), clashes.size() > 1 ? more : "",
                       "; rename one, or run them into separate folders"));
  }
  for (const BatchFile& file : files) {
    // After a stop, nothing would tell the edited files from the others.
    if (fs::equivalent(file.input, file.output, missing)) {
      throw Error(concat(file.input.string(),
                         " would be replaced by its own result; give another folder or --format"));
    }
  }
  if (files.empty()) {
    throw Error(concat("there are no images in ", join(inputs, ", "), "; it takes .",
                       join(readable_extensions(), ", ."),
                       ", and does not search folders inside a folder"));
  }
  // One missing file among others only fails, but a mistyped folder must not start a batch.
  const auto exists = [&](const BatchFile& file) {
    return fs::exists(fs::status(file.input, missing));
  };
  if (std::ranges::none_of(files, exists)) {
    throw Error(concat("cannot read ", files.back().input.string(), ": ", missing.message()));
  }
  return files;
}

std::vector<std::string> untrusted_saved_chains(const std::vector<BatchFile>& files) {
  std::vector<std::string> paths;
  for (const BatchFile& file : files) {
    try {
      if (!untrusted_code_in(load_chain(chain_beside(file.input))).empty())
        paths.push_back(chain_beside(file.input));
    } catch (const Error&) {
      continue;  // It has none, or the batch will say what is wrong with it.
    }
  }
  return paths;
}

std::vector<std::string> saved_chains_inputs(const std::vector<BatchFile>& files) {
  std::vector<std::string> paths;
  for (const BatchFile& file : files) {
    try {
      std::ranges::copy(paths_in(load_chain(chain_beside(file.input))), std::back_inserter(paths));
      paths.push_back(chain_beside(file.input));
    } catch (const Error&) {
      continue;  // It has none, or the batch will say what is wrong with it.
    }
  }
  return paths;
}

void check_outputs(const std::vector<BatchFile>& files, const std::vector<std::string>& others) {
  std::map<std::string, std::string> taken;
  for (const std::string& other : others)
    taken.emplace(identity_of(other), other + ", which the chain reads");
  for (const BatchFile& file : files)
    taken.emplace(identity_of(file.input), "the input " + file.input.string());
  for (const BatchFile& file : files) {
    const auto [place, is_free] =
        taken.emplace(identity_of(file.output), "the output " + file.output.string());
    if (!is_free)
      throw Error(concat("writing ", file.output.string(), " would replace ", place->second,
                         "; give another folder"));
  }
}

}  // namespace warplight
