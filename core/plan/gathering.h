#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "core/ops/whole_image.h"
#include "core/plan/plan.h"
#include "core/plan/timeline.h"

namespace warplight {

/// Runs the pass, as it then stands, over a region, a part at a time, and merges their counts.
using CountParts = std::function<Counts(Rect region, CountLayout layout)>;

/// Gathers the statistics that a pass `gathers()`, and builds them into it. Each of its pixels then
/// needs only the one under it, and equals what the whole image would have given. A pass that
/// only measures has nothing left to do.
std::optional<Finding> settle(Pass& pass, const CountParts& count);

/// If the pass traces edges, makes it give only their marks, which can be done in parts, and
/// returns true. `trace_marks` then finishes its result.
bool keep_to_marks(Pass& pass);
/// Keeps the weak ridges that reach a strong one, in whole host rows.
void trace_marks(const Rows& marks, const std::stop_token& stop);

}  // namespace warplight
