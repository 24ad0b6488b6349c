#pragma once

#include <QRectF>
#include <QTransform>
#include <optional>
#include <string>
#include <vector>

#include "core/image/matrix.h"
#include "core/image/tone_counts.h"
#include "core/plan/plan.h"
#include "engine/colour/display_table.h"
#include "engine/editing/pyramid.h"
#include "engine/run/backends.h"
#include "engine/run/streamer.h"

// The values that cross between the window's thread and the render worker's.
namespace warplight {

class Texture;

inline QRect to_qt(Rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }
inline QSize to_qt(Size size) { return {size.width, size.height}; }
inline QTransform to_qt(const Matrix3& matrix) {
  const auto& [x, y, w] = matrix.rows;
  return {x[0], y[0], w[0], x[1], y[1], w[1], x[2], y[2], w[2]};
}
inline Rect from_qt(const QRect& rect) { return {rect.x(), rect.y(), rect.width(), rect.height()}; }

/// How the editor's chains are to be run.
struct Processing {
  BackendChoice backend;
  Fusion fusion = Fusion::on;
  std::size_t gpu_memory = 0;  ///< 0 takes most of what is free.
  /// Unless one is chosen, it is the GPU that draws the display.
  std::optional<int> device = {};

  /// The picture, a profile or comparison, and an export may run at once, so they share a budget.
  [[nodiscard]] std::size_t picture_budget() const { return gpu_memory / 2; }
  [[nodiscard]] std::size_t background_budget() const { return gpu_memory / 4; }
  /// With few lanes, because the driver draws nothing while it allocates for them.
  [[nodiscard]] GpuOptions in_background(int on) const { return {{on}, background_budget(), 4}; }
};

/// What the canvas has in view of a result.
struct Viewport {
  Size result;
  Rect visible;
  double zoom = 1;

  bool operator==(const Viewport&) const = default;
};

struct Edit {
  Image source;
  Chain chain;
  double made_ms = 0;      ///< On the clock of `now_ms`.
  bool may_draft = false;  ///< More edits are likely to follow it at once.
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
  /// The window's to draw until it is given the next frame.
  Texture* texture = nullptr;
  std::shared_ptr<const Pyramid> pyramid;  ///< Stands in for the texture.
};

/// A finer picture of a part of the result, to be drawn over the whole.
struct Detail {
  Picture picture;
  QRectF part;  ///< In the result's pixels.
};

struct Frame {
  Edit edit;  ///< With its steps' files loaded.
  Picture picture;
  std::optional<Detail> detail;
  Shape result;
  Size shown;  ///< The picture's size. Where it is less than the result's, details follow the view.
  bool repeats = false;  ///< It is the last frame's edit again, for another viewport.
  bool is_draft =
      false;  ///< It is reduced, or only its detail is of this edit. A full one follows.
  std::shared_ptr<const DisplayTable> colours;
  std::optional<ToneCounts> tones;  ///< Of the picture, which may be reduced.
  Route route;
  bool has_stand_in = false;  ///< Other steps ran in the place of a kernel of the user's.
  Traffic traffic;
  Timeline timeline;
  std::vector<StepTime> step_times;  ///< Only of the passes that had to run.
  std::vector<Finding> findings;     ///< Of the passes that were skipped too.
};

struct RenderFailure {
  std::string message;
  std::optional<int> step;
};

}  // namespace warplight
