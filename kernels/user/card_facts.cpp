#include "kernels/runtime/cuda_backend.h"
#include "kernels/user/driver.h"
#include "kernels/user/user_gpu.h"

namespace warplight {

Occupancy occupancy_of(const KernelCall& call, int device) {
  constexpr int warp = 32;
  const LoadedKernel kernel(*call.binary);
  const int threads = round_up(static_cast<int>(call.block_threads()), warp);
  const auto blocks_with = [&](std::size_t shared_bytes) {
    int blocks = 0;
    WL_DRIVER("asking about the kernel", cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks,
              kernel.ready_for(call), threads, shared_bytes);
    return blocks;
  };
  const int blocks = std::max(blocks_with(call.shared_bytes), 1);
  const int room = device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device);
  const int by_size =
      std::min(room / threads, device_attribute(cudaDevAttrMaxBlocksPerMultiprocessor, device));
  // Each block also costs the driver's own kilobyte.
  const int shared = static_cast<int>(call.shared_bytes) + call.binary->shared_bytes +
                     device_attribute(cudaDevAttrReservedSharedMemoryPerBlock, device);
  const bool one_more_has_shared_memory =
      (blocks + 1) * shared <=
      device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
  using Limit = Occupancy::Limit;
  return {.share = static_cast<double>(blocks * threads) / room,
          .limit = blocks * threads == room     ? Limit::none
                   : blocks == by_size          ? Limit::block_size
                   : one_more_has_shared_memory ? Limit::registers
                                                : Limit::shared_memory,
          .waves = 1. * call.grid[0] * call.grid[1] * call.grid[2] /
                   (blocks * device_attribute(cudaDevAttrMultiProcessorCount, device))};
}

double peak_gigabytes_per_second(int device) {
  constexpr double transfers_per_cycle = 2;
  const double gigahertz = device_attribute(cudaDevAttrMemoryClockRate, device) / 1e6;
  return transfers_per_cycle * gigahertz *
         device_attribute(cudaDevAttrGlobalMemoryBusWidth, device) / 8;
}

double empty_span_ms(Backend& backend) {
  SpanRecorder& recorder = dynamic_cast<CudaBackend&>(backend).recorder();
  recorder.on_device(SpanKind::kernel, "nothing", 0, [] {});
  return recorder.finish().total_ms(SpanKind::kernel);
}

}  // namespace warplight
