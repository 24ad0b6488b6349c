#pragma once

#include <cstdint>

#include "core/image/pixel.h"

namespace warplight {

/// A result's histogram, in whole levels, with its clipped pixels. Clear pixels are left out.
struct ToneCounts {
  static constexpr int levels = 256;
  /// After the levels of red, green and blue come these counts of pixels.
  enum Slot { blown = 3 * levels, black, not_finite, slot_count };

  /// The canvas marks pixels by the same rule, in picture.frag. `slot_count` if it is none of the
  /// three.
  static WL_HD Slot clipping_of(Pixel pixel, float full) {
    // Only a finite number gives 0 when it is multiplied by 0.
    if (pixel.r * 0 + pixel.g * 0 + pixel.b * 0 + pixel.a * 0 != 0) return not_finite;
    if (pixel.r >= full || pixel.g >= full || pixel.b >= full) return blown;
    return pixel.r <= 0 && pixel.g <= 0 && pixel.b <= 0 ? black : slot_count;
  }

  /// Calls `add(slot)` for each count that a pixel belongs to. Gray counts as red alone.
  template <class Add>
  static WL_HD void tally(Pixel pixel, Format format, Add add) {
    if (format.alpha && pixel.a == 0) return;
    const Slot clipping = clipping_of(pixel, format.full());
    if (clipping != slot_count) add(clipping);
    if (clipping == not_finite) return;
    const auto level = [format](float sample) {
      const float scaled = format.depth == Depth::u8 ? sample : sample * (255 / format.full());
      return static_cast<int>(clamp_to(scaled, 0, 255) + 0.5F);  // NOLINT(*-incorrect-roundings)
    };
    add(level(pixel.r));
    if (!format.colour) return;
    add(levels + level(pixel.g));
    add(2 * levels + level(pixel.b));
  }

  [[nodiscard]] std::int64_t pixels() const {
    std::int64_t sum = counts[not_finite];
    for (int level = 0; level < levels; ++level) sum += counts[level];
    return sum;
  }
  bool operator==(const ToneCounts&) const = default;

  std::uint32_t counts[slot_count] = {};
};

}  // namespace warplight
