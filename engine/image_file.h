#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"

namespace warplight {

constexpr std::string_view sample_prefix = "sample:";

/// Decodes a file, upright and at its own depth, or draws `sample:WIDTHxHEIGHT`.
Image load_image(const std::string& source);

struct SaveOptions {
  int quality = 92;  ///< For JPEG, WebP and AVIF.
  bool strip_metadata = false;
};

/// The extensions that can be written, without their dot.
std::vector<std::string_view> writable_extensions();

/// An Error unless `path` has such an extension and lies in a folder that exists.
void check_output_path(const std::filesystem::path& path);

/// Writes beside `path` and renames, so a failure leaves the old file whole. The extension picks
/// the format. Returns a notice for each thing that the format could not hold.
std::vector<std::string> save_image(const Image& image, const std::filesystem::path& path,
                                    const SaveOptions& options = {});

}  // namespace warplight
