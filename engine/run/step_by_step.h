#pragma once

#include "core/chain/links.h"
#include "engine/run/streamer.h"

namespace warplight {

/// Walks through a chain one step at a time, with each result on the host, so that a step can be
/// checked by itself. It holds a result only until the last step that reads it.
class StepByStep {
 public:
  /// The chain's files must have been loaded, and it must outlive this.
  StepByStep(const Chain& chain, const Image& source);

  /// The indexes of the steps that the result depends on, in order.
  [[nodiscard]] const std::vector<int>& steps() const { return used_; }
  /// The images that one of them reads: its picture, and then those that it names.
  [[nodiscard]] std::vector<Image> inputs(int step) const;
  /// That step alone, on those images.
  [[nodiscard]] Pipeline pipeline(int step) const;
  void set_result(int step, const Image& result);
  /// Once every step has one.
  [[nodiscard]] const Image& result() const { return images_.at(links_.result); }

 private:
  [[nodiscard]] std::vector<int> makers(int step) const;

  const Chain& chain_;
  Links links_;
  std::vector<int> used_;
  std::map<int, int> last_readers_;
  std::map<int, Image> images_;
};

}  // namespace warplight
