#pragma once

#include "engine/run/workspace.h"
#include "render/presenter.h"

namespace warplight {

/// Gives a quick picture of an edit that the CPU cannot follow at full size: the part in view where
/// that is small, and otherwise a reduced copy, with the chain's lengths reduced to match. It
/// belongs to the worker's thread.
class DraftPresenter {
 public:
  /// `shown` is the last full frame of the same source. Nothing if the chain cannot run reduced.
  std::optional<Presented> present(const Edit& edit, const Plan& plan, const Frame& shown,
                                   const Viewport& viewport, const std::stop_token& stop);

 private:
  Presented visible_part(const Image& source, const Plan& plan, Rect part,
                         const std::stop_token& stop);
  Presented reduced(const Edit& edit, const std::stop_token& stop);

  Workspace workspace_{make_backend(BackendKind::cpu), Workspace::Keep::nothing};
  Image small_source_;
};

}  // namespace warplight
