#include "bench/bare_copies.h"

#include <atomic>
#include <cstring>
#include <optional>

namespace warplight {

TwoCopies::TwoCopies(std::size_t bytes)
    : arriving_(allocate_device_memory(bytes)), leaving_(allocate_device_memory(bytes)) {}

void TwoCopies::operator()(const Rows& from, const Rows& to) const {
  check(cudaMemcpyAsync(arriving_.get(), from.data, from.bytes(), cudaMemcpyDefault, up_.get()),
        "uploading");
  check(cudaMemcpyAsync(to.data, leaving_.get(), to.bytes(), cudaMemcpyDefault, down_.get()),
        "downloading");
  check(cudaStreamSynchronize(up_.get()), "uploading");
  check(cudaStreamSynchronize(down_.get()), "downloading");
}

BareRing::BareRing(int threads) : lanes_(threads) {}

void BareRing::operator()(const Rows& from, const Rows& to) {
  const std::size_t total = from.bytes();
  const auto size_at = [&](std::size_t offset) { return std::min(piece_bytes, total - offset); };
  std::atomic<std::size_t> next = 0;
  threads_.run(lanes_.size(), [&](std::size_t thread) {
    const Lane& lane = lanes_[thread];
    cudaStream_t stream = lane.stream.get();
    std::optional<std::size_t> on_the_bus;
    for (std::size_t turn = 0;; ++turn) {
      const std::size_t offset = next.fetch_add(piece_bytes);
      if (offset < total) {
        const auto& [pinned, device, back] = lane.slots.at(turn % 2);
        const std::size_t size = size_at(offset);
        std::memcpy(pinned.get(), from.data + offset, size);
        check(cudaMemcpyAsync(device.get(), pinned.get(), size, cudaMemcpyDefault, stream), "up");
        check(cudaMemcpyAsync(pinned.get(), device.get(), size, cudaMemcpyDefault, stream), "down");
        check(cudaEventRecord(back.get(), stream), "copying");
      }
      if (on_the_bus) {
        const Slot& slot = lane.slots.at(1 - turn % 2);
        check(cudaEventSynchronize(slot.back.get()), "copying");
        std::memcpy(to.data + *on_the_bus, slot.pinned.get(), size_at(*on_the_bus));
      }
      if (offset >= total) return;
      on_the_bus = offset;
    }
  });
}

}  // namespace warplight
