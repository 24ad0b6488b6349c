#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/plan/node.h"

namespace warplight {

struct Computation;
struct Instruction;

/// The most images that one pass reads.
constexpr int max_inputs = 4;
/// The most results that a per-pixel program holds for its later stages. Each takes 16 KB of a GPU
/// block's shared memory.
constexpr int max_slots = 3;

/// Where a stage of a per-pixel program finds its pixels. A place is one of the pass's inputs, or
/// from `max_inputs` on one of its slots.
struct Wiring {
  static constexpr std::int16_t none = -1;

  std::int16_t load = none;  ///< Without one, it works on what the stage before it gave.
  std::array<std::int16_t, 2> others = {none, none};
  std::int16_t keep = none;  ///< The slot that its result is also put in.
};

/// One piece of a step, with its values bound to the image that it will meet. Most steps are one
/// stage; `open` is two, and a step that changes nothing is none.
struct Stage {
  /// Only the planner and the backends look inside, so nothing else depends on the operations.
  std::shared_ptr<const Computation> computation;
  Shape input;
  Shape output;
  /// The image that it works on, and then any others. A mask's shape is made from none.
  std::vector<Node> inputs = {};
  Constants constants = {};
  int step = -1;  ///< Its index in the chain.
  std::string name = {};
  /// It draws a mask or fits a file, and no edit to another step changes what it gives.
  bool prepares = false;
  /// It is part of bringing a step's floats to the chain's own format, which a later step may skip.
  bool rounds = false;
  /// The depth of the integers that its result can be looked up from, if it ends a run of
  /// per-sample stages on some.
  std::optional<Depth> table_depth = {};
  Key key = 0;     ///< Equal for two stages that compute the same from the same pixels.
  Key result = 0;  ///< That of the node that it gives.
  Wiring wiring = {};

  [[nodiscard]] Node node() const { return {result, output}; }
  [[nodiscard]] bool is_filter() const;
  /// Whether it gives a table, which is a result in itself.
  [[nodiscard]] bool measures() const;
  /// Whether it can be part of a table, which the host may build for a device.
  [[nodiscard]] bool can_be_tabulated() const;
  /// Such floats take longer to store and fetch than to look up again.
  [[nodiscard]] bool gives_tabulated_floats() const {
    return table_depth && output.format.depth == Depth::f32;
  }
  /// Whether it looks values up in that input, rather than read it pixel by pixel.
  [[nodiscard]] bool looks_up(std::size_t index) const;
  /// The pixels of an input that a region of the output is computed from.
  [[nodiscard]] Rect needs(std::size_t index, Rect region) const;
  /// About how many operations one output pixel takes.
  [[nodiscard]] double cost() const;
  /// The instruction of a per-pixel stage, with its constants on the host and no table yet.
  [[nodiscard]] Instruction instruction() const;
};

Key key_of(std::string_view text);

}  // namespace warplight
