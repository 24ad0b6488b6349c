#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warplight {

struct BatchFile {
  std::filesystem::path input;
  std::filesystem::path output;
};

/// By its extension.
bool names_image(const std::filesystem::path& path);

/// In the order of their names, and without hidden files.
std::vector<std::filesystem::path> images_in(const std::filesystem::path& folder);

/// Whether one of those files, or one in those folders, is a camera RAW or is named as one.
bool has_camera_raw(const std::vector<std::string>& inputs);

/// A line for each folder among `inputs` that holds files besides its images.
std::vector<std::string> left_out_notices(const std::vector<std::string>& inputs);

/// Pairs each input with `folder`/NAME, with `extension` unless that is empty. A folder stands for
/// the images directly in it, in the order of their names, and a file given twice counts once. It
/// is an Error if there is none, if two would share an output, or if one is its own output. Without
/// `overwrite`, a file that is another's output is taken for an earlier run's, and left out.
std::vector<BatchFile> list_batch(const std::vector<std::string>& inputs,
                                  const std::filesystem::path& folder, const std::string& extension,
                                  bool overwrite = false);

/// The chains that are saved beside the inputs, and the files that their steps name.
std::vector<std::string> saved_chains_inputs(const std::vector<BatchFile>& files);
/// Those chains that would run code which is not trusted.
std::vector<std::string> untrusted_saved_chains(const std::vector<BatchFile>& files);

/// An Error if, through any link, an output is an input, one of `others` or another output.
void check_outputs(const std::vector<BatchFile>& files, const std::vector<std::string>& others);

}  // namespace warplight
