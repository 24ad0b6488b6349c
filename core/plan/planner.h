#pragma once

#include <functional>

#include "core/chain/links.h"
#include "core/plan/graph.h"

namespace warplight {

/// Adds a chain's stages to a graph, from its first source on. Returns the image that each step
/// makes, by the index that `links` knows it by. Every step is lowered, used or not, so that a slip
/// in any of them is reported. The source and the given images first go through `entering`.
std::map<int, Node> lower_chain(Graph& graph, const Chain& chain, const Links& links,
                                const std::function<Node(const Node&)>& entering = std::identity());

}  // namespace warplight
