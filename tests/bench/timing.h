#pragma once

#include <string>

#include "core/plan.h"
#include "engine/statistics.h"

// The benchmark's contestants. Device times are by events, with a cold L2 cache.
namespace warplight {

struct Timed {
  double median_ms = 0;
  double spread_ms = 0;
  Image result;
  std::size_t bytes = 0;  ///< Of a `cuda` run: its input, second images and output.
  std::string call;       ///< Of an NPP run: the fastest that it has for the job.
};

/// All device work, from the first kernel's start to the last one's end. With `packed`, RGB is read
/// as it came over the bus; otherwise it has been expanded beforehand.
Timed time_cuda(const Plan& plan, const Image& input, bool packed);
Timed time_cpu(const Plan& plan, const Image& input);
/// A device-to-device copy that reads and writes `bytes` in all.
double time_device_copy(std::size_t bytes);
Timed time_npp(const std::string& program, const std::string& job, const Image& input,
               const Shape& output);

/// What `reference` gives, computed in strips on all cores.
Image reference_result(const Plan& plan, const Image& input);

}  // namespace warplight
