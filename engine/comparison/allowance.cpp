#include "engine/comparison/allowance.h"

#include <cmath>

#include "engine/comparison/levels.h"

namespace warplight {
namespace {

/// Whether a region has a finite sample of at least so many times white.
bool reaches(const Rows& rows, Rect region, double magnitude) {
  if (rows.shape.format.depth != Depth::f32) return false;
  const auto is_as_large = [&](float sample) {
    return std::isfinite(sample) && std::abs(sample) >= magnitude;
  };
  for (int y = region.y; y < region.bottom(); ++y) {
    if (std::any_of(rows.at<const float>(region.x, y), rows.at<const float>(region.right(), y),
                    is_as_large))
      return true;
  }
  return false;
}

}  // namespace

Tolerance tolerance_of(const Step& step, BackendKind backend) {
  if (backend == BackendKind::reference) return exact;
  return backend == BackendKind::cpu ? cpu_tolerance_of(step) : gpu_tolerance_of(step);
}

Allowance allowance_for(const Step& step, BackendKind a, BackendKind b, Depth depth) {
  Allowance allowance;
  for (const BackendKind backend : {a, b}) {
    const Tolerance tolerance = tolerance_of(step, backend);
    allowance.levels += tolerance.bound(depth) * levels_per_unit(depth);
    allowance.stray_share += tolerance.stray_share;
  }
  return allowance;
}

ErrorBound bound_for(double levels, const Plan& plan, const Rows& input, const Rows& result) {
  if (levels == 0 || result.shape.format.depth != Depth::f32) return {levels};
  // A step that counts the whole image still maps each pixel by itself.
  const bool counts = std::ranges::any_of(plan.passes, &Pass::sees_whole_image);
  return {levels, [=, &plan](int x, int y, double error) {
            const Rect pixel{x, y, 1, 1};
            return reaches(result, pixel, error / levels) ||
                   reaches(input, counts ? pixel : plan.needs(pixel), error / levels);
          }};
}

}  // namespace warplight
