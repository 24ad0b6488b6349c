#pragma once

#include "core/image/image.h"
#include "engine/comparison/discrepancy.h"

namespace warplight {

/// A sentence on the usual slips of a port, if one explains how `file` differs from `result`.
std::string pattern_of(const Image& result, const Image& file, const Discrepancy& difference,
                       const std::stop_token& stop = {});

/// The same of a kernel's `output`, against the result of the steps that it is like.
std::string kernel_slip_of(const Image& like, const Image& output, const Discrepancy& difference,
                           const std::stop_token& stop);

}  // namespace warplight
