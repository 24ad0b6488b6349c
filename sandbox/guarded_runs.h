#pragma once

#include <functional>

#include "kernels/user/user_gpu.h"
#include "sandbox/messages.h"

namespace warplight {

/// Runs a kernel between guard bands and into a poisoned output, and says what it did to them.
/// `watch` is given each launch to run.
Observation observe(RawDevice& device, const KernelTrial& trial,
                    const std::function<void(const std::function<void()>&)>& watch);

}  // namespace warplight
