// A range of colour and lightness, picked by a click. It is measured on the source, so that no
// slider moves it.

#include "core/chain/chain_text.h"
#include "core/image/colour.h"
#include "engine/editing/sketch.h"
#include "engine/raw/developing.h"
#include "engine/run/backends.h"
#include "engine/run/workspace.h"

namespace warplight {
namespace {

/// In sRGB's levels.
Pixel colour_about(const Image& image, const Plan& plan, int x, int y) {
  constexpr int radius = 2;
  const Rect part = Rect{x, y, 1, 1}.grown(radius, radius).overlap(plan.output().bounds());
  Workspace workspace(make_backend(BackendKind::cpu), Workspace::Keep::nothing);
  workspace.set_source(image);
  const OwnedRows patch = workspace.backend().allocate(plan.output(), part);
  workspace.render(plan, Target::host(patch.rows));
  Pixel mean;
  for_each_pixel(part, [&](int column, int row) {
    mean = add_weighted(mean, 1 / static_cast<float>(part.size().area()),
                        load_pixel(patch.rows, column, row));
  });
  return mean;
}

class RangeSketch final : public Sketch {
 public:
  void press(Position at, double /*reach*/) override { drag(at); }
  void drag(Position to) override {
    const Spot spot = spot_of(to);
    const Plan plan =
        converted(plan_chain(fitted_to(corrections, source), source.shape()), nullptr, Depth::u8);
    const Rect bounds = plan.output().bounds();
    const auto x = static_cast<int>(std::floor(spot.x * bounds.width));
    const auto y = static_cast<int>(std::floor(spot.y * bounds.height));
    if (!bounds.contains(x, y)) return;
    const Pixel pixel = colour_about(source, plan, x, y);
    const HueAndChroma colour = hue_and_chroma(pixel);
    constexpr float clearly_coloured = 20;
    const bool has_hue = colour.chroma >= clearly_coloured;
    // A hue narrows the choice, so the lightness can be wider.
    const double levels = has_hue ? 60 : 20;
    if (!step)
      step = parse_chain("mask-range feather=40 hue-width=30 hue-feather=40 from=@source").front();
    step->set("low", std::max(std::round(luma(pixel) - levels), 0.));
    step->set("high", std::min(std::round(luma(pixel) + levels), 255.));
    step->set("hue", has_hue ? Value(double{std::round(colour.degrees)}) : Value());
  }
  [[nodiscard]] std::string_view hint() const override {
    return step ? "Move any slider to adjust this part, or click another colour."
                : "Click the colour or the lightness that you want to adjust.";
  }
};

}  // namespace

std::unique_ptr<Sketch> make_range_sketch() { return std::make_unique<RangeSketch>(); }

}  // namespace warplight
