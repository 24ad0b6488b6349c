#pragma once

#include "core/image/colour_space.h"
#include "core/ops/crop.h"
#include "core/ops/definition.h"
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

  /// Arithmetic takes a file's numbers. Only beside an image that was itself recoded on reading, as
  /// an EXR is, does it take them recoded alike, so that a file less itself is black.
  static Rect attach_numbers(const Step& step, auto& stages) {
    File file = step.file("image");
    if (file.content->as_stored && !ColourSpace::of(stages.format().space).recoded)
      file.content = file.content->as_stored;
    return attach(file, step, stages,
                  [](Depth depth, auto& preparation) { ChangeDepth::convert(depth, preparation); });
  }

  /// A picture is brought into the first image's colours.
  static Rect attach_picture(const Step& step, auto& stages) {
    stages.leave_table(stages.format().depth);
    return attach(step.file("image"), step, stages, [&](Depth depth, auto& preparation) {
      preparation.convert(stages.format().space, depth);
    });
  }

 private:
  /// Gives the next stage a second image, and returns the pixels that it covers.
  static Rect attach(const File& file, const Step& step, auto& stages, auto convert) {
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
      const Depth depth = stages.format().depth;
      const bool is_float = second.format.depth == Depth::f32;
      convert(is_float ? Depth::f32 : depth, preparation);
      // Floats take the first image's units and stay floats, so that none is clamped or rounded.
      if (is_float && depth != Depth::f32)
        preparation.add(ChangeDepth{full_scale(depth), 1, Depth::f32});
      if (fit == Fit::stretch) Resize::stretch(size, preparation);
      if (fit == Fit::center) {
        Crop::to({-covered.x, -covered.y, size.width, size.height}, preparation);
      }
    });
    return covered;
  }
};

}  // namespace warplight
