#pragma once

#include <vector>

#include "core/image/sample_order.h"
#include "core/ops/definition.h"

namespace warplight {

struct Median {
  static Operation declare() {
    return {.name = "median",
            .group = Group::neighbourhood,
            .help = "Removes specks and keeps edges",
            .meaning = "The middle value of size × size samples, in each channel.",
            .parameters = {{.name = "size",
                            .help = "The square's side",
                            .kind = ParameterKind::odd_integer,
                            .initial = "3",
                            .range = {1, 63},
                            .usual = {1, 15},
                            .unit = in_pixels},
                           border_parameter("replicate")}};
  }
  static void lower(const Step& step, auto& stages) {
    if (step.integer("size") == 1) return;
    stages.add(Median{step.integer("size"), step.choice<Border>("border"), stages.format().depth});
  }

  [[nodiscard]] Rect needs(Rect region) const { return region.grown(size / 2, size / 2); }
  [[nodiscard]] double cost() const {
    // Small windows take a network, 8-bit ones a histogram, and the rest a pass for each bit.
    if (size <= 9) return 10. * size * size;
    return depth == Depth::u8 ? 60. * size : 32. * sample_bytes(depth) * size * size;
  }

  void define(const Rows& input, const Rows& output) const {
    const BorderedRows source{input, border};
    std::vector<std::uint32_t> keys;
    for_each_pixel(output.window, [&](int x, int y) {
      const auto middle = [&](int channel) {
        keys.clear();
        for_each_pixel(needs({x, y, 1, 1}), [&](int u, int v) {
          keys.push_back(key_of(source(u, v).channel(channel), depth));
        });
        std::nth_element(keys.begin(), keys.begin() + size * size / 2, keys.end());
        return sample_of_key(keys[keys.size() / 2], depth);
      };
      Pixel result = source(x, y).with_gray(middle(0));
      if (input.shape.format.colour) result = {result.r, middle(1), middle(2), result.a};
      store_pixel(output, x, y, result);
    });
  }

  int size;
  Border border;
  Depth depth;
};

}  // namespace warplight
