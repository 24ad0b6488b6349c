#pragma once

#include <string>

#include "engine/files/metadata/exif.h"

// IPTC's datasets, and the Photoshop resources that a JPEG keeps them in.
namespace warplight {

/// The other resources are dropped. Among them are a thumbnail, and copies of EXIF and XMP.
std::string iptc_in_resources(std::string_view resources);
std::string iptc_as_resources(const std::string& datasets);

/// For a format that has no place for IPTC: the artist, copyright, date, title and caption.
void fill_from_iptc(Exif& exif, std::string_view datasets);

/// Takes out any preview, and unless `keep_private` the location. Returns whether it took a
/// location.
bool clean_iptc(std::string& datasets, bool keep_private);

}  // namespace warplight
