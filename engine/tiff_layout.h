#pragma once

#include "engine/vips.h"

// What libvips 8.14 gets wrong about a TIFF, or cannot put into words. These ask libtiff.
namespace warplight {

/// An Error that names the layout, if it is one that cannot be read. True for gray and alpha in
/// separate planes, whose rows libvips mixes up without a word.
bool needs_own_tiff_reader(const std::string& path);

/// The pixels of such a file, with the size and format of `header`.
vips::VImage read_gray_planes(const std::string& path, const vips::VImage& header);

}  // namespace warplight
