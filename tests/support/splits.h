#pragma once

#include "engine/run/streamer.h"
#include "support/images.h"

namespace warplight {

/// The result, written over poison so that a piece that was left out shows.
Image streamed(Streamer& streamer, const Pipeline& pipeline, int strips = 0);

/// Streams a random chain over noise of up to `largest`, in random strips, on one to three workers
/// of the first device and within a random budget, and compares it with the unsplit result.
testing::AssertionResult random_split_equals_whole(BackendKind kind, Size largest, Random& random);

}  // namespace warplight
