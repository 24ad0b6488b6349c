#pragma once

#include "engine/code/kernel_setup.h"
#include "engine/code/sandbox.h"

namespace warplight {

struct KernelCheck {
  /// What is wrong, in sentences. It is empty if the kernel has passed.
  std::vector<std::string> faults;
  Image marks;              ///< Its output with those faults marked, if they lie on pixels.
  std::vector<Size> sizes;  ///< Those that it ran at.
  double max_error = 0;     ///< Against `like`, in levels.
};

/// Runs a trial, as `Sandbox::observe` does.
using Observe = std::function<Observation(KernelTrial)>;

/// Whether a kernel is fit to run in this process on pictures of a size. It runs on noise at
/// awkward sizes, and once at that one.
KernelCheck check_safety(const KernelSetup& setup, Size size, const Observe& observe,
                         const std::stop_token& stop);

/// The same on the picture itself, which is in its input format. Each result must also equal that
/// of `like`, which `reference` is to run.
using RunPlan = std::function<Image(const Image&, const Plan&)>;
KernelCheck check_fully(const KernelSetup& setup, const Image& picture, const Observe& observe,
                        const RunPlan& reference, const std::stop_token& stop);

/// One on noise at an awkward size, with no guard bands.
KernelTrial trial_for_sanitizer(const KernelSetup& setup, Size size);

}  // namespace warplight
