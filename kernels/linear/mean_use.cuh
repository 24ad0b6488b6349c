#pragma once

#include "core/ops/local_mean.h"
#include "kernels/access/texel.cuh"

namespace warplight {

/// The results for local means that lie side by side. `original()` gives the pixels under them. It
/// branches once for all of them, so each branch compiles with its kind of use known.
template <class T, int Count, class Original>
__device__ __forceinline__ Packed<T, Count> use_means(MeanUse use, const Pixel (&means)[Count],
                                                      bool has_alpha, Original original) {
  using Result = Packed<T, Count>;
  if (use.kind == MeanUse::Kind::mean)
    return Result::of([&](int i) { return means[i]; }, has_alpha);
  const Result under = original();
  const auto as = [&](MeanUse::Kind kind) {
    const MeanUse known{kind, depth_of<typename T::Sample>, use.margin, use.amount};
    return Result::of([&](int i) { return known(means[i], under[i]); }, false).with_alpha_of(under);
  };
  return use.kind == MeanUse::Kind::sharpen ? as(MeanUse::Kind::sharpen)
                                            : as(MeanUse::Kind::threshold);
}

}  // namespace warplight
