#pragma once

#include "engine/comparison/comparison.h"

namespace warplight {

struct ComparisonOptions {
  BackendPair backends;
  /// Someone else's result, which takes the place of the second backend's.
  std::optional<ComparedImage> against = {};
  Channels channels = Channels::all;
  std::optional<double> tolerance = {};
  GpuOptions gpu_options = {};
  Fusion fusion = Fusion::on;
  int strips = 0;
};

/// Runs a chain, whose files have been loaded, and sets its result beside another.
class ComparedRun {
 public:
  ComparedRun(Image source, Chain chain, const ComparisonOptions& options,
              std::stop_token stop = {});

  [[nodiscard]] const ImagePair& results() const { return results_; }
  [[nodiscard]] const Comparison& comparison() const { return comparison_; }
  /// Gives a comparison of two backends its trail, which takes several times as long as the rest.
  const Comparison& with_trail();

 private:
  Image source_;
  Chain chain_;
  Channels channels_;
  std::stop_token stop_;
  std::deque<ChainRunner> runners_;
  ImagePair results_;
  Comparison comparison_;
};

}  // namespace warplight
