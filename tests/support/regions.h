#pragma once

#include "engine/run/workspace.h"
#include "support/images.h"

// Parts of images and of results.
namespace warplight {

/// Three columns of three, cut anywhere, so that some are thinner than any halo.
std::vector<Rect> random_regions(Rect bounds, Random& random);

/// A copy of a rectangle, as an image of its own.
Image part_of(const Image& image, Rect part);
/// A rectangle of the plan's result, as an image of its own. No more than it needs is computed.
Image render_part(Workspace& workspace, const Plan& plan, Rect part);

}  // namespace warplight
