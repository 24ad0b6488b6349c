#pragma once

#include <bit>
#include <cstdint>

#include "core/host_device.h"

// A scan's bits, a word at a time. The highest bit of each byte comes first.
namespace warplight::jpeg {

static_assert(std::endian::native == std::endian::little);

WL_HD std::uint32_t swapped_bytes(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __byte_perm(word, 0, 0x0123);
#else
  return __builtin_bswap32(word);
#endif
}

WL_HD int bit_width(std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(static_cast<int>(value));
#else
  return static_cast<int>(std::bit_width(value));
#endif
}

/// It fetches one word further than it needs, so that no symbol waits for memory.
class BitReader {
 public:
  WL_HD BitReader(const std::uint32_t* words, std::uint32_t position)
      : words_(words),
        position_(position),
        high_(swapped_bytes(words[position / 32])),
        low_(swapped_bytes(words[position / 32 + 1])),
        next_(words[position / 32 + 2]) {}

  [[nodiscard]] WL_HD std::uint32_t position() const { return position_; }
  /// The next 32 bits.
  [[nodiscard]] WL_HD std::uint32_t peek() const {
    return (std::uint64_t{high_} << 32 | low_) << position_ % 32 >> 32;
  }
  /// Up to 32.
  WL_HD void skip(int count) {
    const bool crosses = position_ % 32 + count >= 32;
    position_ += count;
    if (!crosses) return;
    high_ = low_;
    low_ = swapped_bytes(next_);
    next_ = words_[position_ / 32 + 2];
  }

 private:
  const std::uint32_t* words_;
  std::uint32_t position_;
  std::uint32_t high_;
  std::uint32_t low_;
  std::uint32_t next_;
};

/// Adds bits to words that start as zeros, and that other writers share at both ends.
class BitWriter {
 public:
  WL_HD BitWriter(std::uint32_t* words, std::uint64_t position)
      : word_(words + position / 32), count_(static_cast<int>(position % 32)) {}

  /// Up to 32.
  WL_HD void put(std::uint32_t bits, int count) {
    held_ = held_ << count | bits;
    count_ += count;
    if (count_ < 32) return;
    count_ -= 32;
    merge(held_ >> count_);
    ++word_;
  }
  WL_HD void flush() {
    if (count_ > 0) merge(held_ << (32 - count_));
  }
  /// Ends the scan, whose last byte is filled with ones.
  WL_HD void pad() { put((1U << (-count_ & 7)) - 1, -count_ & 7); }

 private:
  WL_HD void merge(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    atomicOr(word_, swapped_bytes(bits));
#else
    *word_ |= swapped_bytes(bits);
#endif
  }

  std::uint32_t* word_;
  std::uint64_t held_ = 0;
  int count_;
};

}  // namespace warplight::jpeg
