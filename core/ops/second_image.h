#pragma once

#include "core/definition.h"
#include "core/ops/crop.h"
#include "core/ops/depth.h"
#include "core/ops/resize.h"

namespace warplight {

/// What the operations on two images share: bringing the second to the first's size and depth.
struct SecondImage {
  enum class Fit { same_size, stretch, center };

  static Parameter image_parameter() {
    return {.name = "image", .help = "The second image", .kind = ParameterKind::image_file};
  }
  static Parameter fit_parameter() {
    return {.name = "fit",
            .help =
                "What to do with a second image of another size; center leaves the pixels "
                "that it does not cover as they are",
            .kind = ParameterKind::choice,
            .initial = "exact",
            .choices = {"exact", "stretch", "center"}};
  }

  /// Gives the next stage the step's second image, and returns the pixels that it covers.
  static Rect attach(const Step& step, auto& stages) {
    const File& file = step.file("image");
    const Shape second = file.content->image.shape();
    const Size size = stages.size();
    const auto fit = step.choice<Fit>("fit");
    if (second.size != size && fit == Fit::same_size) {
      throw Error(concat(file.path, " is ", to_text(second.size), " and the image is ",
                         to_text(size), "; make them equal, or give fit=stretch or fit=center"));
    }
    Rect covered = Rect::of(size);
    if (fit == Fit::center) {
      covered = {(size.width - second.size.width) / 2, (size.height - second.size.height) / 2,
                 second.size.width, second.size.height};
    }
    if (second.format.colour) stages.need_colour();
    stages.with_operand(file, [&](auto& preparation) {
      ChangeDepth::convert(stages.format().depth, preparation);
      if (fit == Fit::stretch) Resize::to(size, ResizeFilter::automatic, preparation, true);
      if (fit == Fit::center) {
        Crop::to({-covered.x, -covered.y, size.width, size.height}, preparation);
      }
    });
    return covered;
  }
};

}  // namespace warplight
