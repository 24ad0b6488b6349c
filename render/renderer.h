#pragma once

#include <QObject>
#include <QThread>
#include <QTimer>
#include <memory>
#include <stop_token>
#include <variant>

#include "engine/backends.h"
#include "render/frame.h"

namespace warplight {

class GlContext;
class RenderWorker;

/// The window's end of the render thread. One edit is rendered at a time, and of those that arrive
/// meanwhile only the newest is kept. The next starts after `frame_ready` has been handled, which
/// is what hands the other texture back to the worker: nothing is locked, and nothing waits.
class Renderer : public QObject {
  Q_OBJECT

 public:
  explicit Renderer(const Processing& processing);
  ~Renderer() override;

  /// Whether frames hold textures rather than raster images.
  [[nodiscard]] bool has_gl() const { return context_ != nullptr; }
  /// Whether the newest edit has had its answer.
  [[nodiscard]] bool idle() const { return !busy_ && !waiting_; }

  void request(Image source, Chain chain);
  /// Where the picture is reduced, this brings a frame with the detail that is now in view.
  void look_at(const Viewport& viewport);

 signals:
  /// It may be of an edit that has been overtaken; `idle` tells.
  void frame_ready(const warplight::Frame& frame);
  /// Only for the newest edit.
  void failed(const warplight::RenderFailure& failure);

 private:
  using Outcome = std::variant<Cancelled, Frame, RenderFailure>;

  void start_waiting_edit();
  void stop_if_overtaken();
  void deliver(Outcome outcome, bool repeats);
  /// Runs on the worker's thread, and alone touches `worker_`.
  Outcome render(const Edit& edit, const Viewport& viewport, const std::stop_token& stop);

  Processing processing_;
  std::string gl_problem_;
  std::unique_ptr<GlContext> context_;
  std::unique_ptr<RenderWorker> worker_;
  QThread thread_;
  QObject inbox_;  ///< Lives on the worker's thread.

  bool busy_ = false;
  std::optional<Edit> waiting_;
  /// The edit on screen, if its picture is reduced and no later edit has been made.
  std::optional<Edit> reduced_;
  Viewport viewport_;
  Viewport rendered_viewport_;
  std::stop_source stop_;
  QTimer grace_;
};

}  // namespace warplight
