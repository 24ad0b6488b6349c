#pragma once

#include "core/ops/definition.h"

namespace warplight {

struct Convolve {
  static Operation declare() {
    return {.name = "convolve",
            .group = Group::neighbourhood,
            .help = "Applies a kernel of your own",
            .meaning =
                "Correlation as OpenCV's filter2D, anchored at size/2: Σ kernel · v / divisor + "
                "offset. Integer samples clamp and never wrap; float keeps its sign.",
            .parameters = {{.name = "kernel",
                            .help = "The weights",
                            .kind = ParameterKind::grid,
                            .initial = "1",
                            .range = {-1e6, 1e6},
                            .columns = {1, 63},
                            .rows = {1, 63}},
                           {.name = "divisor",
                            .help = "Divides the sum; not 0",
                            .initial = "1",
                            .range = {-1e9, 1e9},
                            .usual = {1, 64}},
                           {.name = "offset",
                            .help = "Added after dividing",
                            .initial = "0",
                            .range = {-65535, 65535},
                            .usual = {-255, 255},
                            .unit = "levels"},
                           {.name = "flip",
                            .help = "Turns the kernel by 180°, which is true convolution",
                            .kind = ParameterKind::toggle,
                            .initial = "false"},
                           border_parameter("reflect101")},
            .starter = "kernel=\"0,-1,0; -1,5,-1; 0,-1,0\"",
            .tolerance = rounded};
  }
  static void lower(const Step& step, auto& stages) {
    const Grid& kernel = step.grid("kernel");
    const double divisor = step.number("divisor");
    if (std::abs(divisor) < 1e-9) {
      throw Error("the divisor is zero; it takes any other number, at least 1e-9 in size");
    }
    std::vector<float> weights;
    for (int column = 0; column < kernel.columns; ++column) {
      for (int row = 0; row < kernel.rows(); ++row) {
        weights.push_back(static_cast<float>(kernel.at(column, row) / divisor));
      }
    }
    if (step.toggle("flip")) std::reverse(weights.begin(), weights.end());
    const Constants constants = constants_of(std::move(weights));
    stages.add(Convolve{constants->data(),
                        {kernel.columns, kernel.rows()},
                        stages.format().from_levels(step.number("offset")),
                        step.choice<Border>("border")},
               Given{constants});
  }

  [[nodiscard]] Rect needs(Rect region) const {
    return region.grown(size.width / 2, size.height / 2);
  }
  [[nodiscard]] double cost() const { return 2. * static_cast<double>(size.area()); }

  template <class Source>
  [[nodiscard]] WL_HD Pixel at(const Source& source, int x, int y) const {
    Pixel sum{offset, offset, offset};
    for (int column = 0; column < size.width; ++column) {
      for (int row = 0; row < size.height; ++row) {
        sum = add_weighted(sum, weights[column * size.height + row],
                           source(x + column - size.width / 2, y + row - size.height / 2));
      }
    }
    sum.a = source(x, y).a;
    return sum;
  }

  const float* weights;  ///< Column by column.
  Size size;
  float offset;
  Border border;
};

}  // namespace warplight
