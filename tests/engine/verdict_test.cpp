#include "engine/profiling/verdict.h"

#include <cmath>

#include "core/text.h"
#include "engine/profiling/sampler.h"
#include "support/errors.h"
#include "support/made_up_profile.h"

namespace warplight {
namespace {

Samples samples(const std::vector<double>& values) {
  Samples made;
  for (const double value : values) made.add(value);
  return made;
}

TEST(Statistics, AreThoseWorkedOutByHand) {
  const Figure figure = Figure::of({4, 1, 90, 2, 3});
  EXPECT_EQ(figure.count, 5);
  EXPECT_EQ(figure.median, 3);
  EXPECT_EQ(figure.mean, 20);
  EXPECT_DOUBLE_EQ(figure.variance, (256 + 361 + 4900 + 324 + 289) / 4.);
  EXPECT_EQ(figure.minimum, 1);
  EXPECT_NEAR(figure.p95, 4 + 0.8 * 86, 1e-9);
  EXPECT_EQ(figure.spread, 2);
  EXPECT_NEAR(figure.uncertainty, 0.8308, 1e-4);
  EXPECT_EQ(Figure::of({1, 2}).median, 1.5);
}

TEST(Statistics, OneSampleClaimsNoUncertainty) {
  EXPECT_TRUE(std::isnan(Figure::of({7}).uncertainty));
  EXPECT_TRUE(std::isnan(Figure::of({7}).variance));
}

TEST(Statistics, ASumPairsItsSamplesInOrder) {
  Figure sum = Figure::of({1, 9, 5});
  sum += Figure::of({10, 20, 30, 1000});
  EXPECT_EQ(sum.samples, (std::vector<double>{11, 29, 35}));
  EXPECT_EQ(sum.median, 29);
}

TEST(StoppingRule, StopsWhenSteadyOrOutOfTimeButNeverBeforeFive) {
  const StoppingRule rule{.budget_ms = 100};
  EXPECT_FALSE(rule.is_met(samples({5, 5, 5, 5}), 1e9));
  EXPECT_TRUE(rule.is_met(samples({1, 9, 1, 9, 1}), 100));
  EXPECT_FALSE(rule.is_met(samples(std::vector(9, 5.)), 99));
  EXPECT_TRUE(rule.is_met(samples({5, 5, 5, 5.01, 5.02, 5, 5, 5, 5, 900}), 0));
}

TEST(StoppingRule, NoisierSamplesTakeLonger) {
  // Quartiles 1 apart about a median of 10 need 0.929 / √n ≤ 0.1, or n = 87.
  const auto count_for = [](double swing) {
    Samples taken;
    while (!StoppingRule{.budget_ms = 1}.is_met(taken, 0))
      taken.add(10 + (taken.count() % 3 - 1) * swing / 2);
    return taken.count();
  };
  EXPECT_EQ(count_for(0.01), 10);
  EXPECT_EQ(count_for(1), 87);
  EXPECT_EQ(count_for(19), 1000);
}

TEST(Phases, AddUpTheStripsAndLeaveOutAllocating) {
  const std::vector<Phase> phases = phases_of({{SpanKind::allocate, "memory", 1, 0, 1, 4, 0},
                                               {SpanKind::upload, "upload", 10, 1, 0, 5, 0},
                                               {SpanKind::kernel, "blur", 0, 1, 5, 6, 0},
                                               {SpanKind::kernel, "blur", 0, 1, 6, 9, 0},
                                               {SpanKind::upload, "upload", 20, 2, 2, 3, 1},
                                               {SpanKind::kernel, "blur", 0, 2, 3, 5, 1},
                                               {SpanKind::kernel, "blur", 0, 2, 5, 9, 1}});
  std::vector<std::string> texts;
  for (const Phase& phase : phases)
    texts.push_back(concat(phase.name, " ", phase.bytes, " ", phase.time.median));
  EXPECT_EQ(texts, (std::vector<std::string>{"memory 1 3", "upload 30 3", "blur 0 3", "blur 0 7"}));
}

TEST(Verdict, IsWillingToSayNo) {
  EXPECT_EQ(
      verdict_of(made_up_profile(1.536, 0.064, 1.1)),
      "For one image in a fresh process, the CPU wins: the GPU takes 302 ms, of which 300 ms is "
      "start-up, and the CPU 1.10 ms. "
      "In a running process, the CPU wins: the GPU takes 1.60 ms, of which 96% is transfer, and "
      "the CPU 1.10 ms. "
      "With the image already on the GPU, the GPU is 17× as fast. "
      "Decoding adds 3.00 ms to each, and with that the CPU is 1.1× as fast in a running process. "
      "What would help most: keep the image on the GPU, which saves 1.54 ms.");
  EXPECT_TRUE(
      mentions(verdict_of(made_up_profile(1, 4, 2)),
               {"the CPU is still 2.0× as fast", "Stay on the CPU", "cheaper; it takes 2.00 ms"}));
}

TEST(Verdict, CountsTheGpusOwnCodecWhereItWasMeasured) {
  Profile profile = made_up_profile(9, 1, 12);
  profile.runs[0].jpeg = Figure::of({10});
  profile.runs[1].jpeg = Figure::of({400});
  EXPECT_TRUE(mentions(
      verdict_of(profile),
      {"From JPEG to JPEG, the GPU takes 10.0 ms and the CPU 400 ms, so the GPU is 40× as fast"}));
  EXPECT_FALSE(mentions(verdict_of(profile), {"Decoding adds"}));
}

TEST(Verdict, CallsASmallOrUncertainLeadATie) {
  EXPECT_TRUE(mentions(verdict_of(made_up_profile(9, 1, 10.4)), {"running process, it is a tie"}));
  Profile profile = made_up_profile(9, 1, 12);
  EXPECT_TRUE(mentions(verdict_of(profile), {"running process, the GPU wins"}));
  EXPECT_TRUE(noise_warnings(profile).empty());
  profile.runs[1].wall = Figure::of({6, 8, 12, 16, 18});
  EXPECT_TRUE(mentions(verdict_of(profile), {"running process, it is a tie"}));
  EXPECT_TRUE(mentions(noise_warnings(profile).at(0), {"cpu", "noisy", "27%"}));
}

TEST(Verdict, SaysWhenStartingHasPaidForItself) {
  Profile profile = made_up_profile(9, 1, 30);
  // 300 + 15 × 10 is 15 × 30.
  EXPECT_EQ(images_to_pay_back(profile), 15);
  profile.runs[0].first_run_ms += 50;
  profile.runs[0].streams_ms = 31;
  profile.runs[1].first_run_ms += 20;
  EXPECT_TRUE(mentions(verdict_of(profile),
                       {"fresh process, the CPU wins", "360 ms, of which 300 ms is start-up",
                        "after 19 images", "running process, the GPU wins"}));
  profile.images.push_back(profile.images[0]);
  EXPECT_TRUE(mentions(verdict_of(profile), {"these 2 images", "after 36 images"}));
  EXPECT_TRUE(mentions(verdict_of(made_up_profile(9, 1, 400)), {"fresh process, the GPU wins"}));
  EXPECT_EQ(images_to_pay_back(made_up_profile(9, 1, 5)), std::nullopt);
}

TEST(Verdict, CountsDecodingAndPinnedMemory) {
  Profile profile = made_up_profile(2, 0.2, 0.72);
  profile.runs[0].pinned = steady(0.3);
  profile.images[0].decode_ms = 174;
  EXPECT_TRUE(mentions(verdict_of(profile), {"the CPU wins only from ordinary memory",
                                             "0.300 ms, and the GPU wins", "174 ms", "within 5%"}));
}

TEST(Verdict, AddsUpAStepsPasses) {
  Profile profile = made_up_profile(0.01, 1, 100);
  profile.runs[0].phases = {{SpanKind::kernel, "gray", 1, steady(0.25)}};
  profile.runs[0].phases.resize(7, {SpanKind::kernel, "dilate", 1, steady(0.125)});
  EXPECT_TRUE(mentions(verdict_of(profile), {"\"dilate\" cheaper; it takes 0.750 ms in 6 passes"}));
}

TEST(Verdict, EndsWithTheChangeThatSavesMost) {
  EXPECT_TRUE(verdict_of(made_up_profile(2, 7, 100)).ends_with("cheaper; it takes 7.00 ms."));
  Profile too_large = made_up_profile(9, 1, 100);
  too_large.runs[0].resident.reset();
  too_large.runs[0].pinned = steady(6);
  EXPECT_TRUE(verdict_of(too_large).ends_with("use pinned host memory, which saves 4.00 ms."));
  Profile unfused = made_up_profile(0.01, 0.02, 100);
  unfused.steps = full_made_up_profile().steps;
  unfused.fused = false;
  EXPECT_TRUE(verdict_of(unfused).ends_with("let the steps fuse, which saves 0.125 ms."));
}

TEST(Verdict, WithoutAGpuSaysNothingOfOne) {
  Profile profile = made_up_profile(9, 1, 30);
  profile.runs.erase(profile.runs.begin());
  EXPECT_TRUE(
      verdict_of(profile).starts_with("The cpu backend takes 30.0 ms for one image in a running"));
  EXPECT_EQ(verdict_of(profile).find("GPU"), std::string::npos);
}

TEST(Bound, IsTheLargestPartOfAPassesTime) {
  const Steps steps = full_made_up_profile().steps;
  const auto bound = [&](std::size_t bytes, double ms) {
    return steps.bound_of({"", {}, false, bytes, 0, steady(ms), {}});
  };
  EXPECT_EQ(bound(200'000'000, 0.4), Bound::memory);
  EXPECT_EQ(bound(200'000'000, 0.41), Bound::arithmetic);
  EXPECT_EQ(bound(1'000'000, 0.01), Bound::launches);
  EXPECT_EQ(bound(1'000'000, 0.012), Bound::arithmetic);
  EXPECT_EQ(steps.saved_by_fusion(0), 0.125);
  EXPECT_EQ(steps.saved_by_fusion(3), std::nullopt);
}

TEST(BreakEven, IsTheLastCrossingOnLogarithmicAxes) {
  const auto series = [](const std::vector<double>& times) {
    Series made;
    for (const double ms : times)
      made.points.push_back({std::pow(100, made.points.size()), steady(ms)});
    return made;
  };
  EXPECT_DOUBLE_EQ(break_even(series({2, 20}), series({1, 40})).value(), 10);
  EXPECT_DOUBLE_EQ(break_even(series({2, 1, 2, 1}), series({1, 2, 1, 2})).value(), 1e5);
  EXPECT_EQ(break_even(series({1, 1}), series({2, 2})), std::nullopt);
  EXPECT_EQ(break_even(series({2, 1, 2}), series({1, 2, 1})), std::nullopt);
}

}  // namespace
}  // namespace warplight
