#pragma once

#include <cstdint>

#include "cpu/planar_row.h"

// The three loops on bytes that need a byte shuffle, which no compiler finds by itself. Each does
// as many elements from the start as suits it and returns that number, which is 0 without AVX2. The
// caller's plain loop does the rest, and gives the same bits.
namespace warplight {

/// out[i] = table[in[i]], for a table of 256.
int shuffle_look_up(const std::uint8_t* table, const std::uint8_t* in, int count,
                    std::uint8_t* out);

/// For pixels of 3 or 4 `channels`.
int shuffle_unpack(const std::uint8_t* samples, int channels, int count, PlanarRow& planar);
/// Clamps and rounds too.
int shuffle_pack(const PlanarRow& planar, int channels, int count, std::uint8_t* samples);

}  // namespace warplight
