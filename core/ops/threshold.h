#pragma once

#include "core/ops/definition.h"

namespace warplight {

/// What becomes of the samples on each side of a level.
struct ThresholdType {
  /// In OpenCV's order.
  enum class Kind : std::uint8_t { binary, binary_inv, trunc, tozero, tozero_inv };

  static std::vector<Parameter> after(std::vector<Parameter> parameters) {
    parameters.insert(
        parameters.end(),
        {{.name = "invert",
          .help = "Swaps black and white, as the types that end in -inv do",
          .kind = ParameterKind::toggle,
          .initial = "false"},
         {.name = "type",
          .help =
              "OpenCV's: trunc lowers what is above the level to it, and tozero keeps only that",
          .kind = ParameterKind::choice,
          .initial = "binary",
          .choices = {"binary", "binary-inv", "trunc", "tozero", "tozero-inv"}},
         {.name = "max",
          .help = "The white of the binary types",
          .initial = "255",
          .range = {0, 255},
          .unit = "levels"}});
    return parameters;
  }
  static ThresholdType of(const Step& step, Format format) {
    using enum Kind;
    constexpr std::array opposites = {binary_inv, binary, trunc, tozero_inv, tozero};
    const auto kind = step.choice<Kind>("type");
    if (step.toggle("invert") && kind == trunc) throw Error("type=trunc cannot be inverted");
    return {step.toggle("invert") ? opposites.at(static_cast<std::size_t>(kind)) : kind,
            format.from_levels(step.number("max"))};
  }

  [[nodiscard]] WL_HD float result(float value, float level, bool is_above) const {
    if (kind == Kind::trunc) return is_above ? level : value;
    const bool is_kept = is_above == (kind == Kind::binary || kind == Kind::tozero);
    const float kept = kind <= Kind::binary_inv ? white : value;
    return is_kept ? kept : 0;
  }

  Kind kind = Kind::binary;
  float white = 0;
};

struct Threshold {
  static Operation declare() {
    return {
        .name = "threshold",
        .group = Group::tone,
        .help = "Makes every sample black or white",
        .meaning =
            "OpenCV's threshold, on each channel by itself. The binary type gives white where v "
            "> level, and else 0.",
        .parameters = ThresholdType::after({{.name = "level",
                                             .help = "The lightest value that becomes black",
                                             .initial = "128",
                                             .range = {-1e9, 1e9},
                                             .usual = {0, 255},
                                             .unit = "levels"}}),
        .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    const float level = format.from_levels(step.number("level"));
    stages.add(Threshold{format.depth == Depth::f32 ? level : std::floor(level),
                         ThresholdType::of(step, format)});
  }

  static constexpr int cost = 1;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return type.result(value, level, value > level);
  }

  float level;
  ThresholdType type;
};

}  // namespace warplight
