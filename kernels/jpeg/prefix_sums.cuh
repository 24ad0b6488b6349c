#pragma once

#include <cub/device/device_scan.cuh>

#include "kernels/jpeg/device_codec.h"

namespace warplight {

template <class Element>
void DeviceJpegCodec::add_up(Element* elements, std::uint32_t count) {
  std::size_t bytes = 0;
  const auto scan = [&](void* scratch) {
    check(cub::DeviceScan::ExclusiveSum(scratch, bytes, elements, elements, count, stream_),
          "adding up a scan");
  };
  scan(nullptr);
  scan(pool_.acquire(bytes).get());
}

}  // namespace warplight
