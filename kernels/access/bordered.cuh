#pragma once

#include "core/ops/border.h"
#include "kernels/access/texel.cuh"

namespace warplight {

/// Device rows at any coordinates, with the border rule applied.
template <class T>
struct BorderedTexels {
  /// A tile that overhangs its region asks for pixels that nobody needs and that may be absent, so
  /// coordinates are also kept within the window.
  __device__ int column(int x) const {
    return within(x, rows.window.x, rows.window.width, rows.shape.size.width);
  }
  __device__ int row(int y) const {
    return within(y, rows.window.y, rows.window.height, rows.shape.size.height);
  }
  __device__ T texel(int x, int y) const {
    if (!rows.window.contains(x, y)) {
      x = column(x);
      y = row(y);
      if (x == outside_image || y == outside_image) return {};
    }
    return *texel_at<const T>(rows, x, y);
  }
  __device__ Pixel operator()(int x, int y) const { return to_pixel(texel(x, y)); }

  Rows rows;
  Border border;

 private:
  __device__ int within(int index, int first, int count, int length) const {
    if (static_cast<unsigned>(index - first) < static_cast<unsigned>(count)) return index;
    index = border_index(index, length, border);
    return index == outside_image ? index : std::clamp(index, first, first + count - 1);
  }
};

}  // namespace warplight
