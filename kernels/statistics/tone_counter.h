#pragma once

#include <cuda_runtime_api.h>

#include "core/image/image.h"
#include "core/image/tone_counts.h"

namespace warplight {

/// Counts the tones of what a pass has written through a surface.
class ToneCounter {
 public:
  /// On the thread's current device.
  ToneCounter();

  /// Waits for the stream. Only the counts cross the bus.
  [[nodiscard]] ToneCounts count(cudaSurfaceObject_t surface, const Shape& shape,
                                 cudaStream_t stream) const;

 private:
  Buffer counts_;
};

}  // namespace warplight
