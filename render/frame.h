#pragma once

#include <QImage>
#include <optional>
#include <string>
#include <vector>

#include "core/backend.h"
#include "core/chain.h"

// The values that cross between the window's thread and the render worker's.
namespace warplight {

class Texture;

struct Edit {
  Image source;
  Chain chain;
  double made_ms = 0;  ///< On the clock of `now_ms`.
};

/// How pixels get from the chain to the screen.
struct Route {
  BackendKind backend = BackendKind::cpu;
  int device = 0;
  std::string processor;  ///< The name of the card or of the CPU.
  std::string path;       ///< "CUDA → GL direct", and the like.
  std::string reason;     ///< Why the path is not the direct one.
};

/// Since the source was opened.
struct Traffic {
  int uploads = 0;
  int downloads = 0;
  int allocations = 0;  ///< Buffers and textures.
};

/// The time of the pass that a step ran in.
struct StepTime {
  int step = 0;
  double ms = 0;
  bool fused = false;  ///< Whether other steps share that pass.
};

struct Picture {
  /// The window's to draw until it is given the next frame. Null without OpenGL.
  Texture* texture = nullptr;
  QImage raster;  ///< Stands in for the texture.
};

struct Frame {
  Edit edit;  ///< With its steps' files loaded.
  Picture picture;
  Shape result;
  Size shown;  ///< Less than the result's size where that exceeds the largest texture.
  Route route;
  Traffic traffic;
  std::vector<StepTime> step_times;  ///< Only of the passes that had to run.
  std::vector<Finding> findings;     ///< Of the passes that were skipped too.
};

struct RenderFailure {
  std::string message;
  std::optional<int> step;
};

}  // namespace warplight
