#pragma once

#include <optional>

#include "engine/files/step_files.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"
#include "render/device_presenter.h"
#include "render/draft_presenter.h"
#include "render/layered_presenter.h"

namespace warplight {

/// Turns edits into frames. It is made, used and destroyed on one thread.
class RenderWorker {
 public:
  /// Unless `gl_problem` says why there is none, an OpenGL context is current for all its life.
  RenderWorker(const Processing& processing, const std::string& gl_problem);

  /// Throws Cancelled if stopped. After any exception the last frame's picture is still whole.
  Frame render(Edit edit, const Viewport& viewport, const std::stop_token& stop);

 private:
  Frame render_in_full(Edit edit, const Plan& plan, const Viewport& viewport,
                       const std::stop_token& stop);
  /// Nothing where a full frame is quick enough, or no draft can be made.
  std::optional<Frame> draft(const Edit& edit, const Plan& plan, const Viewport& viewport,
                             const std::stop_token& stop);
  [[nodiscard]] Frame frame_of(Edit edit, const Plan& plan, Presented presented) const;
  /// A pass that was skipped keeps the level that it last found, if its input is still the same.
  std::vector<Finding> findings(const Plan& plan, const Timeline& timeline);
  void use_source(const Image& source);
  /// Why the plan cannot be kept on the device and shown as one picture. Empty if it can.
  [[nodiscard]] std::string why_layered(const Plan& plan) const;
  /// Nothing if it turns out not to fit.
  std::optional<Presented> present_resident(const Plan& plan, const std::stop_token& stop);
  Presented present_layered(const Plan& plan, const Viewport& viewport,
                            const std::stop_token& stop);
  [[nodiscard]] Route route() const;
  [[nodiscard]] Traffic total_traffic() const;

  Fusion fusion_;
  Route route_;
  StepFiles files_;
  std::optional<Frame> last_full_;  ///< Of this source.
  double full_ms_ = 0;              ///< What that took, or a later try before it was stopped.
  std::optional<DraftPresenter> drafts_;
  Traffic before_source_;
  Traffic streamed_;
  /// A plan whose largest image takes this many bytes is not kept on the device.
  std::size_t too_large_ = no_limit;
  std::map<Key, Finding> found_;  ///< By pass. One whose result is kept does not run again.
  std::unique_ptr<Workspace> workspace_;
  /// After the workspace, because its host images come from the backend's pool.
  std::optional<TexturePresenter> textures_;
  DevicePresenter on_device_;
  std::optional<LayeredPresenter> layers_;
};

}  // namespace warplight
