#pragma once

#include <array>

#include "core/backend.h"
#include "core/plan.h"

// How a region of a plan's result is cut into pieces.
namespace warplight {

/// How many strips hide the most of the transfers: a few megabytes each, and fewer where their
/// halos would cost more than the overlap gains.
int suitable_strips(const Plan& plan, Rect region);

/// About the most memory that the backend holds at once while it computes the region.
std::size_t footprint(const Backend& backend, const Plan& plan, Rect region);

/// Halves a region of more than one pixel, across its rows unless the other way saves clearly more.
/// So pieces stay strips for a small halo, and become tiles for a large one or a rotation.
std::array<Rect, 2> halves(const Plan& plan, Rect region);

}  // namespace warplight
