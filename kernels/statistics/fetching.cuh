#pragma once

#include "kernels/runtime/launch.cuh"

// Memory that kernels gather into, and its way back to the host.
namespace warplight {

inline Buffer cleared(std::size_t bytes, const KernelJob& job) {
  Buffer memory = job.pool.acquire(bytes);
  check(cudaMemsetAsync(memory.get(), 0, bytes, job.stream), "clearing statistics");
  return memory;
}

/// Waits for them, since only the host can add up the parts that several devices count.
template <class Value>
std::vector<Value> fetch(const Value* values, std::size_t count, const KernelJob& job) {
  std::vector<Value> copy(count);
  check(cudaMemcpyAsync(copy.data(), values, count * sizeof(Value), cudaMemcpyDeviceToHost,
                        job.stream),
        "reading statistics");
  check(cudaStreamSynchronize(job.stream), "reading statistics");
  return copy;
}

}  // namespace warplight
