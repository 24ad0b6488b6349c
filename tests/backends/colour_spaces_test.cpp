#include "engine/colour/conversion.h"
#include "support/backend_test.h"
#include "support/icc_profile.h"

namespace warplight {
namespace {

constexpr Format rgb16{Depth::u16};

class ColourSpaces : public BackendTest {
 protected:
  /// Colours that no step below takes out of sRGB, where each space would clip them differently.
  Image muted() {
    return reference_.run("levels out-black=90 out-white=160",
                          noise_image({{61, 17}, rgb16}, random_));
  }
  static Image in_srgb(const Image& image) {
    return converted(image, nullptr, image.shape().format.depth);
  }
};

TEST_P(ColourSpaces, StepsAboutLightAndColourLookTheSameHoweverThePictureIsStored) {
  const Image picture = muted();
  for (const char* chain :
       {"exposure stops=0.7", "white-balance temperature=30 tint=-10", "saturation amount=1.3",
        "vibrance amount=30", "hue degrees=40", "brightness-contrast brightness=10 contrast=1.2",
        "gamma value=1.4", "levels black=20 white=230",
        "shadows-highlights shadows=40 highlights=-30", "vignette amount=0.5",
        "posterize levels=2"}) {
    const Image wanted = reference_.run(chain, picture);
    for (const Stored stored : all_stored) {
      const Image result = backend_->run(chain, by_little_cms(picture, Stored::srgb, stored));
      EXPECT_TRUE(within({.deep = 0.25 / 255}, in_srgb(result), wanted))
          << chain << " in space " << static_cast<int>(stored);
    }
  }
}

TEST_P(ColourSpaces, ConversionsAreThoseOfLittleCms) {
  const Image picture = noise_image({{61, 17}, rgba8}, random_);
  for (const Stored stored : all_stored) {
    const Plan plan =
        converted(plan_chain({}, tagged(picture, stored).shape()), nullptr, Depth::u8);
    EXPECT_TRUE(within(rounded, tagged(backend_->run(plan, tagged(picture, stored)), Stored::srgb),
                       by_little_cms(picture, stored, Stored::srgb)));
  }
}

TEST_P(ColourSpaces, AnSrgbProfileChangesNoNumber) {
  const Image picture = noise_image({{61, 17}, rgb8}, random_);
  const char* chain =
      "exposure stops=0.4 | white-balance temperature=20 | saturation amount=1.4 | gamma value=1.2";
  EXPECT_EQ(result(chain, tagged(picture, Stored::srgb)), result(chain, picture));
}

TEST_P(ColourSpaces, OneStopDoublesALinearImage) {
  EXPECT_EQ(result("exposure stops=1", tagged(image_of({{1, 1}, gray8}, {55}), Stored::linear)),
            std::vector{110.F});
}

TEST_P(ColourSpaces, BlendConvertsItsSecondImageAndArithmeticDoesNot) {
  const Image second = tagged(image_of({{4, 4}, rgb8}, {55}), Stored::linear);
  const Image black = image_of({{4, 4}, rgb8}, {0});
  EXPECT_EQ(samples_of(backend_->run(with_file("blend image=a opacity=1", second), black))[0], 128);
  EXPECT_EQ(samples_of(backend_->run(with_file("add image=a", second), black))[0], 55);
}

TEST_P(ColourSpaces, StepsDefinedByOpenCvSeeTheStoredSamples) {
  const Image picture = noise_image({{61, 17}, rgb8}, random_);
  for (const char* chain : {"gray", "blur", "threshold", "canny", "sobel", "median",
                            "resize scale=0.5", "equalize", "invert"}) {
    EXPECT_EQ(result(chain, tagged(picture, Stored::adobe_rgb)), result(chain, picture)) << chain;
  }
}

TEST_P(ColourSpaces, BlendComposites) {
  const auto blended = [&](const std::vector<float>& under, const std::vector<float>& over) {
    return samples_of(
        backend_->run(with_file("blend image=a opacity=1", image_of({{1, 1}, rgba8}, over)),
                      image_of({{1, 1}, rgba8}, under)));
  };
  using Samples = std::vector<float>;
  EXPECT_EQ(blended({0, 0, 0, 0}, {255, 0, 0, 255}), (Samples{255, 0, 0, 255}));
  EXPECT_EQ(blended({0, 255, 0, 0}, {255, 0, 0, 51}), (Samples{255, 0, 0, 51}));
  // An alpha of 0.2 + 0.8 × 0.2, of which five ninths are red.
  EXPECT_EQ(blended({0, 0, 255, 51}, {255, 0, 0, 51}), (Samples{142, 0, 113, 92}));
}

TEST_P(ColourSpaces, AFloatSecondImageIsNotClamped) {
  const auto with = [&](const char* chain, float operand) {
    return samples_of(
        backend_->run(with_file(chain, image_of({{1, 1}, {Depth::f32, false}}, {operand})),
                      image_of({{1, 1}, gray8}, {100})))[0];
  };
  EXPECT_EQ(with("multiply image=a", 1.5F), 150);
  EXPECT_EQ(with("add image=a", -0.2F), 49);
  EXPECT_EQ(with("blend image=a opacity=0.5", 0.8F), 152);
  EXPECT_EQ(with("blend image=a opacity=1 mode=multiply", 1.5F), 150);
}

TEST_P(ColourSpaces, ADifferenceIsData) {
  const Image linear = tagged(image_of({{4, 4}, gray8}, {50}), Stored::linear);
  EXPECT_EQ(samples_of(in_srgb(backend_->run("difference value=45", linear)))[0], 5);
}

ON_ALL_BACKENDS(ColourSpaces);

}  // namespace
}  // namespace warplight
