#include "core/chain/chain_text.h"
#include "engine/profiling/checks.h"
#include "engine/profiling/profiler.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/faulty_backend.h"

namespace warplight {
namespace {

class Profiling : public testing::Test {
 protected:
  Profile profile(std::string_view chain, const std::vector<Image>& more = {}) {
    chain_ = parse_chain(chain);
    std::vector<Subject> subjects = {{"first", [this] { return image_; }}};
    for (const Image& image : more) subjects.push_back({"another", [image] { return image; }});
    return profile_chain(subjects, chain_, options_);
  }
  Sweep sweep(Profile& profile, const std::string& over) {
    add_sweep(profile, over, image_, chain_, options_);
    return profile.sweep.value();
  }

  Random random_{5};
  Image image_ = noise_image({{640, 480}, rgb8}, random_);
  Chain chain_;
  ProfileOptions options_{.backend = BackendKind::cpu, .budget_ms = 0};
};

std::vector<std::string> names_of(const std::vector<PassFigures>& passes) {
  std::vector<std::string> names;
  for (const PassFigures& pass : passes) {
    names.push_back(concat(pass.alone ? "- " : "", pass.name, " ", pass.steps.front()));
  }
  return names;
}

TEST_F(Profiling, TimesEveryPassAndEveryFusedStepAlone) {
  const Profile measured = profile("invert | !blur | gamma value=2 | blur | invert | open");
  EXPECT_EQ(names_of(measured.steps.passes),
            (std::vector<std::string>{"invert | gamma 0", "- invert 0", "- gamma 2", "blur 3",
                                      "invert 4", "open 5", "open 5"}));
  for (const PassFigures& pass : measured.steps.passes) {
    EXPECT_FALSE(pass.gpu);
    EXPECT_GE(pass.cpu.value().count, 5);
    EXPECT_EQ(pass.bytes, 640U * 480 * 6);
  }
  EXPECT_FALSE(measured.steps.floors);
}

TEST_F(Profiling, AListIsTheSumOfItsImages) {
  const Profile measured = profile("invert", {image_of({{10, 10}, gray8}, {1})});
  ASSERT_EQ(measured.images.size(), 2U);
  EXPECT_EQ(measured.runs[0].phases.at(0).bytes, 640U * 480 * 6 + 200);
  EXPECT_EQ(measured.runs[0].wall.samples.at(4),
            measured.images[0].wall[0].samples.at(4) + measured.images[1].wall[0].samples.at(4));
}

TEST_F(Profiling, ReportsProgressAndCanBeStopped) {
  std::stop_source stop;
  std::vector<double> shares;
  options_.stop = stop.get_token();
  options_.progress = [&](double share, const std::string& /*what*/) {
    shares.push_back(share);
    if (share > 0) stop.request_stop();
  };
  EXPECT_THROW(profile("invert | gamma value=2"), Cancelled);
  EXPECT_EQ(shares.front(), 0);
  EXPECT_LT(shares.back(), 1);
}

TEST_F(Profiling, SweepsAParameterByNameOrNumber) {
  Profile measured = profile("invert | box");
  const std::vector<SweepPoint> points = sweep(measured, "Box.Size").series.at(0).points;
  EXPECT_GE(points.size(), 6U);
  EXPECT_TRUE(std::ranges::is_sorted(points, {}, &SweepPoint::x));
  EXPECT_EQ(sweep(measured, "2.size").series.at(0).points.back().x, points.back().x);
  EXPECT_TRUE(mentions(error_of([&] { check_sweep("box.sise", chain_); }), {"box.size"}));
  EXPECT_TRUE(
      mentions(error_of([] { check_sweep("box.size", parse_chain("box | box")); }), {"1.size"}));
  EXPECT_NO_THROW(check_sweep("soft.size", parse_chain("box as=soft | box")));
}

TEST_F(Profiling, TimesTheWorkOnThePreviousFrameToo) {
  const Profile measured = profile("blur as=now | blur from=@previous | difference image=@now");
  EXPECT_EQ(std::ranges::count(measured.steps.passes, "blur", &PassFigures::name), 2);
}

TEST_F(Profiling, ASweepOverSizeLeavesOutWhatTheChainCannotRun) {
  Profile measured = profile("crop width=600 height=400");
  const Sweep sizes = sweep(measured, "size");
  EXPECT_NEAR(sizes.series.at(0).points.front().x, 0.3, 0.01);
  EXPECT_TRUE(mentions(sizes.summary, {"left out", "crop"}));
  EXPECT_TRUE(sweep(measured, "strips").series.empty());
}

TEST_F(Profiling, AWrongResultGetsNoTime) {
  Streamer faulty({{[] { return std::make_unique<FaultyBackend>("gamma", Rect{0, 0, 1, 1}, 9); }}});
  EXPECT_TRUE(mentions(
      error_of([&] { checked_result(faulty, image_, parse_chain("invert | gamma value=2"), {}); }),
      {"step 2 (gamma)", "at 0,0", "no time"}));
  EXPECT_TRUE(
      mentions(error_of([&] { check_same(poisoned(Image(image_.shape())), image_, "in strips"); }),
               {"in strips is wrong"}));
}

TEST_F(Profiling, OnTheGpuEveryPhaseIsMeasuredBesideTheCpu) {
  SKIP_WITHOUT_GPU();
  options_.backend.reset();
  const Profile measured = profile("blur | invert | gray");
  ASSERT_EQ(measured.runs.size(), 2U);
  const auto& gpu = measured.runs[0];
  std::vector<std::string> phases;
  for (const Phase& phase : gpu.phases) {
    phases.push_back(concat(phase.name, " ", phase.bytes / (640UL * 480)));
    EXPECT_GE(phase.time.count, 5);
    EXPECT_GT(phase.time.median, 0);
  }
  EXPECT_EQ(phases, (std::vector<std::string>{"upload 3", "RGB to RGBA 7", "blur 8",
                                              "invert | gray 5", "download 1"}));
  EXPECT_TRUE(gpu.pinned && gpu.resident && measured.steps.floors);
  EXPECT_GT(gpu.startup_ms, 0);
  EXPECT_GT(total_ms(gpu.first_phases, SpanKind::allocate), 0);
  EXPECT_GT(total_ms(gpu.first_phases, SpanKind::release), 0);
  for (const PassFigures& pass : measured.steps.passes)
    EXPECT_TRUE(pass.gpu && pass.cpu) << pass.name;
  EXPECT_TRUE(mentions(join(measured.notes, " "), {"interop rows are left out"}));
}

TEST_F(Profiling, OnTheGpuEveryTransferAndSweepRunsWithinABudget) {
  SKIP_WITHOUT_GPU();
  options_.backend = BackendKind::cuda;
  options_.gpu_options.gpu_memory = 16 * megabyte;
  options_.strips = 4;
  Profile measured = profile("blur | auto-levels");
  add_transfers(measured, image_, chain_, options_);
  // Four sizes, two directions and three kinds of memory; two ways to allocate; seven to pad.
  EXPECT_EQ(measured.transfers.size(), 4U * 2 * 3 + 2 + 7);
  EXPECT_EQ(sweep(measured, "strips").series.at(1).points.size(), 9U);
  EXPECT_EQ(sweep(measured, "images").series.size(), 2U);
}

}  // namespace
}  // namespace warplight
