#pragma once

#include "engine/run/streamer.h"

namespace warplight {

/// Runs whole chains on a backend with buffers of its own, as one side of a comparison does. It
/// serves one thread at a time.
class ChainRunner {
 public:
  /// `reference` gets a processor for each core, and `strips` is for `cuda` alone.
  explicit ChainRunner(BackendKind kind, const GpuOptions& gpu_options = {},
                       Fusion fusion = Fusion::on, int strips = 0);
  explicit ChainRunner(const Processor& processor) : streamer_({processor}) {}

  [[nodiscard]] BackendKind kind() { return streamer_.backend().kind(); }
  /// The chain's files must have been loaded.
  Image run(const Image& source, const Chain& chain, const std::stop_token& stop);
  Image run(const Pipeline& pipeline, const std::stop_token& stop,
            std::vector<Finding>* findings = nullptr) {
    return streamer_.render_image(pipeline, stop, strips_, findings);
  }

 private:
  Streamer streamer_;
  Fusion fusion_ = Fusion::on;
  int strips_ = 1;
};

using BackendPair = std::array<BackendKind, 2>;

/// The less trusted comes first: `cuda` and `cpu`, or without a GPU `cpu` and `reference`.
BackendPair usual_pair(bool has_gpu);
/// With that backend first, or for `auto` the usual pair of this computer.
BackendPair pair_led_by(BackendChoice first);

}  // namespace warplight
