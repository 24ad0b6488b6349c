#pragma once

#include "engine/vips.h"

namespace warplight {

/// A PNM names its own white, which libvips only records, under this name.
constexpr const char* pnm_white_field = "ppm-max-value";

/// The pixels of a P1 to P4 file, with the size and format of `header`. libvips 8.14 fills a short
/// one with black, and takes a run of P1's digits for one number.
vips::VImage read_plain_pnm(std::string_view bytes, const vips::VImage& header,
                            const std::string& path);

}  // namespace warplight
