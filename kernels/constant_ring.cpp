#include "kernels/constant_ring.h"

namespace warplight {

void ConstantRing::begin_pass() {
  if (used_ + pass_bytes <= ring_bytes) return;
  used_ = 0;
  placed_.clear();
}

std::byte* ConstantRing::take(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  const std::size_t start = used_;
  used_ += round_up(bytes, alignment);
  if (used_ > ring_bytes) throw Error("a pass has too many tables for the GPU", Fault::backend);
  return memory_.get() + start;
}

void ConstantRing::send(std::byte* to, std::span<const std::byte> bytes) const {
  // From ordinary memory the call returns once the bytes are staged, so they need not outlive it.
  check(cudaMemcpyAsync(to, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream_),
        "sending a step's constants");
}

}  // namespace warplight
