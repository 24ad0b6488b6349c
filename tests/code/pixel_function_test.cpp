#include "core/code/user_code.h"
#include "core/ops/border.h"
#include "core/plan/pass_job.h"
#include "engine/files/step_files.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/own_code.h"
#include "support/regions.h"
#include "support/splits.h"

namespace warplight {
namespace {

constexpr std::string_view inverting = "code pixel='return {1 - p.r, 1 - p.g, 1 - p.b, p.a};'";

class PixelFunction : public BackendTest {
 protected:
  Image run(std::string_view chain, const Image& input) {
    return backend_->run(typed(chain), input);
  }

  FreshHome home_;
};

TEST_P(PixelFunction, InvertsAsInvertDoesInEveryFormat) {
  const Chain chain = typed(inverting);
  for (const Format format : all_formats()) {
    for (const Size size : {Size{1, 1}, Size{1031, 19}}) {
      const Image input = noise_image({size, format}, random_);
      EXPECT_TRUE(identical(backend_->run(chain, input), reference_.run("invert", input)))
          << to_text(input.shape());
    }
  }
}

TEST_P(PixelFunction, SeesItsPlaceTheSizeAndItsSliders) {
  const std::string chain =
      "code pixel='slider(Gain, 2, 0, 10); slider(lift, 0.5, -1, 1); return {x * Gain + lift, 10 * "
      "y + width, height};'";
  const Image input = image_of({{2, 2}, {Depth::f32}}, {0, 0, 0});
  EXPECT_EQ(samples_of(run(chain, input)),
            (std::vector<float>{0.5, 2, 2, 2.5, 2, 2, 0.5, 12, 2, 2.5, 12, 2}));
  EXPECT_EQ(samples_of(run(chain + " lift=-1 gain=3", input))[3], 2);
}

TEST_P(PixelFunction, ClampsAndRoundsHalfToEvenOnIntegers) {
  const Image input = image_of({{1, 1}, rgba8}, {0, 0, 0, 0});
  EXPECT_EQ(samples_of(run("code pixel='return {-3, 7, 0.5, sqrt(p.r - 1)};'", input)),
            (std::vector<float>{0, 255, 128, 0}));
}

TEST_P(PixelFunction, FunctionsOfAPixelWorkOnEachChannel) {
  const Image input = image_of({{1, 1}, {Depth::f32}}, {0.25, 4, 16});
  EXPECT_EQ(samples_of(run("code pixel='return -clamp(sqrt(p), 1, 3.0);'", input)),
            (std::vector<float>{-1, -2, -3}));
  EXPECT_EQ(samples_of(run("code pixel='slider(k, pi, 0, 2 * pi); return fmod(p, 3) + (k - M_PI);'",
                           input)),
            (std::vector<float>{0.25, 1, 1}));
}

TEST_P(PixelFunction, ReadsItsNeighboursByEachBorderRule) {
  const std::array<const char*, 4> borders = {"reflect101", "replicate", "reflect", "zero"};
  for (const Format format : {rgb8, Format{Depth::u16, false}, Format{Depth::f32, true, true}}) {
    const Image input = noise_image({{45, 19}, format}, random_);
    // The larger is past what a GPU's tile holds, and past the image.
    for (const int radius : {2, 24}) {
      for (std::size_t border = 0; border < borders.size(); ++border) {
        const Image expected(input.shape());
        const BorderedRows source{input.rows(), static_cast<Border>(border)};
        for_each_pixel(input.shape().bounds(), [&](int x, int y) {
          store_pixel(expected.rows(), x, y, source(x - radius, y + radius - 1));
        });
        const std::string chain =
            concat("code pixel='return in(-radius, radius - 1);' radius=", radius,
                   " border=", borders.at(border));
        EXPECT_TRUE(identical(run(chain, input), expected)) << chain << " on " << to_text(format);
      }
    }
  }
}

TEST_P(PixelFunction, GivesTheSamePixelsRegionByRegion) {
  for (const char* text : {"code pixel='return p * 0.5 + Pixel(x, y, 0) / 900;'",
                           "code pixel='return in(-3, 2) * 0.3 + in(3, -3) * 0.7;' radius=3"}) {
    const Chain chain = typed(text);
    for (const Format format : {gray8, rgb8, rgba8}) {
      const Image input = noise_image({{331, 77}, format}, random_);
      const Image whole = reference_.run(chain, input);
      const auto regions = [&](Rect bounds) { return random_regions(bounds, random_); };
      for (int round = 0; round < 5; ++round)
        EXPECT_TRUE(identical(backend_->run_in(regions, chain, input), whole)) << text;
      Streamer streamer(processors_for(GetParam()));
      EXPECT_TRUE(
          identical(streamed(streamer, {input, plan_chain(chain, input.shape())}, 7), whole));
    }
  }
}

TEST_P(PixelFunction, TakesASecondImageAndAMask) {
  const Image input = noise_image({{70, 33}, rgb8}, random_);
  const std::string start = "flip as=other | mask-linear as=ramp | ";
  const std::string links = " image=@other from=@source mask=@ramp";
  EXPECT_TRUE(identical(run(start + "code pixel='return abs(p - other);'" + links, input),
                        reference_.run(start + "difference" + links, input)));
}

TEST_P(PixelFunction, CanMakeGrayOfColourAndColourOfGray) {
  const Image colour = image_of({{5, 2}, rgb8}, {10, 20, 30});
  EXPECT_TRUE(identical(run("code pixel='return {p.b, 0, 0};' output=gray", colour),
                        image_of({{5, 2}, gray8}, {30})));
  EXPECT_TRUE(identical(
      run("code pixel='return {p.r, 0, 1};' output=color", image_of({{5, 2}, gray8}, {30})),
      image_of({{5, 2}, rgb8}, {30, 0, 255})));
}

TEST_P(PixelFunction, GetsThePhotographicStepsFloatsUnclipped) {
  const Image input = image_of({{1, 1}, gray8}, {255});
  // Four times white is 1.82 on sRGB's curve.
  EXPECT_EQ(samples_of(run("exposure stops=2 | code pixel='return p / 4;'", input)),
            std::vector<float>{116});
}

TEST_P(PixelFunction, TheExampleStaysWithinItsTolerance) {
  const Chain chain = typed(concat("code radius=12 depth=12 file=", example("ripple.pixel")));
  const Image input = noise_image({{200, 150}, rgb8}, random_);
  const Image result = backend_->run(chain, input);
  EXPECT_TRUE(within(gpu_tolerance_of(chain[0]), result, reference_.run(chain, input)));
  // A quarter of a period down, the wave is at its crest.
  EXPECT_EQ(load_pixel(result.rows(), 50, 20), load_pixel(input.rows(), 62, 20));
}

ON_ALL_BACKENDS(PixelFunction);

class BadPixelFunction : public testing::Test {
 protected:
  static std::string refusal(std::string_view chain) {
    return error_of([&] { plan_chain(typed(chain), {{64, 48}, rgb8}); });
  }

  FreshHome home_;
};

TEST_F(BadPixelFunction, ACompilersErrorHasItsLine) {
  EXPECT_TRUE(mentions(refusal("code pixel='float v = p.r;\n\nreturn {v, w, v};'"),
                       {"step 1 (code)", "pixel:3:", "'w'"}));
  EXPECT_TRUE(mentions(refusal("code pixel='float v = p.r;\nif (v > 0) return p;'"), {"pixel:2:"}));
}

TEST_F(BadPixelFunction, FirstMistakesGetTheirCure) {
  EXPECT_TRUE(mentions(refusal("code pixel='return other;'"), {"give image="}));
  EXPECT_EQ(refusal("code pixel='Pixel other = p; return other;'"), "(no error)");
  EXPECT_TRUE(mentions(refusal("code pixel='return luma(p);'"), {"{v, v, v}"}));
  EXPECT_TRUE(mentions(refusal("code pixel='return std::max(p, p);'"), {"leave out std::"}));
  EXPECT_TRUE(mentions(refusal("code pixel='Pixel q;\nreturn min(1, q);'"), {"pixel:2:"}));
  EXPECT_TRUE(mentions(refusal("code radius=2 file=" + example("ripple.pixel")), {"reaches"}));
}

TEST_F(BadPixelFunction, ItsDeathOrEndlessLoopCostsOnlyTheChild) {
  StepFiles files(Trust::typed);
  const auto outcome = [&](std::string_view chain) {
    return error_of([&] { plan_chain(files.load(parse_chain(chain)), {{64, 48}, rgb8}); });
  };
  EXPECT_TRUE(mentions(outcome("code pixel='__builtin_trap(); return p;'"),
                       {"crashed", "ended with signal"}));
  EXPECT_TRUE(
      mentions(outcome("code pixel='for (volatile int on = 1; on;) {} return p;' timeout=0.1"),
               {"stopped after 0.1 s"}));
  EXPECT_EQ(outcome(inverting), "(no error)");
}

TEST_F(BadPixelFunction, AFaultOnPixelsThatTheTrialMissesIsAnErrorToo) {
  const Image input = image_of({{640, 48}, rgb8}, {100, 100, 100});
  for (const BackendKind kind : {BackendKind::reference, BackendKind::cpu}) {
    const auto outcome = [&](const char* fault) {
      const Chain chain = typed(concat("invert | code timeout=1 pixel='volatile int k = x - 200; ",
                                       "if (x == 200 && y == 9) { ", fault, " } return p;'"));
      return error_of([&] { Runner(kind).run(chain, input); });
    };
    EXPECT_TRUE(mentions(outcome("p *= 100 / k;"),
                         {"step 2 (code): it crashed between the pixels 128,", "by zero"}));
    EXPECT_TRUE(mentions(outcome("float table[2] = {p.r, p.g}; p *= table[(k + 1L) << 50];"),
                         {"it crashed between"}));
    EXPECT_TRUE(mentions(outcome("while (k == 0) {}"), {"stopped after 1 s, between"}));
    EXPECT_TRUE(mentions(outcome("p = in(3, 0);"), {"reaches 3 pixels"}));
    EXPECT_EQ(outcome(""), "(no error)");
  }
}

TEST_F(BadPixelFunction, ReachingPastTheRadiusIsRefusedAtTheSlidersValue) {
  const std::string chain = "code radius=2 pixel='slider(far, 2, 0, 9); return in(0, -far);'";
  EXPECT_EQ(refusal(chain), "(no error)");
  EXPECT_TRUE(mentions(refusal(chain + " far=5"), {"reaches 5 pixels", "radius=5"}));
}

TEST_F(BadPixelFunction, SlidersAreCheckedByNameAndRange) {
  const std::string chain = "code pixel='slider(gain, 1, 0, 2); return p * gain;'";
  EXPECT_TRUE(mentions(refusal(chain + " gian=1"), {"no slider \"gian\"", "gain"}));
  EXPECT_TRUE(mentions(refusal(chain + " gain=3"), {"from 0 to 2"}));
  EXPECT_TRUE(mentions(refusal(chain + " gain=1 gain=2"), {"twice"}));
  EXPECT_TRUE(mentions(refusal("code pixel='slider(mix, 1, 0, 2); return p;'"), {"mix is taken"}));
  EXPECT_TRUE(
      mentions(refusal("code pixel='slider(gain, 3, 0, 2); return p;'"), {"must start between"}));
}

TEST(PixelFunctionForGpu, CompilesByEachMethodWithoutSpillsAndOnceForAllSliderValues) {
  SKIP_WITHOUT_NVRTC();
  const FreshHome home;
  StepFiles files(Trust::typed);
  const auto binary_for = [&](const std::string& values, Format format, Target::Kind kind) {
    const Shape shape{{64, 48}, format};
    const Plan plan = plan_chain(
        files.load(parse_chain(concat("code pixel='slider(k, 1, 0, 2); return in(radius, 0) * k",
                                      contains(values, "image") ? " + other;' " : ";' ", values))),
        shape);
    const Rows rows = packed_rows(shape, shape.bounds());
    const Target target =
        kind == Target::Kind::surface ? Target::over_surface(1, shape) : Target{kind, rows};
    const Pass& pass = plan.passes.back();
    return user_routine_of(pass)
        ->call_for({pass, rows, std::vector(pass.inputs.size() - 1, rows), target, {}}, {0, 75})
        .binary;
  };
  for (const Format format : {gray8, Format{Depth::u16}, Format{Depth::f32, true, true}}) {
    for (const char* values : {"", "image=@source", "radius=12", "radius=40"}) {
      const auto binary = binary_for(
          values, format, format.alpha ? Target::Kind::device_rows : Target::Kind::surface);
      EXPECT_GT(binary->registers, 0);
      EXPECT_EQ(binary->stack_bytes, 0) << values << " on " << to_text(format);
    }
  }
  EXPECT_EQ(binary_for("radius=12 k=1", gray8, Target::Kind::surface),
            binary_for("radius=9 k=2", gray8, Target::Kind::surface));
}

}  // namespace
}  // namespace warplight
