#include "engine/comparison/comparison.h"
#include "support/backend_test.h"
#include "support/icc_profile.h"
#include "support/random_steps.h"
#include "support/regions.h"

namespace warplight {
namespace {

class Graphs : public BackendTest {
 protected:
  Image random_input() {
    const Size size{between(1, 150, random_), between(1, 30, random_)};
    // Half are 8-bit, which has a kernel of its own.
    const Format format = all_formats().at(between(0, random_() % 2 == 0 ? 3 : 11, random_));
    const Image image = noise_image({size, format}, random_);
    return random_() % 5 == 0 ? tagged(image, all_stored.at(random_() % all_stored.size())) : image;
  }

  /// On one row of gray samples.
  std::vector<float> row(std::string_view chain, const std::vector<float>& samples,
                         Depth depth = Depth::u8) {
    return result(chain,
                  image_of({{static_cast<int>(samples.size()), 1}, {depth, false}}, samples));
  }
};

using Samples = std::vector<float>;

TEST_P(Graphs, FusedEqualsUnfused) {
  for (int i = 0; i < 150; ++i) {
    const Image input = random_input();
    const Chain chain = random_graph(between(2, 14, random_), input.shape(), random_);
    EXPECT_TRUE(identical(backend_->run(chain, input), backend_->run(chain, input, Fusion::off)))
        << chain_line(chain) << " on " << to_text(input.shape());
  }
}

TEST_P(Graphs, AMaskedTableOfBytesEqualsItsStepsRunApart) {
  for (const Format format : {gray8, rgb8, rgba8}) {
    const Image input = noise_image({{533, 150}, format}, random_);
    for (const char* text :
         {"mask-radial as=m | exposure stops=1.5 mask=@m", "white-balance temperature=40 mix=0.3",
          "mask-polygon feather=0.2 as=m | exposure stops=2 mask=@m mix=0.9 | invert",
          "mask-linear as=m | levels black=40 mask=@m | depth to=8 | exposure stops=1 mask=@m"}) {
      const Chain chain = parse_chain(text);
      EXPECT_TRUE(identical(backend_->run(chain, input), backend_->run(chain, input, Fusion::off)))
          << text << " on " << to_text(input.shape());
    }
  }
}

TEST_P(Graphs, EveryStepAgreesWithReferenceAndTheWholeWithItsSteps) {
  ChainRunner own(GetParam());
  ChainRunner reference(BackendKind::reference);
  for (int i = 0; i < 80; ++i) {
    const Image input = random_input();
    const Chain chain = random_graph(between(2, 10, random_), input.shape(), random_);
    const ImagePair results = {
        {{"own", own.run(input, chain, {})}, {"reference", reference.run(input, chain, {})}}};
    const Trail trail = follow_steps(own, reference, input, chain, results);
    SCOPED_TRACE(concat(chain_line(chain), " on ", to_text(input.shape())));
    EXPECT_FALSE(trail.fuses_wrongly);
    EXPECT_EQ(trail.culprit(), nullptr)
        << trail.culprit()->step + 1 << " by " << trail.culprit()->own.max_error;
  }
}

TEST_P(Graphs, ADifferenceOfGaussiansIsItsTwoBlursSubtracted) {
  const Image input = noise_image({{40, 30}, rgb8}, random_);
  Samples expected = result("gray | blur sigma=1", input);
  std::ranges::transform(expected, result("gray | blur sigma=2", input), expected.begin(),
                         [](float narrow, float wide) { return std::max(narrow - wide, 0.F); });
  EXPECT_EQ(result("gray as=g | blur sigma=2 as=wide | blur sigma=1 from=@g | subtract image=@wide",
                   input),
            expected);
}

TEST_P(Graphs, AStepThatIsOffNamesAndHandsOnItsInput) {
  EXPECT_EQ(row("add value=1 as=a | add value=20 | !invert from=@a as=b | add image=@b", {10}),
            Samples{22});
  EXPECT_EQ(row("invert | add value=5 from=@source", {10}), Samples{15});
}

TEST_P(Graphs, AMaskAndAMixWeighTheChange) {
  EXPECT_EQ(row("invert mix=0.25", {0, 55, 255}), (Samples{64, 91, 191}));
  EXPECT_EQ(row("add value=100 mask=@source", {0, 51, 255}), (Samples{0, 71, 255}));
  EXPECT_EQ(row("add value=100 mask=@source mix=0.5", {51}), Samples{61});
  EXPECT_EQ(row("invert mask=@source", {-1, 0.25, 2}, Depth::f32), (Samples{-1, 0.375, -1}));
  EXPECT_EQ(
      row(R"(mask-polygon points="0,0; 0.5,0; 0.5,1; 0,1" feather=0 as=left | invert mask=@left)",
          {1, 2, 3, 4}),
      (Samples{254, 253, 3, 4}));
}

TEST_P(Graphs, GrayIsWidenedWhereAMaskLeavesColour) {
  const Image two = image_of({{2, 1}, rgb8}, {200, 0, 0, 200, 0, 0});
  const Chain chain = with_file("gray mask=m.png",
                                image_of({{2, 1}, {Depth::u16}}, {0, 0, 0, 65535, 65535, 65535}));
  EXPECT_EQ(samples_of(backend_->run(chain, two)), (Samples{200, 0, 0, 60, 60, 60}));
}

TEST_P(Graphs, WhatIsNotFiniteStaysOnItsOwnSideOfAMask) {
  const Image input = image_of({{2, 1}, {Depth::f32, false}}, {0.5, 0.5});
  const Chain chain =
      with_file(R"(mask-polygon points="0,0; 0.5,0; 0.5,1; 0,1" as=left | add image=x mask=@left)",
                image_of(input.shape(), {1, std::nanf("")}));
  EXPECT_EQ(samples_of(backend_->run(chain, input)), (Samples{1.5, 0.5}));
}

TEST_P(Graphs, AMaskKeepsTheColoursOfWhatItLeavesAlone) {
  for (const auto stored : all_stored) {
    const Image input = tagged(noise_image({{9, 5}, rgb8}, random_), stored);
    for (const char* step : {"threshold", "exposure stops=1", "saturation amount=2", "blur"}) {
      const Image output = backend_->run(concat(step, " mix=0"), input);
      const auto in_srgb = [&](const Image& image) {
        return reference_.run(converted(plan_chain({}, image.shape()), nullptr, Depth::u8), image);
      };
      // A profile that is a table is left for the nearest matrix, which rounds once more.
      const bool is_same_space = output.shape().format.space == input.shape().format.space;
      EXPECT_TRUE(within({.levels = is_same_space ? 0. : 1.}, in_srgb(output), in_srgb(input)))
          << step;
    }
  }
}

TEST_P(Graphs, GradientsFadeWhereTheirPlacesSay) {
  const Samples black(4, 0);
  // Pixel centres lie at 1/8, 3/8, 5/8 and 7/8, and a smoothstep of 3/4 is 27/32.
  EXPECT_EQ(row("mask-linear x1=0.25 x2=0.75 y1=0 y2=0 as=m", black), (Samples{255, 215, 40, 0}));
  EXPECT_EQ(row("mask-linear x1=0.25 x2=0.75 y1=0 y2=0 invert=true as=m", black),
            (Samples{0, 40, 215, 255}));
  EXPECT_EQ(row("mask-radial width=0.5 feather=0 as=m", black), (Samples{0, 255, 255, 0}));
  EXPECT_EQ(row("mask-radial width=0.5 feather=1 as=m", black), (Samples{0, 215, 215, 0}));
  const Image square = image_of({{3, 3}, gray8}, {0});
  EXPECT_EQ(result("mask-radial width=2 height=0.1 degrees=45 feather=0 as=m", square),
            (Samples{255, 0, 0, 0, 255, 0, 0, 0, 255}));
}

TEST_P(Graphs, MasksAreAddedTakenAwayAndKeptWithinEachOther) {
  const auto joined = [&](std::string_view off, std::string_view way) {
    return row(concat(R"(mask-polygon points="0,0; 0.5,0; 0.5,1; 0,1" as=left | )", off,
                      "mask-radial width=0.5 feather=0 as=m ", way),
               Samples(4, 9));
  };
  EXPECT_EQ(joined("", "add-to=@left"), (Samples{255, 255, 255, 0}));
  EXPECT_EQ(joined("", "take-from=@left"), (Samples{255, 0, 0, 0}));
  EXPECT_EQ(joined("", "within=@left"), (Samples{0, 255, 0, 0}));
  EXPECT_EQ(joined("", "within=@left invert=true"), (Samples{255, 0, 0, 0}));
  EXPECT_EQ(joined("", "mix=0.2"), (Samples{0, 51, 51, 0}));
  EXPECT_EQ(joined("!", "within=@left"), (Samples{255, 255, 0, 0}));
  EXPECT_EQ(joined("!", ""), Samples(4, 0));
}

TEST_P(Graphs, AMaskFromAnotherPictureLeavesTheChainOnItsOwn) {
  EXPECT_EQ(row("invert | mask-range low=100 feather=0 from=@source as=m | add value=1 mask=@m",
                {10, 200}),
            (Samples{245, 56}));
}

TEST_P(Graphs, APolygonFadesAcrossItsOutlineButNotAtThePicturesEdge) {
  EXPECT_EQ(row(R"(mask-polygon points="0,0; 0.5,0; 0.5,1; 0,1" feather=0.5 as=m)", Samples(4, 0)),
            (Samples{255, 215, 40, 0}));
}

TEST_P(Graphs, StrokesPaintAndEraseInOrderAndCoverOnce) {
  const auto painted = [&](std::string_view strokes) {
    return row(concat("mask-brush size=0.2 softness=0 as=m strokes='", strokes, "'"),
               Samples(5, 0));
  };
  EXPECT_EQ(painted("0.1,0.5 0.7,0.5"), (Samples{255, 255, 255, 255, 0}));
  EXPECT_EQ(painted("0.1,0.5 0.9,0.5; erase size=0.6 0.5,0.5; 0.5,0.5"),
            (Samples{255, 0, 255, 0, 255}));
  EXPECT_EQ(painted("opacity=0.2 0.1,0.5 0.5,0.5 0.1,0.5; opacity=0.5 0.5,0.5"),
            (Samples{51, 51, 153, 0, 0}));
}

TEST_P(Graphs, ALargeDrawingIsWhatEachPixelsDistanceGives) {
  const Image input = image_of({{700, 500}, gray8}, {0});
  const Image disc = backend_->run("mask-brush size=0.5 softness=0 strokes=0.4,0.5 as=m", input);
  const Image triangle =
      backend_->run(R"(mask-polygon points="0.1,0.1; 0.9,0.1; 0.1,0.9" as=m)", input);
  int wrong = 0;
  for_each_pixel(input.shape().bounds(), [&](int x, int y) {
    const double across = (x + 0.5) / 700;
    const double down = (y + 0.5) / 500;
    const double beyond = std::hypot(x + 0.5 - 280, y + 0.5 - 250) - 175;
    if (std::abs(beyond) > 0.5)
      wrong += load_pixel(disc.rows(), x, y).r != (beyond < 0 ? 255.F : 0.F) ? 1 : 0;
    const bool inside = across > 0.1 && down > 0.1 && across + down < 1;
    if (std::abs(across + down - 1) > 1e-6)
      wrong += load_pixel(triangle.rows(), x, y).r != (inside ? 255.F : 0.F) ? 1 : 0;
  });
  EXPECT_EQ(wrong, 0);
}

TEST_P(Graphs, ARangeTakesLightnessAndHue) {
  EXPECT_EQ(row("mask-range low=100 high=150 feather=20 as=m", {80, 95, 100, 150, 165, 255}),
            (Samples{0, 215, 255, 255, 40, 0}));
  const Image colours =
      image_of({{5, 1}, rgb8}, {200, 0, 0, 200, 0, 30, 0, 200, 0, 0, 0, 200, 90, 90, 90});
  EXPECT_EQ(result("mask-range hue=0 as=m", colours), (Samples{255, 255, 0, 0, 0}));
  EXPECT_EQ(result("mask-range hue=240 as=m", colours), (Samples{0, 0, 0, 255, 0}));
}

TEST_P(Graphs, ARefinedMaskTakesOnThePicturesEdge) {
  Samples step(400, 40);
  std::fill(step.begin() + 200, step.end(), 220);
  const std::string rough = "mask-linear x1=0.47 x2=0.53 y1=0 y2=0 as=rough";
  const Samples before = row(rough, step);
  const Samples after = row(concat(rough, " | mask-refine image=@rough radius=0.2 as=fine"), step);
  EXPECT_LT(before[199] - before[200], 20);
  EXPECT_GT(after[199] - after[200], 200);
  EXPECT_GT(after[20], 250);
  EXPECT_LT(after[380], 5);
  EXPECT_EQ(row(concat(rough, " | !mask-refine image=@rough as=fine"), step), before);
}

ON_ALL_BACKENDS(Graphs);

class ExactGraphs : public Graphs {};

TEST_P(ExactGraphs, RegionsEqualTheWhole) {
  for (int i = 0; i < 60; ++i) {
    const Image input = random_input();
    const Chain chain = random_graph(between(2, 8, random_), input.shape(), random_);
    const auto regions = [&](Rect bounds) { return random_regions(bounds, random_); };
    EXPECT_TRUE(identical(backend_->run_in(regions, chain, input), backend_->run(chain, input)))
        << chain_line(chain) << " on " << to_text(input.shape());
  }
}

ON_BACKENDS(ExactGraphs, BackendKind::reference, BackendKind::cuda);

}  // namespace
}  // namespace warplight
