#pragma once

#include <array>

#include "core/image/rows.h"

namespace warplight {

/// Samples that lie in any order, in host or device memory, as another program may hold them.
struct Strided {
  std::byte* data = nullptr;
  std::ptrdiff_t row = 0;
  std::ptrdiff_t pixel = 0;
  std::array<std::ptrdiff_t, 4> channels = {};  ///< The bytes from a pixel to each of its samples.
  Depth depth = Depth::u8;
  bool halves = false;  ///< Its floats have 16 bits.

  template <class Sample>
  [[nodiscard]] WL_HD Sample& at(int x, int y, int channel) const {
    return *reinterpret_cast<Sample*>(data + y * row + x * pixel + channels[channel]);
  }
};

/// A copy between two layouts of one depth.
struct Repacking {
  Strided from;
  Strided to;
  Size size;
  int channels;
};

/// Calls `function.template operator()<From, To>()` with the types of its two sides' samples.
template <class Half, class Function>
void with_sample_types(const Repacking& work, Function function) {
  if (work.from.halves) return function.template operator()<Half, float>();
  if (work.to.halves) return function.template operator()<float, Half>();
  with_sample_type(work.from.depth,
                   [&]<class Sample>() { function.template operator()<Sample, Sample>(); });
}

}  // namespace warplight
