#pragma once

#include "core/jpeg/cosine_transform.h"

namespace warplight::jpeg {

/// A decoded frame's components, each in whole MCUs. They take a byte for each coefficient.
struct Planes {
  /// Transforms a block into its place. It returns false if no picture has such coefficients.
  [[nodiscard]] WL_HD bool put(std::uint32_t index, const Block& block) const {
    constexpr auto order = zigzag_order();
    const auto slot = static_cast<int>(index % frame.mcu_blocks());
    const int component = frame.component_of(slot);
    Square square{};
    float energy = 0;
    WL_UNROLL
    for (int i = 0; i < block_samples; ++i) {
      const int value = block.at[i] * frame.steps[component][i];
      square[order[i]] = value;
      energy += static_cast<float>(value) * static_cast<float>(value);
    }
    if (energy > most_energy) return false;
    inverse_transform(square);
    const auto [left, top] = frame.corner_of(static_cast<int>(index / frame.mcu_blocks()), slot);
    WL_UNROLL
    for (int y = 0; y < block_side; ++y) {
      std::uint64_t samples = 0;
      WL_UNROLL
      for (int x = 0; x < block_side; ++x)
        samples |= std::uint64_t{byte_of(square[y * block_side + x] + mid_gray)} << 8 * x;
      *reinterpret_cast<std::uint64_t*>(row(component, top + y) + left) = samples;
    }
    return true;
  }

  /// The pixel at a place in the upright image, as opaque RGBA with red in the low byte.
  [[nodiscard]] WL_HD std::uint32_t upright_pixel(int x, int y, int orientation) const {
    const bool on_its_side = orientation > 4;
    const int column = on_its_side ? y : x;
    const int line = on_its_side ? x : y;
    const bool mirrored = orientation == 2 || orientation == 3 || orientation > 6;
    const bool upturned =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    return pixel(mirrored ? frame.size.width - 1 - column : column,
                 upturned ? frame.size.height - 1 - line : line);
  }

  Frame frame;
  std::uint8_t* memory;
  Size mcus = frame.mcus();
  Size chroma_size = frame.chroma_size();

 private:
  static WL_HD std::uint32_t byte_of(int value) { return std::min(std::max(value, 0), 255); }

  [[nodiscard]] WL_HD std::uint8_t* row(int component, int y) const {
    const std::size_t width = std::size_t{block_side} * mcus.width;
    if (component == 0) return memory + y * width * frame.across;
    return memory + (block_side * mcus.height * (frame.luma_blocks() + component - 1) + y) * width;
  }

  /// libjpeg's "fancy" upsampling: three parts of the nearest sample to one of the next, each way
  /// that chroma is halved, and rounded up and down by turns.
  [[nodiscard]] WL_HD int chroma(int component, int x, int y) const {
    const auto next_to = [](int place, int length) {
      return std::min(std::max((place >> 1) + 2 * (place & 1) - 1, 0), length - 1);
    };
    const auto column = [&](int place) {
      if (frame.down == 1) return 4 * row(component, y)[place];
      return 3 * row(component, y >> 1)[place] +
             row(component, next_to(y, chroma_size.height))[place];
    };
    if (frame.across == 1) return (column(x) + 1 + (y & 1)) >> 2;
    const int bias = frame.down == 1 ? 4 + 4 * (x & 1) : 8 - (x & 1);
    return (3 * column(x >> 1) + column(next_to(x, chroma_size.width)) + bias) >> 4;
  }

  [[nodiscard]] WL_HD std::uint32_t pixel(int x, int y) const {
    constexpr std::uint32_t opaque = 0xFF000000;
    const int luma = row(0, y)[x];
    if (frame.components == 1) return luma * 0x010101 | opaque;
    const int cb = chroma(1, x, y) - mid_gray;
    const int cr = chroma(2, x, y) - mid_gray;
    // JFIF's weights, in units of 2^-16.
    const auto with = [&](int offset) { return byte_of(luma + ((offset + 32768) >> 16)); };
    return with(91881 * cr) | with(-22554 * cb - 46802 * cr) << 8 | with(116130 * cb) << 16 |
           opaque;
  }
};

}  // namespace warplight::jpeg
