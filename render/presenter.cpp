#include "render/presenter.h"

#include "engine/workspace.h"

namespace warplight {

QImage to_raster(const Image& image) {
  const Size size = image.shape().size;
  QImage raster(size.width, size.height, QImage::Format_ARGB32);
  if (raster.isNull()) throw std::bad_alloc();
  const float scale = 255 / image.shape().format.full();
  const auto level = [scale](float value) {
    return static_cast<int>(quantize(value * scale, Depth::u8));
  };
  for (int y = 0; y < size.height; ++y) {
    auto* row = reinterpret_cast<QRgb*>(raster.scanLine(y));
    for (int x = 0; x < size.width; ++x) {
      const Pixel pixel = load_pixel(image.rows(), x, y);
      row[x] = qRgba(level(pixel.r), level(pixel.g), level(pixel.b), level(pixel.a));
    }
  }
  return raster;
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
  double since = now_ms();
  const auto add_span = [&](const char* name) {
    timeline.spans.push_back({SpanKind::present, name, 0, host_lane, since, now_ms()});
  };
  const auto render = [&](const Target& target) {
    add_span("taking the texture");
    timeline.append(workspace.render(plan, target, stop));
    since = now_ms();
  };
  texture.wait_for_fence();  // The window's last drawing of it.
  if (slot.shared) {
    slot.shared->write(workspace.backend(), [&](std::uint64_t surface) {
      render(Target::over_surface(surface, shape));
    });
  } else {
    render(Target::host(pair->staging.rows()));
    texture.upload(pair->staging);
  }
  texture.complete();
  add_span(slot.shared ? "unmapping and mipmaps" : "filling the texture and mipmaps");

  back_ = 1 - back_;
  retired_ = std::exchange(shown_, pair);
  return {{&texture, {}}, std::move(timeline), plan.output().size};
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

Presented present_raster(Workspace& workspace, const Plan& plan, const std::stop_token& stop) {
  const Image result(plan.output());
  Timeline timeline = workspace.render(plan, Target::host(result.rows()), stop);
  return {{nullptr, to_raster(result)}, std::move(timeline), plan.output().size};
}

}  // namespace warplight
