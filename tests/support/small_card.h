#pragma once

#include <cuda_runtime_api.h>

#include <string>

// With WARPLIGHT_CARD set to turing or ada, a test program sees any card with the limits of a small
// GeForce of that kind, and what goes past them fails as it would there.
namespace warplight {

struct SmallCard {
  /// Null if none was asked for.
  static const SmallCard* imposed();

  static constexpr std::size_t memory_bytes = std::size_t{4} << 30;
  std::string name;
  int multiprocessors;
  int threads;  ///< These two are for each multiprocessor.
  int blocks;
  int shared_bytes;
};

/// The runtime's own calls, within that card's memory.
cudaError_t allocate_on_card(void** memory, std::size_t bytes, decltype(&cudaMalloc) allocate);
cudaError_t free_on_card(void* memory, decltype(&cudaFree) free);
cudaError_t memory_of_card(std::size_t* free, std::size_t* total, decltype(&cudaMemGetInfo) ask);

}  // namespace warplight
