#include "core/image/sensor.h"
#include "core/ops/raw/film_curve.h"
#include "engine/colour/conversion.h"
#include "engine/files/presets.h"
#include "raw/raw_test.h"
#include "support/regions.h"

namespace warplight {
namespace {

std::vector<std::string> layouts() {
  return {"RGGB", "BGGR", "GRBG", "GBRG", std::string(x_trans), "rgb", "gray"};
}
constexpr Size small{47, 35};
constexpr Pixel middle_gray{0.1F, 0.1F, 0.1F};

class Developing : public BackendTest {
 protected:
  Image run(std::string_view chain, const Image& raw) { return run_on(*backend_, chain, raw); }
  Pixel middle_of(std::string_view chain, const Image& raw) {
    return colour_at(run(chain, raw), small.width / 2, small.height / 2);
  }
  /// Noise, with parts that are clipped and parts that are below black.
  Image noisy_raw(const std::string& pattern, Size size) {
    const MadeRaw made{.pattern = pattern, .from_srgb = real_colours};
    return opened(made.file(size, [&](int x, int y) {
      const auto noise = [&] { return static_cast<float>(random_() % 1000) / 1000; };
      const float level = std::array{0.01F, 0.4F, 3.F}.at((x / 23 + y / 17) % 3);
      return Pixel{level * noise() - 0.003F, level * noise(),
                   random_() % 300 == 0 ? 9 : level * noise()};
    }));
  }
};

TEST_P(Developing, AFlatColourComesOutAsItWentInAtEveryPixel) {
  const Pixel light{0.4F, 0.2F, 0.07F};
  for (const std::string& pattern : layouts()) {
    const MadeRaw made{.pattern = pattern,
                       .from_srgb = pattern == "gray" ? Matrix3{} : real_colours};
    const Image raw = opened(made.file(small, flat(light)));
    for (const char* chain : {"develop linear=true", "develop linear=true demosaic=fast"}) {
      const Image result = run(chain, raw);
      ASSERT_EQ(result.shape().size, small);
      ASSERT_EQ(result.shape().format.depth, Depth::u16);
      for_each_pixel(Rect::of(small), [&](int x, int y) {
        ASSERT_TRUE(is_near(colour_at(result, x, y),
                            pattern == "gray" ? light.with_gray(light.g) : light, 0.005F))
            << pattern << ", " << chain << " at " << x << "," << y;
      });
    }
  }
}

TEST_P(Developing, ItIsWithinItsToleranceOfReferenceWholeAndInRegions) {
  for (const std::string& pattern : layouts()) {
    for (const Size size : {Size{23, 22}, Size{307, 149}}) {
      const Image raw = noisy_raw(pattern, size);
      for (const char* text : {"develop", "develop demosaic=fast kelvin=3000 tint=20",
                               "develop highlights=clip hot-pixels=false linear=true"}) {
        const Chain chain = fitted_to(parse_chain(text), raw);
        const Plan plan = converted(plan_chain(chain, raw.shape()), nullptr, Depth::f32);
        EXPECT_TRUE(
            within(tolerance_of(chain[0]), backend_->run(plan, raw), reference_.run(plan, raw)))
            << pattern << ", " << text;
        const auto regions = [&](Rect all) { return random_regions(all, random_); };
        const Image whole = backend_->run(chain, raw);
        EXPECT_TRUE(identical(backend_->run_in(regions, chain, raw), whole))
            << pattern << ", " << text;
        EXPECT_TRUE(
            identical(backend_->run(plan_chain(chain, raw.shape(), Fusion::off), raw), whole))
            << pattern << ", " << text;
      }
    }
  }
}

TEST_P(Developing, EveryPresetRunsOnThePictureAndFusesToTheSameBits) {
  const Image raw = noisy_raw("GRBG", {101, 67});
  for (const Preset& preset : presets()) {
    const Chain chain = fitted_to(preset_named(preset.name), raw);
    EXPECT_EQ(chain.front().operation().name, "develop");
    EXPECT_TRUE(identical(backend_->run(chain, raw), backend_->run(chain, raw, Fusion::off)))
        << preset.name;
  }
  EXPECT_TRUE(is_near(mean_of(run("difference image=@source", raw)), {}, 0));
  EXPECT_TRUE(identical(run("invert | flip from=@source", raw), run("flip", raw)));
}

TEST_P(Developing, BlownHighlightsAreNeverMagenta) {
  for (const std::string& pattern :
       {std::string("GBRG"), std::string(x_trans), std::string("rgb")}) {
    const MadeRaw made{.pattern = pattern, .from_srgb = real_colours};
    // Green clips at 1, blue at 1.6 and red at 2.
    const Image ramp = opened(made.file({300, 24}, [](int x, int /*y*/) {
      return Pixel{}.with_gray(static_cast<float>(x) / 100);
    }));
    const Image pulled = run("develop linear=true | exposure stops=-2", ramp);
    for (int x = 10; x < 290; ++x) {
      const float expected = std::min(static_cast<float>(x) / 100, 2.F) / 4;
      ASSERT_TRUE(is_near(colour_at(pulled, x, 12), Pixel{}.with_gray(expected), 0.03F))
          << pattern << " at " << x;
    }
    EXPECT_TRUE(is_near(colour_at(run("", ramp), 280, 12), {1, 1, 1}, 0));
    EXPECT_TRUE(is_near(
        colour_at(run("develop linear=true highlights=clip | exposure stops=-2", ramp), 280, 12),
        {0.25F, 0.25F, 0.25F}, 0.005F));
  }
}

TEST_P(Developing, AHotPixelGoesAndAStarStays) {
  for (const std::string& pattern :
       {std::string("RGGB"), std::string(x_trans), std::string("gray")}) {
    const MadeRaw made{.pattern = pattern};
    const Image values = made.values(small, flat(middle_gray));
    for (const int x : {10, 21, 32}) store_pixel(values.rows(), x, 17, {16383});
    const Image hot = opened(made.file_of(values));
    const Image mended = run("develop linear=true", hot);
    for_each_pixel(Rect::of(small), [&](int x, int y) {
      ASSERT_TRUE(is_near(colour_at(mended, x, y), middle_gray, 0.005F)) << pattern;
    });
    EXPECT_GT(largest_colour(colour_at(run("develop linear=true hot-pixels=false", hot), 21, 17)),
              0.9);

    const Image star = opened(made.file(small, [](int x, int y) {
      return Pixel{}.with_gray(
          0.7F * std::exp(-static_cast<float>((x - 23) * (x - 23) + (y - 17) * (y - 17)) / 2));
    }));
    EXPECT_TRUE(identical(run("develop", star), run("develop hot-pixels=false", star))) << pattern;
  }
}

TEST_P(Developing, KelvinMakesALightOfThatColourGray) {
  // Illuminant A is a black body at 2856 K. These are its colours in linear sRGB.
  const Image raw =
      opened(MadeRaw{.from_srgb = real_colours}.file(small, flat({0.1845F, 0.0826F, 0.0233F})));
  const Pixel balanced = middle_of("develop linear=true kelvin=2856 tint=0", raw);
  EXPECT_TRUE(is_near(balanced, balanced.with_gray(balanced.g), 0.01F));
  const Pixel magenta = middle_of("develop linear=true kelvin=2856 tint=40", raw);
  EXPECT_GT(std::min(magenta.r, magenta.b), 1.05 * magenta.g);
  // D65 lies at 6504 K, and 0.0032 towards green.
  const Illuminant shot = raw.metadata->sensor->illuminant_of(raw.metadata->sensor->as_shot);
  EXPECT_NEAR(shot.kelvin, 6504, 15);
  EXPECT_NEAR(shot.tint, 9.6, 0.5);
}

TEST_P(Developing, LevelsComeFromTheFileUnlessTheyAreGiven) {
  const MadeRaw uneven{.black = {500, 520, 540, 510}, .white = 12000};
  const Image result =
      run("develop linear=true", opened(uneven.file(small, flat({0.01F, 0.01F, 0.01F}))));
  for_each_pixel(Rect::of(small), [&](int x, int y) {
    ASSERT_TRUE(is_near(colour_at(result, x, y), {0.01F, 0.01F, 0.01F}, 0.005F));
  });
  const MadeRaw gray{.pattern = "gray", .black = {0}, .white = 10000};
  const Image raw = opened(gray.file(small, flat({0.5F, 0.5F, 0.5F})));
  EXPECT_NEAR(middle_of("develop linear=true black=4000 white=8000", raw).r, 0.25, 1e-4);
  EXPECT_TRUE(
      mentions(error_of([&] { run("develop black=9000 white=8000", raw); }), {"white", "black"}));
}

TEST_P(Developing, ExposureActsBeforeTheFilmCurveWhereverItStands) {
  const MadeRaw made;
  const auto ramp = [&](float gain) {
    return opened(made.file({200, 24}, [=](int x, int /*y*/) {
      return Pixel{}.with_gray(gain * static_cast<float>(x + 50) / 250);
    }));
  };
  const Image expected = run("", ramp(0.175F));
  for (const char* chain : {"exposure stops=-2", "exposure stops=3 | exposure stops=-5",
                            "saturation amount=0.5 | flip | exposure stops=-2 | flip"})
    EXPECT_TRUE(within({.deep = 0.002}, run(chain, ramp(0.7F)), expected)) << chain;
}

TEST_P(Developing, StepsThatShapeThePictureSeeItWithItsFilmCurve) {
  const Image raw = opened(MadeRaw().file(small, flat({0.4F, 0.2F, 0.03F})));
  const Image picture = backend_->run(
      converted(plan_chain(fitted_to({}, raw), raw.shape()), nullptr, Depth::f32), raw);
  for (const std::string chain :
       {"curves points='0,20; 255,200'", "levels black=10 white=240", "invert", "hue degrees=50"}) {
    EXPECT_TRUE(is_near(middle_of(chain, raw), middle_of(chain, picture), 0.002F)) << chain;
  }
  const Pixel untouched = middle_of("", raw);
  for (const std::string step :
       {"exposure stops=1", "tone-map", "saturation amount=0", "tone shadows=50"})
    EXPECT_TRUE(is_near(middle_of(step + " mix=0", raw), untouched, 1e-3F)) << step;
  EXPECT_TRUE(is_near(middle_of("exposure stops=1 | blend image=@source opacity=1", raw), untouched,
                      1e-3F));
}

ON_ALL_BACKENDS(Developing);

TEST(FilmCurve, ItRisesKeepsMiddleGrayReachesWhiteAndCanBeUndone) {
  const FilmCurve film;
  EXPECT_NEAR(film(linear_to_srgb(0.18F), {}), linear_to_srgb(0.18F), 1e-3);
  EXPECT_NEAR(film(linear_to_srgb(1.825F), {}), 1, 1e-3);
  EXPECT_EQ(film(0, {}), 0);
  for (int i = -100; i < 400; ++i) {
    const float value = static_cast<float>(i) / 100;
    EXPECT_LT(film(value, {}), film(value + 0.01F, {}));
    EXPECT_NEAR(UndoFilmCurve{}(film(value, {}), {}), value, 1e-4);
  }
}

TEST(DevelopStep, ItComesFirstAndOnceAndLeavesOtherImagesAlone) {
  Runner cpu(BackendKind::cpu);
  const Image raw = opened(MadeRaw().file(small, flat(middle_gray)));
  const auto error = [&](const char* chain) { return error_of([&] { run_on(cpu, chain, raw); }); };
  EXPECT_TRUE(mentions(error("blur | develop"), {"step 1", "move develop to the front"}));
  EXPECT_TRUE(mentions(error("develop | develop"), {"step 2", "already"}));
  EXPECT_TRUE(mentions(error("develop mix=0.5"), {"mix"}));
  EXPECT_TRUE(identical(run_on(cpu, "!develop linear=true", raw), run_on(cpu, "", raw)));
  const Image picture = load_image("sample:40x30");
  EXPECT_TRUE(identical(run_on(cpu, "develop kelvin=3000", picture), picture));
}

}  // namespace
}  // namespace warplight
