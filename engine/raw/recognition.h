#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "core/image/geometry.h"

// Tells a camera RAW from other files without LibRaw, which takes some of those for RAWs by their
// length alone.
namespace warplight {

constexpr auto camera_raw_extensions = std::to_array<std::string_view>(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "iiq", "k25", "kdc", "mef",
     "mos", "mrw", "nef", "nrw", "orf", "pef", "raf", "rw2", "rwl", "sr2", "srf", "srw"});

bool names_camera_raw(const std::filesystem::path& path);

/// Whether it holds a sensor's values. Many such files are TIFFs whose first page is a preview.
bool is_camera_raw(const std::filesystem::path& path, std::string_view bytes);
/// False for a file that cannot be read.
bool is_camera_raw(const std::filesystem::path& path);

/// Canon's first format.
bool is_crw(std::string_view bytes);

/// Whether it is a DNG that ends before its values do.
bool is_cut_short_dng(std::string_view bytes);
/// The part of all of its values that a DNG means to show. Empty if it does not say.
Rect crop_of_dng(std::string_view bytes);

}  // namespace warplight
