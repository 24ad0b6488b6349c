#include "render/layered_presenter.h"

#include <cmath>

#include "core/chain/chain_text.h"
#include "core/image/mip_levels.h"
#include "cpu/tones.h"

namespace warplight {
namespace {

Size halved(Size size, int times) {
  return {((size.width - 1) >> times) + 1, ((size.height - 1) >> times) + 1};
}

bool computes_same(const Pipeline& a, const Pipeline& b) {
  return a.source.rows().data == b.source.rows().data &&
         std::ranges::equal(a.plan.passes, b.plan.passes, {}, &Pass::key, &Pass::key) &&
         a.plan.output() == b.plan.output();
}

}  // namespace

int LayeredPresenter::longest_side() const {
  constexpr int for_raster = 16384;
  return mipmaps_ ? Texture::max_side() : for_raster;
}

int LayeredPresenter::overview_halvings(Size size) const {
  constexpr std::int64_t most_pixels = std::int64_t{16} << 20;
  int times = 0;
  for (Size now = size;
       now.area() > most_pixels || std::max(now.width, now.height) > longest_side();) {
    now = halved(size, ++times);
  }
  return times;
}

LayeredPresenter::Layer LayeredPresenter::make_layer(Pipeline pipeline, int halvings, Rect part,
                                                     Timeline& timeline,
                                                     const std::stop_token& stop) {
  const Shape result = pipeline.plan.output();
  Layer layer{{}, {}, {}, halvings, halved(result.size, halvings), {}};
  if (halvings > 0) {
    const Chain reduce =
        parse_chain(concat("resize width=", layer.reduced.width, " height=", layer.reduced.height));
    pipeline.plan = extended(pipeline.plan, reduce);
  }
  layer.window = covering(part, result.size, layer.reduced);
  layer.window.width = std::min(layer.window.width, longest_side());
  layer.window.height = std::min(layer.window.height, longest_side());

  const Image pixels({layer.window.size(), result.format});
  Rows rows = packed_rows(pipeline.plan.output(), layer.window);
  rows.data = pixels.rows().data;
  timeline.append(streamer_->render(pipeline, rows, stop));
  layer.tones = count_tones(pixels.rows(), stop);
  if (!mipmaps_) {
    layer.picture = host_picture(pixels, stop);
    return layer;
  }
  layer.texture = std::make_shared<Texture>(pixels.shape());
  layer.texture->upload(pixels);
  layer.texture->complete(*mipmaps_);
  layer.picture.texture = layer.texture.get();
  return layer;
}

Presented LayeredPresenter::present(const Pipeline& pipeline, const Viewport& viewport,
                                    const std::stop_token& stop) {
  retired_.reset();
  if (!streamer_) streamer_.emplace(std::vector{processor_}).set_timed(true);
  const Shape result = pipeline.plan.output();
  Presented presented;
  Shown next{pipeline, pipeline, {}, {}};
  if (shown_ && computes_same(shown_->asked, pipeline)) {
    next = *shown_;
  } else {
    presented.timeline = streamer_->make_splittable(next.splittable, stop);
    next.overview = make_layer(next.splittable, overview_halvings(result.size), result.bounds(),
                               presented.timeline, stop);
  }

  // A viewport on a result of another size is about to be fitted anew.
  const int halvings = std::max(std::ilogb(1 / viewport.zoom), 0);
  if (viewport.result != result.size || halvings >= next.overview.halvings) {
    next.detail.reset();
  } else if (const Rect seen =
                 covering(viewport.visible, result.size, halved(result.size, halvings));
             !next.detail || next.detail->halvings != halvings ||
             next.detail->window.overlap(seen) != seen) {
    const int margin = 256 << halvings;  // A short pan then needs no work.
    next.detail = make_layer(next.splittable, halvings,
                             viewport.visible.grown(margin, margin).clamped(result.bounds()),
                             presented.timeline, stop);
  }

  presented.picture = next.overview.picture;
  presented.tones = next.overview.tones;
  presented.shown = next.overview.reduced;
  if (const std::optional<Layer>& detail = next.detail) {
    const double across = static_cast<double>(result.size.width) / detail->reduced.width;
    const double down = static_cast<double>(result.size.height) / detail->reduced.height;
    const Rect window = detail->window;
    presented.detail = {
        detail->picture,
        {window.x * across, window.y * down, window.width * across, window.height * down}};
  }
  retired_ = std::exchange(shown_, std::move(next));
  return presented;
}

void LayeredPresenter::retire() {
  streamer_.reset();
  retired_ = std::exchange(shown_, std::nullopt);
}

}  // namespace warplight
