#pragma once

#include "core/image/colour_space.h"
#include "core/ops/definition.h"
#include "core/ops/depth.h"
#include "core/ops/reframe.h"
#include "core/ops/resize.h"

namespace warplight {

/// What the operations on two images share: bringing the second to the first's size and depth.
struct SecondImage {
  enum class Fit { same_size, stretch, center };

  static Parameter image_parameter() {
    return {.name = "image", .help = "The second image", .kind = ParameterKind::image};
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
  /// `margin` lies round one that is centred.
  static SecondImage numbers(const Step& step, auto& stages, float margin) {
    const bool as_stored = !ColourSpace::of(stages.format().space).recoded;
    return fitted(stages.image(step, "image", as_stored), step, stages, margin,
                  [&](Depth depth, auto& second) {
                    second.convert(depth);
                    // Its alpha plays no part, so it must not weigh the numbers as they are
                    // stretched.
                    if (step.choice<Fit>("fit") == Fit::stretch) second.drop_alpha();
                  });
  }

  /// A picture is brought into the first image's colours.
  static SecondImage picture(const Step& step, auto& stages) {
    stages.leave_table(stages.format().depth);
    const Node image = stages.image(step, "image", false);
    return fitted(stages.format().depth == Depth::f32 ? stages.unrounded(image) : image, step,
                  stages, 0, [&](Depth depth, auto& second) {
                    second.add_film();
                    second.convert(stages.format().space, depth);
                  });
  }

  /// Brings `second`, which is the step's `image`, to a size as its `fit` says. Returns the pixels
  /// that it covers.
  static Rect fit_to(Size size, const Step& step, auto& second, float margin = 0) {
    const Size own = second.size();
    const auto fit = step.choice<Fit>("fit");
    if (own != size && fit == Fit::same_size) {
      throw Error(concat(step.text("image"), " is ", to_text(own), " and the image is ",
                         to_text(size), "; make them equal, or give fit=stretch or fit=center"));
    }
    if (fit == Fit::stretch) Resize::stretch(size, second);
    if (fit != Fit::center) return Rect::of(size);
    const Rect covered{(size.width - own.width) / 2, (size.height - own.height) / 2, own.width,
                       own.height};
    second.add_to_key(concat("centred in ", margin));
    Reframe::to({-covered.x, -covered.y, size.width, size.height}, second,
                {Border::zero, Pixel{}.with_gray(margin)});
    return covered;
  }

  static SecondImage fitted(const Node& image, const Step& step, auto& stages, float margin,
                            auto convert) {
    if (image.shape.format.colour) stages.need_colour();
    const Depth depth = stages.format().depth;
    auto second = stages.second_image(image);
    const bool is_float = image.shape.format.depth == Depth::f32;
    convert(is_float ? Depth::f32 : depth, second);
    // Floats take the first image's units and stay floats, so that none is clamped or rounded.
    if (is_float && depth != Depth::f32) second.add(ChangeDepth{full_scale(depth), Depth::f32});
    const Rect covered = fit_to(stages.size(), step, second, margin);
    return {second.node(), covered};
  }

  Node node;
  Rect covered;  ///< The first image's pixels that it has any for.
};

}  // namespace warplight
