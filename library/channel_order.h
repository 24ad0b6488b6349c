#pragma once

#include <set>

#include "core/plan/plan.h"

// Images that have blue first, as OpenCV's do. A chain always sees RGB.
namespace warplight {

/// Which ends of a chain hold colours, and not numbers such as HSV that a `convert` reads or gives.
struct ColourEnds {
  bool input = false;
  bool output = false;
  std::set<std::string> given = {};
};

/// An Error if a `convert` itself speaks of BGR, since its colours would be swapped twice.
ColourEnds colour_ends(const Chain& chain, const Shape& input);

/// As `plan_chain`, ending at `depth` if there is one, with blue first at those ends.
Plan plan_in_order(const Chain& chain, const Shape& input, std::optional<Depth> depth,
                   const ColourEnds& blue_first);

}  // namespace warplight
