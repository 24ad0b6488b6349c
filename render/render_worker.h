#pragma once

#include <optional>

#include "engine/backends.h"
#include "engine/chain_file.h"
#include "engine/workspace.h"
#include "render/presenter.h"

namespace warplight {

/// Turns edits into frames. It is made, used and destroyed on one thread.
class RenderWorker {
 public:
  /// Unless `gl_problem` says why there is none, an OpenGL context is current for all its life.
  RenderWorker(BackendChoice choice, Fusion fusion, const std::string& gl_problem);

  /// Throws Cancelled if stopped. After any exception the last frame's picture is still whole.
  Frame render(Edit edit, const std::stop_token& stop);

 private:
  /// A pass that was skipped keeps the level that it last found, if its input is still the same.
  std::vector<Finding> findings(const Plan& plan, const Timeline& timeline);
  void use_source(const Image& source);
  [[nodiscard]] Plan fitted_to_texture(Plan plan, Chain chain) const;
  [[nodiscard]] Route route() const;
  [[nodiscard]] Traffic total_traffic() const;

  Fusion fusion_;
  Route route_;
  StepFiles files_;
  Traffic before_source_;
  Plan last_plan_;
  std::map<std::size_t, float> levels_found_;  ///< By pass of `last_plan_`.
  std::unique_ptr<Workspace> workspace_;
  /// After the workspace, because its host images come from the backend's pool.
  std::optional<TexturePresenter> textures_;
};

}  // namespace warplight
