#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct ChangeDepth {
  static Operation declare() {
    return {.name = "depth",
            .group = Group::tone,
            .help = "Changes the sample type; float keeps what integers would clip",
            .meaning =
                "Scales every sample, alpha too, to the new full scale: 255, 65535 or 1.0. That is "
                "the chain's depth from here on. Even where it stays the same, what photographic "
                "steps have left is clipped and rounded to it.",
            .parameters = {{.name = "to",
                            .help = "The new sample type",
                            .kind = ParameterKind::choice,
                            .initial = "8",
                            .choices = {"8", "16", "float", "source"}}},
            .starter = "to=float"};
  }
  static void lower(const Step& step, auto& stages) {
    const Depth to = step.text("to") == "source" ? stages.source_depth() : step.choice<Depth>("to");
    if (stages.format().depth != to)
      stages.add(between(stages.format().depth, to), stages.format().at_depth(to));
  }

  static WL_HD ChangeDepth between(Depth from, Depth to) {
    const bool widens = full_scale(to) > full_scale(from);
    const float divisor = widens ? 1 : full_scale(from) / full_scale(to);
    return {widens ? full_scale(to) / full_scale(from) : 1 / divisor, to, divisor};
  }

  static constexpr int cost = 3;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    // Mending the product by its remainder gives the true quotient of a whole number. So level n of
    // 8 bits is the very float that `from_levels(n)` gives.
    const float product = value * factor;
    const float quotient = fmaf(fmaf(-product, divisor, value), factor, product);
    return divisor == 1 ? product : quotient;
  }
  [[nodiscard]] WL_HD float alpha(float value) const {
    const float scaled = (*this)(value, {});
    const float whole =
        round_sample(scaled, to == Depth::u8 ? full_scale(Depth::u8) : full_scale(Depth::u16));
    return to == Depth::f32 ? scaled : whole;
  }

  float factor;
  Depth to;
  float divisor = 1;  ///< Where the factor is the reciprocal of one.
};

}  // namespace warplight
