#pragma once

#include <array>

#include "core/plan/backend.h"
#include "core/plan/plan.h"

// How a region of a plan's result is cut into pieces.
namespace warplight {

/// How many strips hide the most of the transfers: a few megabytes each, and fewer where their
/// halos would cost more than the overlap gains. The `lanes` get the same number each.
int suitable_strips(const Plan& plan, Rect region, int lanes, bool pinned);

/// About the most memory that the backend holds at once while it computes the region.
std::size_t footprint(const Backend& backend, const Plan& plan, Rect region);

/// Halves a region of more than one pixel, across its rows unless the other way saves clearly more.
/// So pieces stay strips for a small halo, and become tiles for a large one or a rotation.
std::array<Rect, 2> halves(const Plan& plan, Rect region);

/// Where the pieces are too large for the budget, halves them until a few fit it together, so that
/// lanes can still overlap. It stops where halos leave little to gain.
std::vector<Rect> pieces_to_share(const Backend& backend, const Plan& plan,
                                  std::vector<Rect> pieces, std::size_t budget);

}  // namespace warplight
