#pragma once

#include "engine/comparison/comparison.h"

namespace warplight {

/// For a terminal.
std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison, const std::string& image,
                            const Chain& chain);

}  // namespace warplight
