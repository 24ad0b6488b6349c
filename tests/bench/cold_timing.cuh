#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

// How the NPP program times: as the benchmark times Warplight, but with only the toolkit.

inline void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Device memory that lasts as long as this short program does.
template <class Element>
Element* device_array(std::size_t count) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, count * sizeof(Element)));
  require(cudaMemset(memory, 0, count * sizeof(Element)));
  return static_cast<Element*>(memory);
}

__global__ void read_all(const uint4* zeros) {
  if (zeros[std::size_t{blockIdx.x} * blockDim.x + threadIdx.x].x != 0) __trap();
}

struct Timing {
  float median_ms;
  float spread_ms;
};

/// By events, with the L2 cache emptied before each run.
template <class Work>
Timing time_cold(int cache_bytes, Work work) {
  constexpr int runs = 41;
  const std::size_t words = std::size_t{4} * cache_bytes / sizeof(uint4);
  const uint4* zeros = device_array<uint4>(words);
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&end));
  work();
  std::vector<float> times(runs);
  for (float& time : times) {
    read_all<<<words / 256, 256>>>(zeros);
    require(cudaEventRecord(start));
    work();
    require(cudaEventRecord(end));
    require(cudaEventSynchronize(end));
    require(cudaEventElapsedTime(&time, start, end));
  }
  std::sort(times.begin(), times.end());
  return {times[runs / 2], times[3 * runs / 4] - times[runs / 4]};
}
