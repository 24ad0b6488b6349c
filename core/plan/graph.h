#pragma once

#include <map>

#include "core/plan/plan.h"

namespace warplight {

/// The name of the stage that a plan ends with when its result must be copied, as in an empty
/// chain.
constexpr std::string_view closing_copy = "copy";

/// Every stage that a chain lowers to, by the key of its result, before any is dropped or fused.
struct Graph {
  explicit Graph(const Shape& input) : sources{{{key_of(to_text(input)), input}}} {}
  explicit Graph(const Plan& plan);

  /// Sets the key of its result. A stage that is there already is not added again.
  Node add(Stage stage);

  /// The image before the stages that `round` it.
  [[nodiscard]] Node unrounded(Node node) const;

  /// The stages that lead to `result` from some images, which are its first sources, and to any
  /// table of that step.
  [[nodiscard]] Graph part(std::vector<Source> known, const Node& result, int step = -1) const;

  /// The passes that compute `result` and the tables, and no others.
  [[nodiscard]] Plan plan(Node result, Fusion fusion);

  struct Entry {
    Stage stage;
    int depth;        ///< The most stages on any way from a source to its result.
    bool is_formula;  ///< It is per-pixel from its very start, and reads no image on the way.
  };

  std::vector<Source> sources;
  std::map<Key, Entry> entries;

 private:
  void insert(Stage stage);
};

}  // namespace warplight
