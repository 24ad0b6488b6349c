#pragma once

#include "core/plan/planner.h"
#include "engine/run/streamer.h"

namespace warplight {

/// Walks through a chain one step at a time, with each result on the host, so that a step can be
/// checked by itself. It holds a result only until the last step that reads it.
class StepByStep {
 public:
  /// The chain's files must have been loaded.
  StepByStep(const Chain& chain, const Image& source);

  /// The indexes of the steps that the result or a table depends on, in order.
  [[nodiscard]] const std::vector<int>& steps() const { return used_; }
  /// The images that one of them reads: its picture, and then those that it names.
  [[nodiscard]] std::vector<Image> inputs(int step) const { return images_of(makers(step)); }
  /// That step alone, on those images. A step that leaves floats gives them unrounded.
  [[nodiscard]] Pipeline pipeline(int step) const;
  void set_result(int step, const Image& result);
  /// Once every step has one: what makes the chain's result of the last.
  [[nodiscard]] Pipeline ending() const;

 private:
  [[nodiscard]] std::vector<int> makers(int step) const;
  [[nodiscard]] std::vector<Image> images_of(const std::vector<int>& makers) const;
  [[nodiscard]] Pipeline pipeline_from(const std::vector<int>& makers, const Node& result,
                                       int step) const;

  Links links_;
  Graph graph_;
  std::map<int, Node> nodes_;
  std::vector<int> used_;
  std::map<int, int> last_readers_;
  std::map<int, Image> images_;
};

}  // namespace warplight
