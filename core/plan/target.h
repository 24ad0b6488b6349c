#pragma once

#include <cstdint>

#include "core/image/rows.h"

namespace warplight {

/// Where a pass puts its pixels. The window of `rows` is the region that it computes.
struct Target {
  enum class Kind : std::uint8_t { host_rows, device_rows, surface, counts };

  Kind kind = Kind::host_rows;
  Rows rows;
  /// A CUDA surface over the whole image, gray or RGBA. `rows` then has no data.
  std::uint64_t surface = 0;
  /// Host memory to which a counting pass adds what it finds. `rows` then has only its window.
  std::uint64_t* counts = nullptr;
  /// What follows the region in each row is a device's padding, which a vector store may overwrite.
  bool padded = false;

  static Target host(const Rows& rows) { return {Kind::host_rows, rows}; }
  static Target over_surface(std::uint64_t surface, const Shape& shape) {
    const int channels = shape.format.padded_channels();
    return {
        Kind::surface, {.window = shape.bounds(), .shape = shape, .channels = channels}, surface};
  }
  static Target counting(Rect region, std::uint64_t* counts) {
    return {Kind::counts, {.window = region, .shape = {}}, 0, counts};
  }

  [[nodiscard]] constexpr Rect region() const { return rows.window; }
  [[nodiscard]] Target part(Rect rect) const {
    Target part = *this;
    if (rows.data != nullptr) part.rows = rows.part(rect);
    part.rows.window = rect;
    part.padded = padded && rect.right() == region().right();
    return part;
  }
};

}  // namespace warplight
