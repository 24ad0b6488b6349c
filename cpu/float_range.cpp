#include "cpu/float_range.h"

#include <span>

#include "cpu/vectorised.h"

namespace warplight {
namespace {

/// Without its sign, a float's bits are in the order of its magnitude, and a NaN's are the highest.
WL_VECTORISED std::int32_t highest_bits(std::span<const float> samples) {
  std::int32_t highest = 0;
  for (const float sample : samples)
    highest = std::max(highest, std::bit_cast<std::int32_t>(sample) & 0x7FFFFFFF);
  return highest;
}

}  // namespace

bool is_within(const Rows& rows, float limit) {
  if (rows.shape.format.depth != Depth::f32) return true;
  for (int y = rows.window.y; y < rows.window.bottom(); ++y) {
    const std::span row(rows.at<const float>(rows.window.x, y), rows.row_bytes() / sizeof(float));
    if (highest_bits(row) > std::bit_cast<std::int32_t>(limit)) return false;
  }
  return true;
}

}  // namespace warplight
