#pragma once

#include <map>
#include <span>
#include <string>

#include "kernels/runtime/handles.h"

namespace warplight {

/// Device memory for the small arrays that steps bring: taps, kernels and tables. It is one block,
/// used round and round, so a slider allocates nothing, and what is unchanged is not sent again.
/// Reuse is safe because every reader and writer is on one stream.
class ConstantRing {
 public:
  /// A kernel may read this far past the end of any array, as `slide` does.
  static constexpr std::size_t read_ahead = sizeof(float);

  ConstantRing(cudaStream_t stream, Pool& pool) : stream_(stream), pool_(pool) {}

  /// The block's size, unless a pass outgrows it. With room to spare none does: seven eighths of it
  /// hold 16 instructions that are all 16-bit tables.
  [[nodiscard]] std::size_t usual_bytes() const;
  /// Takes the block now, rather than when a step first needs it.
  void reserve() { take(1); }
  /// Gives the block back to the pool.
  void release();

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
    const std::span<const std::byte> bytes = std::as_bytes(values);
    return reinterpret_cast<const Element*>(
        find_or_fill(key, bytes.size(), [&](std::byte* to) { send(to, bytes); }));
  }

  void send(std::byte* to, std::span<const std::byte> bytes) const;

 private:
  std::byte* take(std::size_t bytes);

  cudaStream_t stream_;
  Pool& pool_;
  /// The last is in use. The pass at hand outgrew any before it, and still reads them.
  std::vector<Buffer> blocks_;
  std::size_t size_ = 0;
  std::size_t used_ = 0;
  std::map<std::string, std::byte*> placed_;
};

}  // namespace warplight
