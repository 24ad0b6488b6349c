#pragma once

#include <QObject>
#include <QThread>
#include <QTimer>
#include <memory>
#include <stop_token>
#include <variant>

#include "engine/run/backends.h"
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
  [[nodiscard]] bool idle() const { return !busy_ && !waiting_ && !drafted_; }

  /// Without a GPU, a slow edit that `may_draft` gets a draft, and a full frame once edits pause.
  void request(Image source, Chain chain, bool may_draft = false);
  /// For the requests that follow, which use nothing that is on a GPU now.
  void set_processing(const Processing& processing);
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
  void refine();
  void stop_if_overtaken();
  void deliver(Outcome outcome, bool repeats);
  /// It runs on the worker's thread.
  Outcome render(const Edit& edit, const Viewport& viewport, const std::stop_token& stop);

  Processing processing_;  ///< It belongs to the worker's thread.
  std::string gl_problem_;
  std::unique_ptr<GlContext> context_;
  std::shared_ptr<RenderWorker> worker_;
  /// The one that made the picture on screen, which outlives a change of device.
  std::shared_ptr<RenderWorker> showing_;
  std::shared_ptr<RenderWorker> retired_;
  QThread thread_;
  QObject inbox_;  ///< Lives on the worker's thread.

  bool busy_ = false;
  std::optional<Edit> waiting_;
  /// The edit on screen, if its picture is reduced and no later edit has been made.
  std::optional<Edit> reduced_;
  std::optional<Edit> drafted_;  ///< The newest edit, while only its draft is on screen.
  Viewport viewport_;
  Viewport rendered_viewport_;
  std::stop_source stop_;
  QTimer grace_;
  QTimer pause_;
};

}  // namespace warplight
