#pragma once

#include <map>
#include <span>
#include <string>

#include "kernels/handles.h"

namespace warplight {

/// Device memory for the small arrays that steps bring: taps, kernels and tables. It is one block,
/// used round and round, so a slider allocates nothing, and what is unchanged is not sent again.
/// Reuse is safe because every reader and writer is on one stream.
class ConstantRing {
 public:
  /// Enough for the largest pass: 16 instructions that are all 16-bit tables.
  static constexpr std::size_t pass_bytes = std::size_t{7} << 20;
  static constexpr std::size_t ring_bytes = pass_bytes + (std::size_t{1} << 20);

  ConstantRing(cudaStream_t stream, Buffer memory) : stream_(stream), memory_(std::move(memory)) {}

  /// What is placed from here until the next call stays where it is.
  void begin_pass();

  /// The device's copy of the array that `key` names. `fill(address)` is called if it has none.
  template <class Fill>
  std::byte* find_or_fill(const std::string& key, std::size_t bytes, Fill fill) {
    if (const auto found = placed_.find(key); found != placed_.end()) return found->second;
    std::byte* address = take(bytes);
    fill(address);
    return placed_[key] = address;
  }

  template <class Element>
  const Element* place(const std::string& key, std::span<const Element> values) {
    return reinterpret_cast<const Element*>(find_or_fill(
        key, values.size_bytes(), [&](std::byte* to) { send(to, std::as_bytes(values)); }));
  }

  void send(std::byte* to, std::span<const std::byte> bytes) const;

 private:
  std::byte* take(std::size_t bytes);

  cudaStream_t stream_;
  Buffer memory_;
  std::size_t used_ = 0;
  std::map<std::string, std::byte*> placed_;
};

}  // namespace warplight
