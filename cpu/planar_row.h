#pragma once

#include <array>

#include "cpu/routines.h"

namespace warplight {

/// A piece of a row with each channel in an array of its own, which is what a vector unit wants.
struct alignas(64) PlanarRow {
  /// Small enough to leave most of the first-level cache to the rows. The byte shuffles take eight
  /// pixels at a time and need two to spare, so with this length they leave only two to a plain
  /// loop.
  static constexpr int capacity = 506;

  [[nodiscard]] Pixel get(int i) const { return {r[i], g[i], b[i], a[i]}; }
  void set(int i, Pixel pixel) {
    r[i] = pixel.r;
    g[i] = pixel.g;
    b[i] = pixel.b;
    a[i] = pixel.a;
  }

  /// Reads or writes the window of `piece`, which is one row of at most `capacity` pixels.
  void load(const Rows& piece);
  /// Clamps and rounds too.
  void store(const Rows& piece) const;
  /// Runs an instruction on the pixels of `piece`, and leaves them unrounded.
  void run(const Instruction& instruction, const Places& places, Rect piece);

  /// Each is aligned, and no two lie a page apart, which would make a load wait for the other's
  /// store.
  std::array<float, 528> r, g, b, a;
};

}  // namespace warplight
