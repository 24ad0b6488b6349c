#pragma once

#include "core/ops/guided.h"
#include "core/ops/masks/mask.h"

namespace warplight {

struct RefineMask {
  static Operation declare() {
    Parameter image = SecondImage::image_parameter();
    image.help = "The mask to refine";
    Parameter fit = SecondImage::fit_parameter();
    fit.help = "What to do with a mask of another size";
    return {
        .name = "mask-refine",
        .group = Group::mask,
        .help = "Makes a mask follow the picture's edges",
        .meaning =
            "The guided filter of He and Sun, with the picture's gray as the guide and edge² as "
            "its epsilon. Its fits are made on a copy that is reduced until the radius is 4 "
            "pixels.",
        .parameters = mask_parameters({image,
                                       {.name = "radius",
                                        .help = "How far the mask's edge may move",
                                        .initial = "0.02",
                                        .range = {0, 0.5},
                                        .usual = {0, 0.1},
                                        .unit = of_longer_side},
                                       {.name = "edge",
                                        .help = "The least contrast that counts as an edge",
                                        .initial = "8",
                                        .range = {2, 255},
                                        .usual = {2, 50},
                                        .unit = "levels"},
                                       fit}),
        // A variance is the small difference of two means, and the fit divides by it.
        .tolerance = {.levels = 1, .deep = 2e-3}};
  }
  static void lower(const Step& step, auto& stages) {
    const Depth depth = stages.format().depth;
    const Size size = stages.size();
    const Node mask = rough(step, stages);
    const double radius = step.number("radius") * std::max(size.width, size.height);
    if (radius < 0.5) {
      stages.go_on_from(mask);
    } else {
      stages.need_gray();
      AsMask::convert(Depth::f32, stages);
      const GuidedWindows windows(size, radius);
      const Node fits =
          windows.fits(stages.node(), mask, {std::pow(step.real("edge") / 255, 2.F)}, stages);
      stages.add(GuidedResult{{windows.reduced, size}}, Given{.images = {fits}});
    }
    AsMask::convert(depth, stages);
  }

  /// The mask that it is given, as floats of the picture's size.
  static Node rough(const Step& step, auto& stages) {
    if (!step.has("image")) throw Error("it has no mask to refine; give image=@NAME or image=PATH");
    auto mask = stages.second_image(stages.image(step, "image", true));
    mask.need_gray();
    AsMask::convert(Depth::f32, mask);
    SecondImage::fit_to(stages.size(), step, mask);
    return mask.node();
  }
};

}  // namespace warplight
