#include "engine/profile.h"

#include "core/chain_text.h"
#include "support/errors.h"
#include "support/gpu.h"
#include "support/images.h"

namespace warplight {
namespace {

Samples samples(std::initializer_list<double> values) {
  Samples made;
  for (const double value : values) made.add(value);
  return made;
}

Profile made_up(double transfer_ms, double kernel_ms, double cpu_ms) {
  Profile profile;
  profile.runs.resize(2);
  Run& gpu = profile.runs[0];
  gpu.backend = BackendKind::cuda;
  gpu.phases = {{SpanKind::upload, "", 0, samples({transfer_ms})},
                {SpanKind::kernel, "", 0, samples({kernel_ms})}};
  gpu.wall = samples({transfer_ms + kernel_ms});
  gpu.resident = samples({kernel_ms});
  profile.runs[1].wall = samples({cpu_ms});
  return profile;
}

TEST(Samples, TheMedianAndSpreadIgnoreAnOutlier) {
  const Samples five = samples({4, 1, 900, 2, 3});
  EXPECT_EQ(five.median(), 3);
  EXPECT_EQ(five.spread(), 2);
  EXPECT_EQ(samples({1, 2}).median(), 1.5);
}

TEST(Samples, OnlyEnoughCloseSamplesAreSteady) {
  EXPECT_FALSE(samples({5, 5, 5}).steady());
  EXPECT_FALSE(samples({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}).steady());
  EXPECT_TRUE(samples({5, 5, 5, 5.01, 5.02, 5, 5, 5, 5, 9}).steady());
}

TEST(Verdict, IsWillingToSayNo) {
  EXPECT_TRUE(mentions(verdict_of(made_up(1.5, 0.5, 1)),
                       {"The CPU wins", "75% is transfer", "the GPU is 2.0× as fast"}));
  EXPECT_TRUE(mentions(verdict_of(made_up(1, 4, 2)), {"the CPU is still 2.0× as fast"}));
  EXPECT_TRUE(
      mentions(verdict_of(made_up(9, 1, 100)), {"The GPU wins", "10.0 ms", "100× as fast"}));
  EXPECT_TRUE(mentions(verdict_of(made_up(9, 1, 10.1)), {"tie"}));
}

TEST(Profile, OnTheGpuEveryPhaseIsMeasuredBesideTheCpu) {
  SKIP_WITHOUT_GPU();
  const Image image = image_of({{640, 480}, rgb8}, {9});
  const Profile profile =
      profile_chain(image, parse_chain("blur | invert | gray"), {.backend = {}, .budget_ms = 50});
  ASSERT_EQ(profile.runs.size(), 2U);
  std::vector<std::string> phases;
  for (const Phase& phase : profile.runs[0].phases) {
    phases.push_back(concat(phase.name, " ", phase.bytes / (640UL * 480)));
    EXPECT_GE(phase.time.count(), 5);
    EXPECT_GT(phase.time.median(), 0);
  }
  EXPECT_EQ(phases, (std::vector<std::string>{"upload 3", "RGB to RGBA 7", "blur 8",
                                              "invert | gray 5", "download 1"}));
  EXPECT_TRUE(profile.runs[0].pinned && profile.runs[0].resident);
  EXPECT_EQ(profile.runs[1].backend, BackendKind::cpu);
}

}  // namespace
}  // namespace warplight
