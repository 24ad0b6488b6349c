#include "core/ops/warps/lens.h"

#include "core/image/lens_profile.h"
#include "core/plan/lowering.h"

namespace warplight {
namespace {

/// Calls `visit(x, y)` on a grid of at most 33 by 33 places that takes in a region's edges.
template <class Visit>
void over_grid(Rect region, Visit visit) {
  constexpr int most_steps = 32;
  constexpr int least_apart = 4;
  const int across = std::min(divide_up(region.width - 1, least_apart), most_steps);
  const int down = std::min(divide_up(region.height - 1, least_apart), most_steps);
  const auto place = [](int first, int length, int step, int steps) {
    return static_cast<float>(first + (length - 1.) * step / std::max(steps, 1));
  };
  for_each_pixel({0, 0, across + 1, down + 1}, [&](int column, int row) {
    visit(place(region.x, region.width, column, across), place(region.y, region.height, row, down));
  });
}

/// The polynomial for a variable that is `1 / unit` of its own.
template <std::size_t Count>
std::array<float, Count> rescaled(const std::array<double, Count>& terms, double unit) {
  std::array<float, Count> scaled{};
  for (std::size_t i = 0; i < Count; ++i)
    scaled[i] = static_cast<float>(terms[i] * std::pow(unit, i));
  return scaled;
}

/// How much of the sensor's diagonal the picture has, if the camera cut it to another shape.
double share_of_sensor(Size size, double sensor_aspect) {
  const double aspect = 1. * std::max(size.width, size.height) / std::min(size.width, size.height);
  return std::hypot(aspect, 1) / std::hypot(sensor_aspect, 1) *
         std::min(sensor_aspect / aspect, 1.);
}

Lens lens_for(const Step& step, const LensProfile& profile, const Shape& shape) {
  const auto [width, height] = shape.size;
  const double share = share_of_sensor(shape.size, profile.aspect);
  const auto radius = static_cast<float>(std::hypot(width, height) / 2);
  // What each slider does at the end of its range.
  constexpr float most_tilt = 0.4F;
  constexpr float most_barrel = 0.2F;
  constexpr float most_fringe = 0.003F;
  constexpr float most_stops = 2;
  Lens lens{.centre = {static_cast<float>(width - 1) / 2, static_cast<float>(height - 1) / 2},
            .radius = radius,
            .per_pixel = 1 / radius,
            .keystone = {-most_tilt * amount_of(step, "horizontal"),
                         -most_tilt * amount_of(step, "vertical")},
            .distortion = rescaled(profile.distortion, share),
            .barrel = -most_barrel * amount_of(step, "distortion"),
            .red = rescaled(profile.red, share),
            .blue = rescaled(profile.blue, share),
            .falloff = rescaled(profile.falloff, share * share),
            .corner_stops = most_stops * amount_of(step, "vignetting"),
            .bends = false,
            .has_fringes = false,
            .by_alpha = shape.format.alpha};
  lens.red[0] += most_fringe * amount_of(step, "red-fringe");
  lens.blue[0] += most_fringe * amount_of(step, "blue-fringe");
  constexpr std::array<float, 3> in_place = {1, 0, 0};
  lens.has_fringes = shape.format.colour && (lens.red != in_place || lens.blue != in_place);
  lens.bends = lens.has_fringes || profile.distortion != LensProfile().distortion ||
               lens.barrel != 0 || lens.keystone.x != 0 || lens.keystone.y != 0 ||
               (step.has("zoom") && step.number("zoom") != 1);
  return lens;
}

/// The least, from 1 on, that leaves no part of the result empty.
float filling_zoom(Lens lens, Size size) {
  const auto fills = [&](float zoom) {
    lens.per_pixel = 1 / (lens.radius * zoom);
    bool is_filled = true;
    over_grid(Rect::of(size), [&](float x, float y) {
      // Nearly half a pixel is kept in hand for the places between these.
      const Lens::Place place = lens.origin_of(x, y).green;
      is_filled &= std::abs(place.x - lens.centre.x) <= lens.centre.x + 0.01F &&
                   std::abs(place.y - lens.centre.y) <= lens.centre.y + 0.01F;
    });
    return is_filled;
  };
  float low = 1;
  float high = fills(low) ? low : 4;
  while (high - low > 1e-4F) {
    const float middle = (low + high) / 2;
    (fills(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace

Operation Lens::declare() {
  return {
      .name = "lens",
      .group = Group::geometry,
      .help = "Corrects a lens's distortion, colour fringes and vignetting, and leaning lines",
      .meaning =
          "Looks the lens up in Lensfun's database by the photograph's EXIF, and adds the sliders "
          "to that profile. Each colour is resampled once, by a cubic in linear light. A profile "
          "is of the whole frame, so this step comes before any that crops or turns.",
      .parameters =
          {{.name = "profile",
            .help = "Uses the lens's profile, if there is one",
            .kind = ParameterKind::toggle,
            .initial = "true"},
           amount_parameter("distortion", "Above 0 straightens lines that bulge outwards"),
           amount_parameter("vignetting", "Above 0 lightens the corners, by up to two stops"),
           amount_parameter("red-fringe", "Above 0 draws red in towards the centre"),
           amount_parameter("blue-fringe", "Above 0 draws blue in towards the centre"),
           amount_parameter("vertical",
                            "Above 0 widens the top, as for a building seen from below"),
           amount_parameter("horizontal", "Above 0 heightens the left side"),
           {.name = "zoom",
            .help = "Enlarges the result. Unset, it is just enough to leave no corner empty",
            .range = {0.7, 4},
            .usual = {0.7, 1.5}}},
      .sees = Sees::light,
      .precision = Precision::photographic,
      .tolerance = rounded};
}

Lens Lens::of(const Step& step, const Shape& shape) {
  Lens lens =
      lens_for(step, step.toggle("profile") && step.lens ? *step.lens : LensProfile(), shape);
  if (lens.bends)
    lens.per_pixel /= step.has("zoom") ? step.real("zoom") : filling_zoom(lens, shape.size);
  return lens;
}

void Lens::lower(const Step& step, Lowering& stages) {
  const Lens lens = of(step, stages.node().shape);
  constexpr std::array<float, 4> even = {1, 0, 0, 0};
  if (!lens.bends && lens.corner_stops == 0 && lens.falloff == even) return;
  const auto add_to_key = [&](const auto& terms) {
    for (const float term : terms) stages.add_to_key(concat(term));
  };
  add_to_key(lens.distortion);
  add_to_key(lens.red);
  add_to_key(lens.blue);
  add_to_key(lens.falloff);
  stages.add(lens);
}

Rect Lens::needs(Rect region) const {
  if (!bends) return region;
  Rect all;
  over_grid(region, [&](float x, float y) {
    const Origin origin = origin_of(x, y);
    for (const Place place : {origin.red, origin.green, origin.blue})
      all = all.united({static_cast<int>(place.x), static_cast<int>(place.y), 1, 1});
  });
  // The cubic's reach, and what the map may bulge by between the grid's places.
  const int margin = 3 + std::max(region.width, region.height) / 128;
  return all.grown(margin, margin);
}

}  // namespace warplight
