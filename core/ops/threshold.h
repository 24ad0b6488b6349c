#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Threshold {
  static Operation declare() {
    return {.name = "threshold",
            .group = Group::tone,
            .help = "Makes every sample black or white",
            .meaning = "Full scale where v > level, else 0; each channel on its own.",
            .parameters = {{.name = "level",
                            .help = "The lightest value that becomes black",
                            .initial = "128",
                            .range = {0, 255},
                            .unit = "levels"},
                           {.name = "invert",
                            .help = "Swaps black and white",
                            .kind = ParameterKind::toggle,
                            .initial = "false"}},
            .sees = Sees::data};
  }
  static void lower(const Step& step, auto& stages) {
    const Format format = stages.format();
    const float above = step.toggle("invert") ? 0 : format.full();
    stages.add(Threshold{format.from_levels(step.number("level")), above, format.full() - above});
  }

  static constexpr int cost = 1;
  WL_HD float operator()(float value, const Site& /*site*/) const {
    return value > level ? above : otherwise;
  }

  float level;
  float above;
  float otherwise;
};

}  // namespace warplight
