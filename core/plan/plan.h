#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/chain/chain.h"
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

/// One trip through memory: a filter, per-pixel stages that are fused into a program, or a line of
/// such passes that a device runs as one.
struct Pass {
  std::vector<Node> inputs;
  std::vector<Stage> stages;      ///< The last gives the result.
  std::vector<Segment> segments;  ///< Only for a program.
  std::vector<Pass> parts = {};   ///< Only for a line of passes. It has all of their stages.

  /// What its first stage works on.
  [[nodiscard]] const Shape& input() const { return stages.front().input; }
  [[nodiscard]] const Shape& output() const { return stages.back().output; }
  [[nodiscard]] const Stage& last_of(const Segment& segment) const {
    return stages[segment.first + segment.count - 1];
  }
  [[nodiscard]] Key key() const { return stages.back().result; }
  [[nodiscard]] bool is_filter() const { return parts.empty() && stages.front().is_filter(); }
  [[nodiscard]] bool prepares() const { return stages.back().prepares; }
  [[nodiscard]] bool measures() const { return stages.back().measures(); }
  /// Whether every region needs all of the input, so that splitting the pass saves nothing.
  [[nodiscard]] bool sees_whole_image() const;
  /// Whether it counts and then maps, so that `settle` can free it of the whole image.
  [[nodiscard]] bool gathers() const;
  /// The pixels of an input that a region of the output is computed from.
  [[nodiscard]] Rect needs(Rect region, std::size_t index = 0) const;
  /// About how many operations a pixel takes in a segment's stages, were they not a table.
  [[nodiscard]] double cost(const Segment& segment) const;
  /// Equal for two segments whose tables are the same.
  [[nodiscard]] std::string table_key(const Segment& segment) const;
  /// The indexes of the steps that it does some of, in order.
  [[nodiscard]] std::vector<int> steps() const;
  /// Their names, parted by " | ".
  [[nodiscard]] std::string name() const;
};

/// An image that a plan does not compute.
struct Source {
  Node node;
  Image image = {};       ///< Empty for the one that the plan is run on.
  bool is_table = false;  ///< Every region reads all of it.
  bool is_given = false;  ///< It is one of its chain's `given`, and so may be another in each run.
};

/// A graph of passes. Each comes after those that it reads, and the last gives the result. Those
/// that measure run too, whether or not anything reads them. It is never empty: an empty chain is
/// one pass that copies.
struct Plan {
  std::vector<Source> sources;  ///< The image that it is run on, and then files.
  std::vector<Pass> passes;

  [[nodiscard]] const Shape& input() const { return sources.front().node.shape; }
  [[nodiscard]] const Shape& output() const { return passes.back().output(); }
  [[nodiscard]] Key key() const { return passes.back().key(); }
  /// Only what the pass with that key depends on. The first source always stays.
  [[nodiscard]] Plan up_to(Key last) const;
  /// Only what the result and the measurements depend on.
  [[nodiscard]] Plan pruned() const;
  /// A rectangle round the pixels of the first source that a region of the result is computed from.
  [[nodiscard]] Rect needs(Rect region) const;
};

enum class Fusion { on, off };

/// Pure, and the same for every backend. The files that steps name must have been loaded.
Plan plan_chain(const Chain& chain, const Shape& input, Fusion fusion = Fusion::on);
/// For a frame of a stream, which is given the one before it if the chain reads that.
Plan plan_frame(Chain chain, const Image& previous, Fusion fusion = Fusion::on);
/// Of the source that a chain is given under that name.
inline Key given_key(std::string_view name) { return key_of(concat('@', name)); }
/// One step that names no result, whatever its `from`. If it makes a mask, that is the result.
Plan plan_step(const Step& step, const Shape& input);
/// The plan, going on with more steps. To them, its result is the source.
Plan extended(const Plan& plan, const Chain& chain);
/// The plan, going on to bring its result into a colour space and to a depth.
Plan converted(const Plan& plan, const ColourSpace* space, Depth depth, Fusion fusion = Fusion::on);
/// The plan, going on to stack its result's channels as `split` does.
Plan in_planes(const Plan& plan, Fusion fusion = Fusion::on);
/// How many that has stacked. It is 1 for any other plan.
int stacked_planes(const Plan& plan);

}  // namespace warplight
