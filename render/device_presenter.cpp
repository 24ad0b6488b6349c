#include "render/device_presenter.h"

#include "core/image/mip_levels.h"
#include "engine/run/workspace.h"

namespace warplight {
namespace {

class DevicePyramid final : public Pyramid {
 public:
  DevicePyramid(std::shared_ptr<const DevicePicture> picture, Size size,
                std::shared_ptr<std::atomic<int>> downloads)
      : Pyramid(size, mip_levels(size) - 1),
        picture_(std::move(picture)),
        downloads_(std::move(downloads)) {}

  [[nodiscard]] PyramidTile tile(Rect part, int halvings) const override try {
    const Size level = mip_size(size(), halvings);
    const Rect window = covering(part.clamped(Rect::of(size())), size(), level);
    ++*downloads_;
    return {picture_->fetch(halvings, window), halvings, covering(window, level, size())};
  } catch (const Error&) {
    // The window hears of a GPU that has failed, and draws the picture again on the CPU.
    return {};
  }

 private:
  std::shared_ptr<const DevicePicture> picture_;
  std::shared_ptr<std::atomic<int>> downloads_;
};

}  // namespace

Presented DevicePresenter::present(Workspace& workspace, const Plan& plan,
                                   const std::stop_token& stop) {
  const Shape& shape = plan.output();
  if (std::exchange(shape_, shape) != shape) retire();
  for (std::shared_ptr<DevicePicture>& picture : turns_) {
    if (picture) continue;
    picture = make_device_picture(shape);
    ++allocations_;
  }
  const std::shared_ptr<DevicePicture>& picture = turns_.at(back_);
  const ToneCounts tones = picture->write(workspace.backend(), [&](std::uint64_t surface) {
    workspace.start(plan, Target::over_surface(surface, shape), stop);
  });
  Timeline timeline = workspace.finish();
  back_ = 1 - back_;
  return {{nullptr, std::make_shared<DevicePyramid>(picture, shape.size, downloads_)},
          std::move(timeline),
          shape.size,
          {},
          tones};
}

}  // namespace warplight
