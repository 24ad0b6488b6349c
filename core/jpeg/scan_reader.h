#pragma once

#include "core/jpeg/bits.h"
#include "core/jpeg/scan.h"

// Huffman decoding in parallel. A reader that starts at the wrong bit soon falls into step with the
// true one, so each stretch is first skimmed from a guess, and again whenever the stretch before it
// ends otherwise than was guessed. Once nothing changes, every entry is the true one. This is the
// method of Weißenberger and Schmidt, "Accelerating JPEG Decompression on GPUs" (2021).
namespace warplight::jpeg {

/// How a stretch's first symbol is to be read. A restart interval starts from all zeros.
struct Entry {
  [[nodiscard]] WL_HD std::uint32_t packed() const { return skipped | slot << 8 | index << 16; }
  static WL_HD Entry of(std::uint32_t packed) {
    return {packed & 0xFF, static_cast<int>(packed >> 8 & 0xFF), static_cast<int>(packed >> 16)};
  }

  std::uint32_t skipped;  ///< The bits that belong to the symbol before it.
  int slot;               ///< Of its block in the MCU.
  int index;              ///< Of the next coefficient.
};

/// What stretches hold. Added up, it tells each one where to write. The sums may wrap round.
struct alignas(16) Tally {
  WL_HD Tally operator+(const Tally& other) const {
    return {blocks + other.blocks, y + other.y, cb + other.cb, cr + other.cr};
  }
  WL_HD Tally operator-(const Tally& other) const {
    return {blocks - other.blocks, y - other.y, cb - other.cb, cr - other.cr};
  }
  /// Adds a difference to a component's DC coefficient, and returns that.
  WL_HD std::uint32_t step_dc(int component, std::uint32_t difference) {
    y += component == 0 ? difference : 0;
    cb += component == 1 ? difference : 0;
    cr += component == 2 ? difference : 0;
    return component == 0 ? y : component == 1 ? cb : cr;
  }

  std::uint32_t blocks;  ///< Those that end.
  std::uint32_t y;
  std::uint32_t cb;
  std::uint32_t cr;
};

/// A scan, in the memory of the processor that reads it.
struct ScanReader {
  struct Skimmed {
    Entry next;
    Tally tally;
  };

  [[nodiscard]] WL_HD bool ends_interval(std::uint32_t stretch) const {
    return stretches[stretch + 1].interval != stretches[stretch].interval;
  }

  [[nodiscard]] WL_HD Skimmed skim(const ForEachCode<Codebook>& books, std::uint32_t stretch,
                                   Entry entry) const {
    const std::uint32_t end = stretches[stretch + 1].first_bit;
    BitReader bits(words, stretches[stretch].first_bit + entry.skipped);
    Tally tally{};
    while (bits.position() < end) read_symbol(books, bits, entry, tally);
    entry.skipped = bits.position() - end;
    return {entry, tally};
  }

  /// Writes a stretch's coefficients into blocks that start as zeros, given its true entry and, for
  /// every stretch, the sum of the tallies before it. It returns false if it meets damage.
  [[nodiscard]] WL_HD bool read(const ForEachCode<Codebook>& books, std::uint32_t stretch,
                                Entry entry, const Tally* before, Block* blocks) const {
    const Stretch own = stretches[stretch];
    const std::uint32_t end = stretches[stretch + 1].first_bit;
    const std::uint32_t first_block = own.interval * interval_blocks;
    const std::uint32_t wanted = std::min(interval_blocks, frame.blocks() - first_block);
    BitReader bits(words, own.first_bit + entry.skipped);
    Tally tally = before[stretch] - before[own.leader];
    while (bits.position() < end && tally.blocks < wanted) {
      Block& block = blocks[first_block + tally.blocks];
      const Coefficient found = read_symbol(books, bits, entry, tally);
      if (found.index >= block_samples) return false;
      if (found.value != 0) block.at[found.index] = static_cast<std::int16_t>(found.value);
    }
    if (!ends_interval(stretch)) return bits.position() >= end;
    return tally.blocks == wanted && end - bits.position() < 8;
  }

  Frame frame;
  const std::uint32_t* words;
  const Stretch* stretches;
  std::uint32_t count;
  std::uint32_t interval_blocks;

 private:
  struct Coefficient {
    int index;  ///< Past the block if the symbol cannot be right.
    std::uint32_t value;
  };

  /// DC and AC symbols take one path, so that the threads of a warp stay together.
  WL_HD Coefficient read_symbol(const ForEachCode<Codebook>& books, BitReader& bits, Entry& at,
                                Tally& tally) const {
    const int component = frame.component_of(at.slot);
    const bool is_dc = at.index == 0;
    const std::uint32_t window = bits.peek();
    const auto [length, symbol] = books[component][is_dc ? 0 : 1].match(window);
    const int size = symbol & 15;
    bits.skip(length + size);
    // A value whose first bit is clear is negative.
    const std::uint32_t rest = window << length;
    std::uint32_t value = rest >> 1 >> (31 - size);
    if (rest >> 31 == 0) value -= (1U << size) - 1;
    if (is_dc) value = tally.step_dc(component, value);

    const bool ends = !is_dc && size == 0 && symbol != sixteen_zeros;
    const int index = ends ? block_samples - 1 : at.index + (symbol >> 4);
    at.index = index + 1;
    if (at.index >= block_samples) {
      at.index = 0;
      at.slot = at.slot + 1 == frame.mcu_blocks() ? 0 : at.slot + 1;
      ++tally.blocks;
    }
    return {length > longest_code ? block_samples : index, value};
  }
};

}  // namespace warplight::jpeg
