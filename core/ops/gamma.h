#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Gamma {
  static Operation declare() {
    return {.name = "gamma",
            .group = Group::tone,
            .help = "Lightens or darkens the midtones, keeping black and white",
            .meaning = "255 · (v/255)^(1/value). A negative float sample keeps its sign.",
            .parameters = {{.name = "value",
                            .help = "Above 1 lightens",
                            .initial = "1",
                            .range = {0.05, 20},
                            .usual = {0.2, 3}}},
            .sees = Sees::srgb,
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.number("value") == 1) return;
    const Gamma gamma{1 / step.real("value"), stages.format().full()};
    if (stages.is_converted()) return stages.add(Portable<Gamma>{gamma});
    stages.add(gamma);
  }

  static constexpr int cost = 8;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return with_power(value, [](float base, float to) { return signed_power(base, to); });
  }
  template <class Power>
  [[nodiscard]] WL_HD float with_power(float value, Power power) const {
    return full * power(value * (1 / full), exponent);
  }

  float exponent;
  float full;
};

}  // namespace warplight
