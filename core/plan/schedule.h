#pragma once

#include <functional>

#include "core/plan/plan.h"

// The one rule of regions: a region of the result asks each pass, backwards, what it needs.
namespace warplight {

/// A region of one image that has to exist for a while. With neither a pass nor a source, the
/// caller has it already.
struct Piece {
  Node node;
  Rect region;
  const Pass* pass = nullptr;
  const Source* source = nullptr;
  std::vector<std::size_t> inputs = {};  ///< The pieces that its pass reads, in that pass's order.
  std::size_t last_reader = 0;           ///< After which it can be freed.
};

/// The pieces that a region of the result takes, each after those that it reads. The last is the
/// region itself. An image that is wanted in places far apart, as by a flip and a step beside it,
/// is several pieces. Nothing is computed for an image of which the caller `has` the whole. The
/// plan must outlive them.
std::vector<Piece> schedule(const Plan& plan, Rect region,
                            const std::function<bool(Key)>& has = {});

/// The most that exists at once, if a piece takes `bytes` and a pass `scratch` more while it runs.
std::size_t most_held(const std::vector<Piece>& pieces,
                      const std::function<std::size_t(const Piece&)>& bytes,
                      const std::function<std::size_t(const Piece&)>& scratch = {});

}  // namespace warplight
