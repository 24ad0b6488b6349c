#pragma once

#include <optional>
#include <string>

namespace warplight {

struct CleanXmp {
  std::string packet;
  bool was_private = false;  ///< A location or a serial number was taken out.
};

/// Without thumbnails, embedded images and the orientation, and unless `keep_private`, without the
/// location and serial numbers. One that has none of those keeps its bytes. Nothing if it is no
/// XML.
std::optional<CleanXmp> clean_xmp(const std::string& packet, bool keep_private);

// A JPEG segment holds 64 kB, so a longer packet is kept as a standard and an extended part.

struct SplitXmp {
  std::string standard;
  std::string extended = {};
  std::string digest = {};  ///< Of the extended part, by which the standard one names it.
};

SplitXmp split_xmp(const std::string& packet, std::size_t limit);
std::string joined_xmp(const std::string& standard, const std::string& extended);

}  // namespace warplight
