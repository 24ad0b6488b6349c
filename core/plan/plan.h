#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/plan/stage.h"

namespace warplight {

/// What a per-pixel program runs as one instruction: a stage, or a run of them folded into a table.
struct Segment {
  std::size_t first = 0;  ///< Among the pass's stages.
  std::size_t count = 1;
  bool table = false;
};

/// A program is a kernel's argument, which limits its length and that of a table's run.
constexpr std::size_t max_instructions = 16;

/// One trip through memory: a filter, or a fused run of per-pixel stages.
struct Pass {
  std::vector<Stage> stages;
  std::vector<Segment> segments;  ///< Empty for a filter.

  [[nodiscard]] const Shape& input() const { return stages.front().input; }
  [[nodiscard]] const Shape& output() const { return stages.back().output; }
  [[nodiscard]] bool is_filter() const { return stages.front().is_filter(); }
  /// Whether every region needs all of the input, so that splitting the pass saves nothing.
  [[nodiscard]] bool sees_whole_image() const;
  /// Whether it counts and then maps, so that `settle` can free it of the whole image.
  [[nodiscard]] bool gathers() const;
  /// The input pixels that a region of the output is computed from.
  [[nodiscard]] Rect needs(Rect region) const;
  /// About how many operations a pixel takes in a segment's stages, were they not a table.
  [[nodiscard]] double cost(const Segment& segment) const;
  /// Equal for two segments whose tables are the same.
  [[nodiscard]] std::string table_key(const Segment& segment) const;
  /// Its steps' names, parted by " | ".
  [[nodiscard]] std::string name() const;
  /// Whether the two give the same output from the same input.
  [[nodiscard]] bool computes_same(const Pass& other) const;
};

/// Never empty: an empty chain is one pass that copies.
struct Plan {
  std::vector<Pass> passes;

  [[nodiscard]] const Shape& input() const { return passes.front().input(); }
  [[nodiscard]] const Shape& output() const { return passes.back().output(); }
  /// The region of each pass's input that `region` of the result needs, then `region` itself.
  [[nodiscard]] std::vector<Rect> regions_for(Rect region) const;
};

enum class Fusion { on, off };

/// Pure, and the same for every backend. The files that steps name must have been loaded.
Plan plan_chain(const Chain& chain, const Shape& input, Fusion fusion = Fusion::on);
Plan plan_stages(std::vector<Stage> stages, const Shape& input, Fusion fusion = Fusion::on);

/// The plan, going on to bring its result into a colour space and to a depth.
Plan converted(const Plan& plan, const ColourSpace* space, Depth depth, Fusion fusion = Fusion::on);

/// A segment's result for every value of `Sample`: one table after another for each of `colours`.
template <class Sample>
std::vector<Sample> tabulate(const Pass& pass, const Segment& segment, int colours);

}  // namespace warplight
