#pragma once

#include <optional>
#include <string_view>

#include "core/jpeg/frame.h"

namespace warplight::jpeg {

constexpr int longest_code = 16;
/// An AC symbol is a run of zeros, in its high four bits, and the length of the value after them.
constexpr int end_of_block = 0x00;
constexpr int sixteen_zeros = 0xF0;

/// A Huffman code, arranged for reading.
struct alignas(16) Codebook {
  static constexpr int quick_bits = 10;

  struct Match {
    int length;  ///< Past `longest_code` if no code starts so.
    int symbol;
  };

  /// The code at the top of `bits`.
  [[nodiscard]] WL_HD Match match(std::uint32_t bits) const {
    const int entry = quick[bits >> (32 - quick_bits)];
    if (entry != 0) return {entry >> 8, entry & 0xFF};
    const std::uint32_t top = bits >> (32 - longest_code);
    int length = quick_bits + 1;
    WL_UNROLL
    for (int i = quick_bits + 1; i <= longest_code; ++i) length += top >= ends[i] ? 1 : 0;
    if (length > longest_code) return {length, end_of_block};
    return {length, symbols[static_cast<int>(top >> (longest_code - length)) + offsets[length]]};
  }

  /// By a short code and whatever follows it: its length, in the high byte, and its symbol.
  std::array<std::uint16_t, 1 << quick_bits> quick;
  /// By length: the first 16 bits that lie past all such codes, and a code's way to its symbol.
  std::array<std::uint32_t, longest_code + 1> ends;
  std::array<std::int32_t, longest_code + 1> offsets;
  std::array<std::uint8_t, 256> symbols;
};

/// The same for writing. By symbol: its code's length, in the high half, and the code.
using Codewords = std::array<std::uint32_t, 256>;

/// One for the DC and one for the AC coefficients of each component.
template <class Table>
using ForEachCode = std::array<std::array<Table, 2>, most_components>;

struct HuffmanCode {
  /// From a DHT segment's 16 counts and its symbols. Nothing if they make no code.
  static std::optional<HuffmanCode> of(std::string_view counts, std::string_view symbols);

  Codebook reading;
  Codewords writing;
};

}  // namespace warplight::jpeg
