#pragma once

#include "engine/profiling/profile.h"

namespace warplight {

/// Who wins in a fresh process and in a running one, when start-up has paid for itself, and what
/// would help most. It is worked out from the figures alone.
std::string verdict_of(const Profile& profile);

/// After how many images the GPU has made up for its start. Nothing if it never does.
std::optional<std::int64_t> images_to_pay_back(const Profile& profile);

/// One for each backend whose total is too uncertain to lean on.
std::vector<std::string> noise_warnings(const Profile& profile);

/// The x from which `challenger` stays the faster, interpolated as on logarithmic axes. Nothing
/// unless it is first slower and then faster.
std::optional<double> break_even(const Series& challenger, const Series& holder);

}  // namespace warplight
