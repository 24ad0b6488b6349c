#include <numeric>
#include <set>

#include "core/image/colour.h"
#include "core/image/colour_space.h"
#include "engine/files/image_file.h"
#include "engine/files/presets.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/icc_profile.h"

namespace warplight {
namespace {

using Samples = std::vector<float>;

constexpr Format gray_float{Depth::f32, false};

Image painted(const Shape& shape, const std::function<Pixel(int, int)>& pixel) {
  const Image image(shape);
  for_each_pixel(shape.bounds(),
                 [&](int x, int y) { store_pixel(image.rows(), x, y, pixel(x, y)); });
  return image;
}

Pixel gray(float value) { return Pixel{}.with_gray(value); }

double mean_of(const Samples& samples) {
  return std::accumulate(samples.begin(), samples.end(), 0.) / static_cast<double>(samples.size());
}

double distance(const Samples& a, const Samples& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::pow(a[i] - b[i % b.size()], 2);
  return std::sqrt(sum / static_cast<double>(a.size()));
}

double deviation_of(const Samples& samples) {
  return distance(samples, {static_cast<float>(mean_of(samples))});
}

class Photographic : public BackendTest {
 protected:
  Samples on_colour(std::string_view chain, const Samples& rgb) {
    return result(chain, image_of({{1, 1}, rgb8}, rgb));
  }

  Image with_noise(const Image& image, float deviation) {
    std::normal_distribution<float> noise(0, deviation);
    return painted(image.shape(), [&](int x, int y) {
      return load_pixel(image.rows(), x, y).map([&](float value) {
        return value + noise(random_);
      });
    });
  }

  const Image ramp_ =
      painted({{256, 1}, gray8}, [](int x, int /*y*/) { return gray(static_cast<float>(x)); });
};

TEST_P(Photographic, OppositeExposuresGiveBackTheSource) {
  for (const Format format : all_formats()) {
    const Image input = noise_image({{40, 20}, format}, random_);
    for (const char* between :
         {"", "flip | flip |", "saturation amount=1 | !gray |", "mask-radial as=m |"}) {
      EXPECT_TRUE(within(
          format.depth == Depth::f32 ? rounded : exact,
          backend_->run(concat("exposure stops=2 |", between, "exposure stops=-2"), input), input))
          << between << to_text(format);
    }
  }
}

TEST_P(Photographic, OneStepBetweenTablesAndSwapsIsItsStepsOneByOne) {
  const Image input = noise_image({{203, 71}, rgb8}, random_);
  for (const char* before : {"", "convert code=bgr2rgb | white-balance temperature=20 |"}) {
    for (const char* step : {"saturation amount=1.7", "vibrance amount=0.6", "convert code=rgb2lab",
                             "convert code=lab2rgb", "hue degrees=50", "vignette"}) {
      for (const char* after :
           {"", "| standardize | depth to=8", "| gamma value=1.4 | convert code=rgb2bgr"}) {
        const Chain chain = parse_chain(concat(before, step, after));
        EXPECT_TRUE(
            identical(backend_->run(chain, input), backend_->run(chain, input, Fusion::off)))
            << chain_line(chain);
      }
    }
  }
}

TEST_P(Photographic, AnyOtherStepGetsItsInputClipped) {
  // A quarter of white's light is level 137.
  for (const char* other : {"depth to=source", "gamma value=1", "invert | invert", "gray"})
    EXPECT_EQ(result(concat("exposure stops=2 | ", other, " | exposure stops=-2"), ramp_).back(),
              137)
        << other;
}

TEST_P(Photographic, FloatsLastThroughBlursBlendsGeometryAndMasks) {
  const Image white = image_of({{8, 8}, rgb8}, {255});
  for (const char* carrier :
       {"blur", "sharpen", "resize scale=0.5", "rotate", "crop x=1", "blend image=@bright",
        "blur mask=@source", "levels black=1 mix=0.001"}) {
    EXPECT_EQ(
        result(concat("exposure stops=2 as=bright | ", carrier, " | exposure stops=-2"), white)
            .front(),
        255)
        << carrier;
  }
}

TEST_P(Photographic, TenStepsAreRoundedOnce) {
  const std::string ten =
      "exposure stops=-3 | levels black=2 white=250 | curves points='0,0; 60,50; 255,255' | "
      "white-balance temperature=9 | "
      "saturation amount=1.2 | vibrance amount=20 | hue degrees=3 | shadows-highlights shadows=20 "
      "| vignette amount=0 | exposure stops=3";
  const Samples direct = result(ten, ramp_);
  EXPECT_EQ(direct, result(concat("depth to=float | ", ten, " | depth to=8"), ramp_));
  const auto levels = [](const Samples& samples) {
    return std::set(samples.begin(), samples.end()).size();
  };
  EXPECT_GE(levels(direct), levels(result(concat("depth to=16 | ", ten, " | depth to=8"), ramp_)));
}

TEST_P(Photographic, ADeeperFileGetsWhatRoundingWouldHaveLost) {
  const Plan plan =
      converted(plan_chain(parse_chain("exposure stops=-4"), ramp_.shape()), nullptr, Depth::u16);
  const Samples deep = samples_of(backend_->run(plan, ramp_));
  EXPECT_EQ(std::set(deep.begin(), deep.end()).size(), 256U);
}

TEST_P(Photographic, CurvesAndTablesThatKeepWhiteCarryOnAboveIt) {
  const Image bright = image_of({{1, 1}, {Depth::f32}}, {1.5});
  EXPECT_EQ(result("curves points='0,0; 128,160; 255,255'", bright), Samples(3, 1.5));
  const Image table = image_of({{9, 1}, gray_float}, {0, 0, 0, 0.7F, 0.7F, 0.7F, 1, 1, 1});
  EXPECT_EQ(samples_of(backend_->run(with_file("lut file=t.cube", table), bright)),
            Samples(3, 1.5));
}

TEST_P(Photographic, HighlightsComeDownWithTheirTextureAndMidGrayStays) {
  const char* const chain = "tone highlights=-100";
  EXPECT_NEAR(mean_of(result(chain, image_of({{64, 64}, rgb8}, {128}))), 128, 6);
  for (const float strength : {4.F, 12.F}) {
    const Image texture = with_noise(image_of({{128, 96}, gray8}, {225}), strength);
    const Samples before = samples_of(texture);
    const Samples after = result(chain, texture);
    EXPECT_LE(mean_of(after), mean_of(before) - 15);
    EXPECT_GE(deviation_of(after) / mean_of(after), 0.9 * deviation_of(before) / mean_of(before));
  }
}

TEST_P(Photographic, LightAboveWhiteComesBack) {
  for (const int side : {1, 200}) {
    const Image halves = painted({{400, 8}, gray_float}, [&](int x, int /*y*/) {
      return gray(x / side % 2 == 0 ? 1.2F : 1.6F);
    });
    const Samples after = result("tone highlights=-100", halves);
    EXPECT_LT(std::ranges::max(after), 1);
    EXPECT_GT(after[399] - after[0], 5. / 255);
  }
}

TEST_P(Photographic, AnEdgeIsLiftedAtItsFootWithoutAHalo) {
  for (const int width : {100, 1000}) {
    const Image edge = painted(
        {{width, 20}, gray8}, [&](int x, int /*y*/) { return gray(x < width / 2 + 3 ? 40 : 230); });
    const Samples after = result("tone highlights=-100 shadows=100", edge);
    EXPECT_GT(after[0], 60);
    for (int x = 0; x < width; ++x)
      EXPECT_NEAR(after[x], x < width / 2 + 3 ? after[0] : after[width - 1], 2) << x;
  }
}

TEST_P(Photographic, ToneLooksTheSameAtAnySize) {
  const Image large = load_image("sample:900x600");
  const std::string tone = "tone highlights=-80 shadows=80 clarity=40";
  EXPECT_LT(distance(result(concat(tone, " | resize scale=0.25"), large),
                     result(concat("resize scale=0.25 | ", tone), large)),
            1.5);
}

TEST_P(Photographic, WhitesBlacksAndClarityLeaveMidGray) {
  const Samples after = result("tone whites=-100 blacks=100", ramp_);
  EXPECT_EQ(after[128], 128);
  EXPECT_NEAR(after[0], 25.5, 0.5);
  EXPECT_EQ(after[255], 209);
  const Image texture = with_noise(image_of({{64, 64}, gray8}, {128}), 5);
  EXPECT_GT(deviation_of(result("tone clarity=100", texture)), 1.7 * 5);
  EXPECT_NEAR(mean_of(result("tone clarity=100", texture)), 128, 1);
}

TEST_P(Photographic, DehazeTakesAwayAnEvenVeil) {
  // A veil of 0.7 · 0.4 leaves (0.4 − 0.28)/0.72 and (0.8 − 0.28)/0.72.
  EXPECT_EQ(on_colour("dehaze amount=100", {102, 204, 255}), (Samples{42, 184, 255}));
  EXPECT_EQ(on_colour("dehaze amount=100", {0, 100, 200}), (Samples{0, 100, 200}));
}

TEST_P(Photographic, ToneMappingKeepsGrayAndHueAndReachesWhite) {
  const auto mapped = [&](Pixel light) {
    const Image input = painted({{1, 1}, {Depth::f32}}, [&](int /*x*/, int /*y*/) {
      return light.map(srgb_curve.inverse());
    });
    return load_pixel(backend_->run("tone-map white=3", input).rows(), 0, 0).map(srgb_curve);
  };
  EXPECT_NEAR(mapped(gray(0.18F)).g, 0.18, 1e-4);
  EXPECT_NEAR(mapped(gray(8)).g, 1, 1e-4);
  EXPECT_LT(mapped(gray(4)).g, 0.99);
  const Pixel orange = mapped({5, 2, 1});
  EXPECT_NEAR((orange.g - orange.b) / (orange.r - orange.b), 0.25, 1e-3);
}

TEST_P(Photographic, ABandChangesOnlyItsOwnColours) {
  const char* const chain = "hsl blue-saturation=-100 green-lightness=-100 red-hue=100";
  EXPECT_EQ(on_colour(chain, {50, 50, 200}), Samples(3, 67));
  EXPECT_EQ(on_colour(chain, {200, 200, 50}), (Samples{200, 200, 50}));
  EXPECT_EQ(on_colour(chain, {90, 90, 90}), Samples(3, 90));
  EXPECT_LT(on_colour(chain, {50, 200, 50})[1], 130);
  const Samples orange = on_colour(chain, {200, 80, 80});
  EXPECT_NEAR(orange[1], (orange[0] + orange[2]) / 2, 1);
}

TEST_P(Photographic, AnOrangeFilterDarkensASkyAndNotAYellowPetal) {
  EXPECT_EQ(on_colour("monochrome", {120, 170, 230}), Samples{162});
  const auto printed = [&](const Samples& rgb) {
    return samples_of(
        backend_->run(preset_named("black-and-white"), image_of({{9, 9}, rgb8}, rgb)))[0];
  };
  EXPECT_LT(printed({120, 170, 230}), 130);
  EXPECT_GT(printed({230, 190, 10}), 190);
}

TEST_P(Photographic, AGradeTintsItsOwnTonesAndKeepsTheLuma) {
  const char* const chain = "grade shadows=100 shadows-hue=240 highlights=100 highlights-hue=0";
  const Samples dark = on_colour(chain, {64});
  const Samples light = on_colour(chain, {192});
  EXPECT_GT(dark[2], dark[0] + 40);
  EXPECT_GT(light[0], light[2] + 40);
  EXPECT_NEAR(luma({dark[0], dark[1], dark[2]}), 64, 0.5);
  EXPECT_EQ(on_colour(chain, {255}), Samples(3, 255));
}

TEST_P(Photographic, GrainHasTheStatedDeviationAndNoBias) {
  const Image flat = image_of({{200, 200}, gray8}, {128});
  const Samples grainy = result("grain amount=100", flat);
  EXPECT_NEAR(deviation_of(grainy), 20, 1);
  EXPECT_NEAR(mean_of(grainy), 128, 0.5);
  EXPECT_NE(grainy, result("grain amount=100 seed=1", flat));
}

TEST_P(Photographic, DenoisingSuitsTheNoiseThatItFindsAndKeepsFineTexture) {
  const Image clean = painted({{192, 128}, rgb8}, [](int x, int /*y*/) {
    const float stripes = x < 96 ? 0 : 30 * std::sin(static_cast<float>(x) * 1.5F);
    return Pixel{150 + stripes, 120 + stripes, 100 + stripes};
  });
  for (const float deviation : {4.F, 15.F}) {
    EXPECT_LT(distance(result("denoise", with_noise(clean, deviation)), samples_of(clean)),
              deviation / 3);
  }
  const Samples coloured =
      result("denoise luminance=0", with_noise(image_of({{96, 96}, rgb8}, {128}), 12));
  EXPECT_NEAR(deviation_of(coloured), 12 / std::sqrt(3.), 0.5);
}

TEST_P(Photographic, DenoisingFindsTheNoiseBesideBlankPartsAndInTheDark) {
  const Image noisy = with_noise(image_of({{128, 128}, rgb8}, {128}), 15);
  const Image barred = painted(noisy.shape(), [&](int x, int y) {
    return y < 64 ? gray(200) : load_pixel(noisy.rows(), x, y);
  });
  EXPECT_LT(deviation_of(result("denoise | crop y=72", barred)), 4);
  EXPECT_LT(deviation_of(result("denoise", with_noise(image_of({{96, 96}, rgb8}, {14}), 15))), 4);
  const Image smooth = painted({{96, 96}, rgb8}, [](int x, int y) {
    return gray(static_cast<float>(std::hypot(x, y)) + 30);
  });
  EXPECT_TRUE(within({.levels = 1}, backend_->run("denoise", smooth), smooth));
}

TEST_P(Photographic, ALongStrokeTakesFromJustBesideItself) {
  const Image wire = painted({{100, 100}, gray8}, [](int x, int y) {
    return gray(x == y || std::abs(x - y) > 30 ? 0 : 99);
  });
  EXPECT_EQ(
      result(
          "clone size=0.04 softness=0 strokes='0.2,0.2 0.8,0.8' | crop x=45 y=45 width=9 height=9",
          wire),
      Samples(81, 99));
}

TEST_P(Photographic, HealingRemovesANanAndSpreadsNone) {
  const Image input = image_of({{60, 30}, gray_float}, {0.5});
  for (const int x : {15, 22}) *input.rows().at<float>(x, 15) = std::nanf("");
  const Samples healed = result("heal size=0.2 softness=0 strokes='dx=0.5 0.2583,0.5167'", input);
  EXPECT_EQ(std::ranges::count_if(healed, [](float sample) { return std::isnan(sample); }), 1);
}

TEST_P(Photographic, ACloneCopiesAndHealingMatchesTheLightRoundIt) {
  const auto light = [](int x, int y) {
    return gray(static_cast<float>(40 + x + (x + y) % 2 * 10));
  };
  const Image clean = painted({{100, 50}, gray8}, light);
  const Image spotted = painted(clean.shape(), [&](int x, int y) {
    return std::hypot(x - 30, y - 25) < 4 ? gray(0) : light(x, y);
  });
  const std::string stroke = " strokes='dx=0.4 0.305,0.51' size=0.16 softness=0.2";
  EXPECT_EQ(load_pixel(backend_->run(concat("clone", stroke), spotted).rows(), 30, 25).r,
            light(70, 25).r);
  EXPECT_TRUE(identical(backend_->run(concat("heal", stroke), spotted), clean));
  // With no offset the source lies 22 pixels on, where the texture is in step too.
  EXPECT_TRUE(
      identical(backend_->run("heal strokes=0.305,0.51 size=0.15 softness=0.2", spotted), clean));
}

ON_ALL_BACKENDS(Photographic);

TEST(PhotographicPlan, ARunOfStepsDecodesAndConvertsOnce) {
  const auto stages = [](std::string_view chain, const Image& image) {
    return plan_chain(parse_chain(chain), image.shape()).passes.at(0).stages.size();
  };
  const Image plain(Shape{{4, 4}, rgb8});
  EXPECT_EQ(stages("exposure stops=1 | white-balance tint=9 | exposure stops=1", plain),
            stages("exposure stops=1", plain) + 2);
  const Image wide = tagged(plain, Stored::adobe_rgb);
  EXPECT_EQ(stages("saturation amount=2 | vibrance amount=9 | vignette", wide),
            stages("saturation amount=2", wide) + 2);
}

TEST(PhotographicPlan, ALongEdgeNeverEnlarges) {
  const auto size = [](Size from) {
    return plan_chain(parse_chain("resize long-edge=2048"), {from, rgb8}).output().size;
  };
  EXPECT_EQ(size({4000, 6000}), (Size{1365, 2048}));
  EXPECT_EQ(size({600, 400}), (Size{600, 400}));
}

}  // namespace
}  // namespace warplight
