#pragma once

#include "core/ops/definition.h"

// CIE Lab under D65, with OpenCV's constants, to and from sRGB's linear light in float.
namespace warplight {

/// How L, a and b are stored in float: as they are, or for integer samples as shares of full scale.
struct LabUnits {
  static LabUnits of(Depth depth) {
    return depth == Depth::f32 ? LabUnits{1, 1, 0} : LabUnits{1 / 100.F, 1 / 255.F, 128 / 255.F};
  }

  static constexpr float knee = 0.008856F;
  static constexpr float slope = 7.787F;
  static constexpr float foot = 16.F / 116;
  static constexpr float white_x = 0.950456F;
  static constexpr float white_z = 1.088754F;

  float per_lightness;
  float per_chroma;
  float neutral;
};

WL_HD float weighted_colours(Pixel pixel, float r, float g, float b) {
  return fmaf(pixel.b, b, fmaf(pixel.g, g, pixel.r * r));
}

struct LightToLab : LabUnits {
  static constexpr int cost = 50;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel light, const Site& /*site*/) const {
    const auto curved = [](float value) {
#ifdef __CUDA_ARCH__
      const float root = signed_power(value, 1.F / 3);
#else
      const float root = portable_power(value, 1.F / 3);
#endif
      return value > knee ? root : fmaf(slope, value, foot);
    };
    light = light.map([](float value) { return clamp_to(value, 0, 1); });
    const float x = curved(
        weighted_colours(light, 0.412453F / white_x, 0.357580F / white_x, 0.180423F / white_x));
    const float y = curved(weighted_colours(light, 0.212671F, 0.715160F, 0.072169F));
    const float z = curved(
        weighted_colours(light, 0.019334F / white_z, 0.119193F / white_z, 0.950227F / white_z));
    return {116 * (y - foot) * per_lightness, fmaf(500 * (x - y), per_chroma, neutral),
            fmaf(200 * (y - z), per_chroma, neutral), light.a};
  }
};

struct LabToLight {
  explicit LabToLight(LabUnits units = {1, 1, 0})
      : lightness(1 / (116 * units.per_lightness)),
        a(1 / (500 * units.per_chroma)),
        b(1 / (200 * units.per_chroma)),
        neutral(units.neutral) {}

  static constexpr int cost = 36;
  static constexpr bool not_for_bytes = true;
  WL_HD Pixel operator()(Pixel lab, const Site& /*site*/) const {
    const auto straight = [](float value) {
      constexpr float knee = LabUnits::slope * LabUnits::knee + LabUnits::foot;
      return value > knee ? value * value * value
                          : (value - LabUnits::foot) * (1 / LabUnits::slope);
    };
    const float y = fmaf(lab.r, lightness, LabUnits::foot);
    const Pixel xyz{straight(fmaf(lab.g - neutral, a, y)) * LabUnits::white_x, straight(y),
                    straight(fmaf(neutral - lab.b, b, y)) * LabUnits::white_z};
    return Pixel{weighted_colours(xyz, 3.240479F, -1.53715F, -0.498535F),
                 weighted_colours(xyz, -0.969256F, 1.875991F, 0.041556F),
                 weighted_colours(xyz, 0.055648F, -0.204043F, 1.057311F), lab.a}
        .map([](float value) { return clamp_to(value, 0, 1); });
  }

  float lightness;
  float a;
  float b;
  float neutral;
};

}  // namespace warplight
