#pragma once

#include <cstdint>
#include <cstring>

#include "core/host_device.h"

// Sums of samples and of their squares with no rounding at all, so that they are the same in any
// order and for any split. Every float is a whole multiple of 2^-149, so a sum is one long integer.
// It is held as digits of 32 bits, each in a count of 64, which leaves room for all carries.
namespace warplight {

/// Where one channel's numbers lie among a pass's counts.
struct SumPlaces {
  static constexpr int digit_bits = 32;
  static constexpr int fraction_bits = 149;
  static constexpr int count = 0;
  static constexpr int sum = 1;
  static constexpr int squares = sum + 10;
  static constexpr int end = squares + 20;
};

/// Calls `add(place, amount)` for the three digits of ±value · 2^shift, in the number from `first`.
template <class Add>
WL_HD void add_digits(int first, std::uint64_t value, int shift, bool negative, Add add) {
  constexpr int bits = SumPlaces::digit_bits;
  const int within = shift % bits;
  const std::uint64_t upper = value >> (bits - within);
  const auto digit = [&](int index, std::uint64_t amount) {
    add(first + shift / bits + index, negative ? 0 - amount : amount);
  };
  digit(0, static_cast<std::uint32_t>(value << within));
  digit(1, static_cast<std::uint32_t>(upper));
  digit(2, upper >> bits);
}

/// One thread's sums of up to `capacity` samples. Floats of about one size add up in registers, and
/// the few others go straight to the digits.
struct RunningSums {
  static constexpr int capacity = 1 << 14;

  WL_HD void add_whole(std::uint32_t sample) {
    ++count_;
    sum_ += sample;
    // The low half has room for them all.
    squares_ = static_cast<std::uint64_t>(squares_) + std::uint64_t{sample} * sample;
  }

  /// The sample must be finite.
  template <class Add>
  WL_HD void add_float(float sample, Add add) {
    constexpr int mantissa_bits = 23;
    constexpr int window = 24;
    constexpr int headroom = 5;
    std::uint32_t bits = 0;
    memcpy(&bits, &sample, sizeof bits);
    const auto exponent = static_cast<int>(bits >> mantissa_bits & 0xFF);
    const std::uint32_t mantissa =
        (bits & ((1U << mantissa_bits) - 1)) | (exponent > 0 ? 1U << mantissa_bits : 0);
    const int own = exponent > 0 ? exponent - 1 : 0;
    ++count_;
    if (mantissa == 0) return;
    if (own >= shift_ + window || squares_ == 0) {
      flush_sums([&](int place, std::uint64_t amount) {
        if (amount != 0) add(place, amount);
      });
      shift_ = own > window - headroom ? own - (window - headroom) : 0;
    }
    if (own < shift_) {
      add_digits(SumPlaces::sum, mantissa, own, sample < 0, add);
      return add_digits(SumPlaces::squares, std::uint64_t{mantissa} * mantissa, 2 * own, false,
                        add);
    }
    const std::uint64_t scaled = std::uint64_t{mantissa} << (own - shift_);
    sum_ += sample < 0 ? -static_cast<std::int64_t>(scaled) : static_cast<std::int64_t>(scaled);
    squares_ += Wide{scaled} * scaled;
  }

  /// Hands over all that it holds, in ten calls of `add`.
  template <class Add>
  WL_HD void flush(Add add) {
    add(SumPlaces::count, count_);
    count_ = 0;
    flush_sums(add);
  }

 private:
  using Wide = __uint128_t;

  template <class Add>
  WL_HD void flush_sums(Add add) {
    add_digits(SumPlaces::sum, sum_ < 0 ? -sum_ : sum_, shift_, sum_ < 0, add);
    add_digits(SumPlaces::squares, static_cast<std::uint64_t>(squares_), 2 * shift_, false, add);
    add_digits(SumPlaces::squares, static_cast<std::uint64_t>(squares_ >> 64), 2 * shift_ + 64,
               false, add);
    sum_ = 0;
    squares_ = 0;
  }

  std::uint32_t count_ = 0;
  int shift_ = SumPlaces::fraction_bits;  ///< Of the lowest bit of `sum`.
  std::int64_t sum_ = 0;
  Wide squares_ = 0;
};

}  // namespace warplight
