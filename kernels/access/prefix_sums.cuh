#pragma once

#include <cub/device/device_scan.cuh>

#include "core/image/pool.h"
#include "kernels/runtime/check.h"

namespace warplight {

/// Replaces each element with the sum of those before it.
template <class Element>
void add_up(Element* elements, std::uint32_t count, Pool& pool, cudaStream_t stream) {
  std::size_t bytes = 0;
  const auto scan = [&](void* scratch) {
    check(cub::DeviceScan::ExclusiveSum(scratch, bytes, elements, elements, count, stream),
          "adding up a scan");
  };
  scan(nullptr);
  scan(pool.acquire(bytes).get());
}

}  // namespace warplight
