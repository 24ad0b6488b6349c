#pragma once

#include "core/plan/plan.h"

namespace warplight {

struct ApplyCurve;
struct DevelopMosaic;

/// A mosaic that is developed, encoded and given the film curve, and then perhaps rounded to 16
/// bits. Its light is the largest image in the chain, and need never be stored.
struct FilmedMosaic {
  /// Of a line of two passes or more. Nothing unless they are of that kind.
  static std::optional<FilmedMosaic> of(std::span<const Pass> parts);

  const DevelopMosaic* mosaic = nullptr;
  const ApplyCurve* encoding = nullptr;
  bool rounds = false;
};

}  // namespace warplight
