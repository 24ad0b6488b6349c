#include "kernels/runtime/constant_ring.h"

#include <bit>

namespace warplight {

std::size_t ConstantRing::usual_bytes() const {
  return std::clamp<std::size_t>(std::bit_floor(pool_.limit() / 32), 4096, 8 * megabyte);
}

void ConstantRing::release() {
  blocks_.clear();
  placed_.clear();
  size_ = used_ = 0;
}

void ConstantRing::begin_pass() {
  if (blocks_.size() > 1) blocks_ = {blocks_.back()};
  if (used_ <= size_ / 8) return;
  used_ = 0;
  placed_.clear();
}

std::byte* ConstantRing::take(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  bytes = round_up(bytes, alignment);
  if (used_ + bytes + read_ahead > size_) {
    const std::size_t size = std::max(usual_bytes(), size_ + bytes + read_ahead);
    blocks_.push_back(pool_.add(size));
    placed_.clear();
    size_ = size;
    used_ = 0;
  }
  used_ += bytes;
  return blocks_.back().get() + (used_ - bytes);
}

void ConstantRing::send(std::byte* to, std::span<const std::byte> bytes) const {
  // From ordinary memory the call returns once the bytes are staged, so they need not outlive it.
  check(cudaMemcpyAsync(to, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream_),
        "sending a step's constants");
}

}  // namespace warplight
