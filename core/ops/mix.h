#pragma once

#include "core/image/colour_space.h"
#include "core/ops/depth.h"

namespace warplight {

/// before + (after − before) · weight, on alpha too. It works on `after`, and `before` is its
/// second image. The weight is the step's `mix`, times its mask if it is `Masked`.
template <bool Masked>
struct Mix {
  static constexpr int cost = 16;
  static constexpr bool reads_second_image = true;
  static constexpr bool reads_mask = Masked;

  [[nodiscard]] WL_HD float weight(float mask) const {
    return Masked ? clamp_to(mask, 0, mask_full) * strength : strength;
  }

  WL_HD Pixel operator()(Pixel pixel, const Site& site) const {
    const float share = weight(site.mask);
    const auto mixed = [&](float after, float before) {
      // Beside the bias the sum has no fraction, so it is rounded only once.
      const float bias = on_integers ? rounding_bias : 0;
      const float between = fmaf(after - before, share, before + bias) - bias;
      // A sample that is not finite must not show where its weight is 0.
      const float unless_none = share < 1 ? between : after;
      return share > 0 ? unless_none : before;
    };
    Pixel result = pixel.map(site.other, mixed);
    result.a = mixed(pixel.a, site.other.a);
    return result;
  }

  float strength;  ///< With a mask, for each unit of it.
  float mask_full;
  bool on_integers;
};

/// The gray of the picture that a step's parameter names. It must have the size of the image.
inline Node gray_of(const Step& step, std::string_view parameter, auto& stages) {
  auto mask = stages.second_image(stages.image(step, parameter, true));
  if (mask.size() != stages.size()) {
    throw Error(
        concat("the mask ", step.text(parameter), " is ", to_text(mask.size()),
               " and the image is ", to_text(stages.size()),
               step.text(parameter).starts_with('@')
                   ? "; make the mask after the step that changes the size"
                   : "; mask-refine image=PATH fit=stretch radius=0 as=NAME makes one that fits"));
  }
  mask.need_gray();
  return mask.node();
}

inline bool is_mixed(const Step& step) {
  return step.has("mask") || (step.has("mix") && step.number("mix") != 1);
}

/// Follows a step's own stages with what its `mask` and `mix` ask for.
inline void mix_with(const Node& input, const Step& step, auto& stages) {
  const float mix = step.has("mix") ? step.real("mix") : 1;
  if (stages.size() != input.shape.size) {
    throw Error(concat("it changes the size from ", to_text(input.shape.size), " to ",
                       to_text(stages.size()), ", so it cannot take ",
                       step.has("mask") ? "a mask" : "a mix"));
  }
  const Format after = stages.format();
  auto before = stages.branch(input, "before");
  const ColourSpace& space = ColourSpace::of(input.shape.format.space);
  if (space.table && after.space == space.with_srgb_curve && step.operation().sees != Sees::data)
    before.leave_table(after.depth);
  before.convert(after.depth);
  // What the mask leaves alone keeps its colours, even where the step's own result is data.
  Format output = before.format();
  output.colour |= after.colour;
  output.alpha |= after.alpha;
  const bool on_integers = output.depth != Depth::f32;
  auto mixed = stages.branch(stages.node(), concat("mix ", mix));
  if (step.has("mask")) {
    const Node mask = gray_of(step, "mask", stages);
    const float full = mask.shape.format.full();
    mixed.add(Mix<true>{mix / full, full, on_integers}, output,
              Given{.images = {before.node(), mask}});
  } else {
    mixed.add(Mix<false>{mix, 1, on_integers}, output, Given{.images = {before.node()}});
  }
  stages.go_on_from(mixed.node());
}

}  // namespace warplight
