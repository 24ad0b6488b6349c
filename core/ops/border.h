#pragma once

#include <cstdint>

#include "core/chain/parameter.h"
#include "core/image/rows.h"

namespace warplight {

/// What a filter sees past the edge of the image.
enum class Border : std::uint8_t { reflect101, replicate, reflect, zero };

inline Parameter border_parameter(std::string_view initial) {
  return {.name = "border",
          .help = "What lies past the edge of the image",
          .kind = ParameterKind::choice,
          .initial = initial,
          .choices = {"reflect101", "replicate", "reflect", "zero"}};
}

constexpr int outside_image = -1;

/// The index that stands in for `index` on an axis of `length` pixels, or `outside_image`.
/// Reflections bounce as often as it takes, so a kernel may be larger than the image.
WL_HD int border_index(int index, int length, Border border) {
  if (index >= 0 && index < length) return index;
  if (border == Border::zero) return outside_image;
  if (border == Border::replicate || length == 1) return index < 0 ? 0 : length - 1;
  const int repeated = border == Border::reflect ? 1 : 0;
  const int period = 2 * (length - 1 + repeated);
  const int phase = (index < 0 ? -index - repeated : index) % period;
  return phase < length ? phase : period - repeated - phase;
}

/// Host rows as a filter's definition reads them: any coordinates, with the border rule applied.
struct BorderedRows {
  Rows rows;
  Border border;

  Pixel operator()(int x, int y) const {
    x = border_index(x, rows.shape.size.width, border);
    y = border_index(y, rows.shape.size.height, border);
    return x == outside_image || y == outside_image ? Pixel{} : load_pixel(rows, x, y);
  }
};

}  // namespace warplight
