#pragma once

#include <cstdlib>

#include "core/jpeg/bits.h"
#include "core/jpeg/huffman.h"

// Huffman encoding in parallel. Each block's bits are counted, the counts are added up, and each
// block is then written at its own place.
namespace warplight::jpeg {

/// A stand-in for a BitWriter.
struct BitCounter {
  WL_HD void put(std::uint32_t /*bits*/, int more) { count += more; }

  int count = 0;
};

template <class Writer>
WL_HD void put_symbol(Writer& writer, const Codewords& code, int zeros, int value) {
  const int size = bit_width(std::abs(value));
  const std::uint32_t word = code[zeros << 4 | size];
  const std::uint32_t low_bits = (value < 0 ? value - 1 : value) & ((1 << size) - 1);
  writer.put((word & 0xFFFF) << size | low_bits, static_cast<int>(word >> 16) + size);
}

template <class Writer>
WL_HD void put_ac(Writer& writer, const Codewords& code, const Block& block) {
  int zeros = 0;
  WL_UNROLL
  for (int i = 1; i < block_samples; ++i) {
    if (block.at[i] == 0) {
      ++zeros;
      continue;
    }
    for (; i > 16 && zeros > 15; zeros -= 16) put_symbol(writer, code, sixteen_zeros >> 4, 0);
    put_symbol(writer, code, zeros, block.at[i]);
    zeros = 0;
  }
  if (zeros > 0) put_symbol(writer, code, end_of_block, 0);
}

/// A frame's blocks, in the order of the scan.
struct ScanWriter {
  [[nodiscard]] WL_HD int component_of(std::uint32_t index) const {
    return frame.component_of(static_cast<int>(index % frame.mcu_blocks()));
  }

  /// The block's DC coefficient, less that of its component's block before.
  template <class Writer>
  WL_HD void put_dc(Writer& writer, std::uint32_t index) const {
    const auto slot = static_cast<int>(index % frame.mcu_blocks());
    const std::uint32_t back = slot >= frame.luma_blocks() ? frame.mcu_blocks()
                               : slot == 0                 ? frame.components
                                                           : 1;
    const int before = index < back ? 0 : blocks[index - back].at[0];
    put_symbol(writer, (*codes)[frame.component_of(slot)][0], 0, blocks[index].at[0] - before);
  }

  WL_HD void write(std::uint32_t index, std::uint32_t* words, std::uint64_t position) const {
    BitWriter writer(words, position);
    put_dc(writer, index);
    const Block block = blocks[index];
    put_ac(writer, (*codes)[component_of(index)][1], block);
    if (index + 1 == frame.blocks()) writer.pad();
    writer.flush();
  }

  Frame frame;
  const ForEachCode<Codewords>* codes;
  const Block* blocks;
};

}  // namespace warplight::jpeg
