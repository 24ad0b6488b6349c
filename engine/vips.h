#pragma once

#include <string>
#include <vips/vips8>

#include "core/format.h"

// What reading and writing images share.
namespace warplight {

/// Starts libvips once, with no cache of operations and with nothing printed by it.
void start_vips();

/// The first line of libvips's report of its last failure, which it then forgets.
std::string vips_cause();

inline VipsBandFormat band_format(Depth depth) {
  return depth == Depth::u8    ? VIPS_FORMAT_UCHAR
         : depth == Depth::u16 ? VIPS_FORMAT_USHORT
                               : VIPS_FORMAT_FLOAT;
}

}  // namespace warplight
