#pragma once

#include <array>

#include "core/instruction.h"

namespace warplight {

/// A piece of a row with each channel in an array of its own, which is what a vector unit wants.
struct alignas(64) Lanes {
  static constexpr int capacity = 1024;

  [[nodiscard]] Pixel get(int i) const { return {r[i], g[i], b[i], a[i]}; }
  void set(int i, Pixel pixel) {
    r[i] = pixel.r;
    g[i] = pixel.g;
    b[i] = pixel.b;
    a[i] = pixel.a;
  }

  /// Reads or writes the window of `piece`, which is one row of at most `capacity` pixels.
  void load(const Rows& piece);
  void store(const Rows& piece) const;
  /// Runs an instruction on the pixels of `piece`, and rounds them to its depth.
  void run(const Instruction& instruction, Rect piece);

  std::array<float, capacity> r, g, b, a;
};

}  // namespace warplight
