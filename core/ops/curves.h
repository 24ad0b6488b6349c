#pragma once

#include "core/ops/definition.h"
#include "core/ops/monotone_curve.h"

namespace warplight {

struct Curves {
  static Operation declare() {
    return {.name = "curves",
            .group = Group::tone,
            .help = "Reshapes the tones along a curve",
            .meaning =
                "A monotone cubic (PCHIP, with the chord's slope at each end) through the points, "
                "and flat outside them. A curve that ends in 255,255 leaves what is above white as "
                "it is, and one that starts at 0,0 what is below black.",
            .parameters = {{.name = "points",
                            .help = "Pairs of input and output, by rising input",
                            .kind = ParameterKind::curve,
                            .initial = "0,0; 255,255",
                            .range = {0, 255},
                            .unit = "levels",
                            .columns = {2, 2},
                            .rows = {2, 256}},
                           {.name = "channel",
                            .help = "The colour that the curve acts on",
                            .kind = ParameterKind::choice,
                            .initial = "all",
                            .choices = {"all", "red", "green", "blue"}}},
            .sees = Sees::srgb,
            .precision = Precision::photographic,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Grid& points = step.grid("points");
    if (points.cells == std::vector<double>{0, 0, 255, 255}) return;
    const int channel = step.choice<int>("channel") - 1;
    if (channel >= 0) stages.need_colour();
    const int last = points.rows() - 1;
    const auto keeps = [&](int point, double level) {
      return points.at(0, point) == level && points.at(1, point) == level;
    };
    stages.add(Curves{points.rows(), channel, keeps(0, 0) ? 0 : -INFINITY,
                      keeps(last, 255) ? 1 : INFINITY},
               Given{constants_of(curve_pieces(points, stages.format().full() / 255.))});
  }

  static constexpr int cost = 40;
  WL_HD float operator()(float value, const Site& site) const { return at<0>(value, site); }
  template <int MostPoints>
  [[nodiscard]] WL_HD float at(float value, const Site& site) const {
    const float curved = curve_at<MostPoints>(site.constants, count, value);
    const bool passes =
        value < passes_below || value > passes_above || (channel >= 0 && channel != site.channel);
    return passes ? value : curved;
  }

  int count;
  int channel;  ///< Negative for all.
  /// Highlights, and colours outside sRGB, lie above 1 or below 0. An end that stays put lets them
  /// through.
  float passes_below;
  float passes_above;
};

/// The same as `Curves`, for one with few points.
template <int MostPoints>
struct ShortCurve {
  WL_HD float operator()(float value, const Site& site) const {
    return curves.at<MostPoints>(value, site);
  }

  Curves curves;
};

}  // namespace warplight
