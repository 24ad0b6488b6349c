#pragma once

#include <stop_token>

#include "core/image/rows.h"

namespace warplight {

/// The mean SSIM of Wang et al. (2004) over the real channels of two images of one size: an 11×11
/// Gaussian window of sigma 1.5, at every place where all of it lies inside. A smaller image gets a
/// window cut to its size. A window that holds an infinite error counts as 0.
double ssim_of(const Rows& a, const Rows& b, const std::stop_token& stop = {});

}  // namespace warplight
