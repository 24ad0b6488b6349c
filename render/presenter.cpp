#include "render/presenter.h"

#include "cpu/tones.h"
#include "engine/run/workspace.h"

namespace warplight {

Picture host_picture(const Image& image, const std::stop_token& stop) {
  return {nullptr, std::make_shared<Pyramid>(image, stop)};
}

Presented TexturePresenter::present(Workspace& workspace, const Plan& plan,
                                    const std::stop_token& stop) {
  retired_.reset();
  const Shape& shape = plan.output();
  const bool fits = shown_ && shown_->turns[0].texture->shape() == shape;
  const std::shared_ptr<Pair> pair = fits ? shown_ : make_pair(shape, workspace.backend());
  const Slot& slot = pair->turns.at(back_);
  Texture& texture = *slot.texture;

  Timeline timeline;
  std::optional<ToneCounts> tones;
  double since = now_ms();
  const auto add_span = [&](const char* name) {
    timeline.spans.push_back({SpanKind::present, name, 0, host_track, since, now_ms()});
  };
  texture.wait_for_fence();  // The window's last drawing of it.
  if (slot.shared) {
    tones = slot.shared->write(workspace.backend(), [&](std::uint64_t surface) {
      add_span("taking the texture");
      workspace.start(plan, Target::over_surface(surface, shape), stop);
    });
    timeline.append(workspace.finish());
    since = timeline.spans.back().end_ms;
    texture.set_fence();
    add_span("giving the texture back");
  } else {
    add_span("taking the texture");
    timeline.append(workspace.render(plan, Target::host(pair->staging.rows()), stop));
    since = now_ms();
    if (counts_tones_) tones = count_tones(pair->staging.rows(), stop);
    texture.upload(pair->staging);
    texture.complete(mipmaps_);
    add_span("filling the texture and mipmaps");
  }

  back_ = 1 - back_;
  retired_ = std::exchange(shown_, pair);
  return {{&texture, {}}, std::move(timeline), plan.output().size, {}, tones};
}

std::shared_ptr<TexturePresenter::Pair> TexturePresenter::make_pair(const Shape& shape,
                                                                    Backend& backend) {
  auto pair = std::make_shared<Pair>();
  for (Slot& slot : pair->turns) {
    slot.texture = std::make_unique<Texture>(shape);
    ++allocations_;
  }
  if (direct_) share(*pair);
  if (!direct_) pair->staging = backend.allocate_host(shape);
  return pair;
}

void TexturePresenter::share(Pair& pair) {
  try {
    for (Slot& slot : pair.turns) slot.shared = share_with_cuda(*slot.texture);
  } catch (const Error& error) {
    for (Slot& slot : pair.turns) slot.shared.reset();
    direct_ = false;
    refusal_ = error.what();
  }
}

Presented present_on_host(Workspace& workspace, const Plan& plan, const std::stop_token& stop) {
  const Image result(plan.output());
  Timeline timeline = workspace.render(plan, Target::host(result.rows()), stop);
  return {host_picture(result, stop),
          std::move(timeline),
          plan.output().size,
          {},
          count_tones(result.rows(), stop)};
}

}  // namespace warplight
