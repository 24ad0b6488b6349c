#pragma once

#include <functional>

#include "core/image/tone_counts.h"
#include "kernels/runtime/cuda_backend.h"

namespace warplight {

/// Fills the levels of a picture, each of which is half the size of the one before, rounded down.
class LevelWriter {
 public:
  explicit LevelWriter(const Shape& shape) : shape_(shape) {}

  /// Lends `start` a surface over the top level, for work that it queues on that backend. It then
  /// makes the other levels, waits for it all, and returns the top level's tones.
  ToneCounts write(CudaBackend& backend, const std::function<cudaArray_t(int level)>& array_of,
                   const std::function<void(std::uint64_t surface)>& start) const;

 private:
  Shape shape_;
  Buffer tones_ = allocate_device_memory(sizeof(ToneCounts));
};

}  // namespace warplight
