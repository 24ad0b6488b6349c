#pragma once

#include <functional>

#include "bench/work.h"
#include "core/chain/tolerance.h"
#include "core/plan/backend.h"

// How a result earns the right to have its time shown. A check that fails throws an Error, which
// says how far off the result is, and where.
namespace warplight {

/// Gives a region of a result in host memory. RGB may come padded.
using Fetch = std::function<OwnedRows(Rect)>;

Fetch fetch_from(const Image& image);

/// What the chain's steps allow a backend in all.
Tolerance tolerance_of(const Chain& chain, BackendKind kind);

/// Compares the channels that both have, over the window of `truth`, on all cores.
void check_rows(const Rows& result, const Rows& truth, const Tolerance& tolerance);

/// Compares with `reference` at the corners and the centre: 40 pixels by up to 16 rows each, and
/// fewer rows the larger the filter is.
void check_spots(const Fetch& result, const Work& work, const Tolerance& tolerance);

/// What `reference` gives, computed in strips on all cores if the chain can be split.
Image reference_result(const Work& work);
Image cpu_result(const Work& work);

}  // namespace warplight
