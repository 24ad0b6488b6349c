#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <vector>

#include "plane.cuh"

// How the NPP program times: as the benchmark times Warplight, but with only the toolkit.

__global__ void read_all(const uint4* zeros) {
  if (zeros[std::size_t{blockIdx.x} * blockDim.x + threadIdx.x].x != 0) __trap();
}

struct Timing {
  float median_ms;
  float spread_ms;
};

/// Times by events, with the L2 cache emptied before each run.
class ColdTimer {
 public:
  explicit ColdTimer(int cache_bytes)
      : words_(std::size_t{4} * cache_bytes / sizeof(uint4)), zeros_(device_array<uint4>(words_)) {
    require(cudaEventCreate(&start_));
    require(cudaEventCreate(&end_));
  }

  template <class Work>
  Timing operator()(const Work& work) const {
    constexpr std::size_t least_runs = 5;
    constexpr std::size_t most_runs = 41;
    constexpr float budget_ms = 40;
    once(work);
    std::vector<float> times;
    float spent_ms = 0;
    while (times.size() < least_runs || (times.size() < most_runs && spent_ms < budget_ms)) {
      spent_ms += times.emplace_back(once(work));
    }
    std::sort(times.begin(), times.end());
    const std::size_t runs = times.size();
    return {times[runs / 2], times[3 * runs / 4] - times[runs / 4]};
  }

 private:
  template <class Work>
  float once(const Work& work) const {
    read_all<<<words_ / 256, 256>>>(zeros_);
    require(cudaEventRecord(start_));
    work();
    require(cudaEventRecord(end_));
    require(cudaEventSynchronize(end_));
    float time = 0;
    require(cudaEventElapsedTime(&time, start_, end_));
    return time;
  }

  std::size_t words_;
  const uint4* zeros_;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t end_ = nullptr;
};
