#pragma once

#include <array>
#include <cstdint>

#include "core/host_device.h"
#include "core/image/geometry.h"

// The layout of a sequential JPEG, in the words of ITU-T T.81. An MCU, or minimum coded unit, holds
// the luma blocks of a small rectangle and then one block of each chroma.
namespace warplight::jpeg {

constexpr int block_side = 8;
constexpr int block_samples = block_side * block_side;
constexpr int most_components = 3;

/// A block's quantised coefficients, in zigzag order.
struct alignas(16) Block {
  std::array<std::int16_t, block_samples> at;
};

/// Where each coefficient of the zigzag lies in a block that is stored row by row.
constexpr std::array<std::uint8_t, block_samples> zigzag_order() {
  std::array<std::uint8_t, block_samples> order{};
  int next = 0;
  for (int diagonal = 0; diagonal < 2 * block_side - 1; ++diagonal) {
    for (int i = 0; i <= diagonal; ++i) {
      const int row = diagonal % 2 == 1 ? i : diagonal - i;
      if (row < block_side && diagonal - row < block_side)
        order[next++] = row * block_side + diagonal - row;
    }
  }
  return order;
}

struct Frame {
  [[nodiscard]] WL_HD int luma_blocks() const { return across * down; }
  [[nodiscard]] WL_HD int mcu_blocks() const { return luma_blocks() + components - 1; }
  /// Of the block that is `slot`th in its MCU.
  [[nodiscard]] WL_HD int component_of(int slot) const {
    return std::max(slot - luma_blocks() + 1, 0);
  }
  [[nodiscard]] WL_HD Size mcus() const {
    return {divide_up(size.width, block_side * across), divide_up(size.height, block_side * down)};
  }
  [[nodiscard]] WL_HD std::uint32_t blocks() const { return mcus().area() * mcu_blocks(); }
  [[nodiscard]] WL_HD Size chroma_size() const {
    return {divide_up(size.width, across), divide_up(size.height, down)};
  }

  /// A block's first sample, in the plane of its own component.
  struct Corner {
    int x;
    int y;
  };
  [[nodiscard]] WL_HD Corner corner_of(int mcu, int slot) const {
    const int column = mcu % mcus().width;
    const int row = mcu / mcus().width;
    if (slot >= luma_blocks()) return {block_side * column, block_side * row};
    return {block_side * (column * across + slot % across),
            block_side * (row * down + slot / across)};
  }

  Size size;
  int components = 1;  ///< Gray, or Y, Cb and Cr.
  /// The luma samples for each one of chroma: 1 or 2.
  int across = 1;
  int down = 1;
  /// Each component's quantisation steps, in zigzag order.
  std::array<std::array<std::uint16_t, block_samples>, most_components> steps = {};
};

}  // namespace warplight::jpeg
