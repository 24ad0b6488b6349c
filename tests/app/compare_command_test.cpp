#include <nlohmann/json.hpp>

#include "engine/files/image_file.h"
#include "support/command_line.h"
#include "support/images.h"

namespace warplight {
namespace {

using CompareCommand = CommandLine;

TEST_F(CompareCommand, FailsOnAnyDifferenceFromAFileUnlessItIsTolerated) {
  folder_.write("theirs.pgm", "P5\n3 1\n255\n\xF5\xEB\x39");
  const std::string job = "compare in.pgm --chain invert --against theirs.pgm ";
  const Outcome outcome = warplight(job + "--json - --diff map.png");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["max_error"], 2);
  EXPECT_EQ(json["differing_pixels"], 1);
  EXPECT_EQ(json["worst"]["x"], 2);
  EXPECT_NEAR(json["psnr_db"].get<double>(), 10 * std::log10(255. * 255 * 3 / 4), 1e-9);
  EXPECT_EQ(json["steps"].size(), 1U);
  EXPECT_EQ(samples_of(load_image(folder_ / "map.png")),
            (std::vector<float>{0, 0, 0, 0, 0, 0, 252, 255, 170}));
  EXPECT_EQ(warplight(job + "--tolerance 1.9").status, 1);
  const Outcome tolerated = warplight(job + "--tolerance 2");
  EXPECT_EQ(tolerated.status, 0);
  EXPECT_TRUE(mentions(tolerated.out, {"within tolerance", "2 at 2,0"}));
}

TEST_F(CompareCommand, TwoBackendsPassWhileEveryStepKeepsItsTolerance) {
  const std::string job =
      "compare sample:600x400 --chain 'gray | !invert | blur sigma=3 | threshold' "
      "--backends cpu,reference ";
  const Outcome outcome = warplight(job + "--json -");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["max_error"], 255);
  ASSERT_EQ(json["steps"].size(), 3U);
  EXPECT_EQ(json["steps"][2]["step"], 4);
  EXPECT_EQ(json["steps"][2]["own"]["max_error"], 0);
  EXPECT_EQ(warplight(job + "--tolerance 254").status, 1);
}

TEST_F(CompareCommand, SaysUnderItsVerdictWhyALargeErrorIsWithinTolerance) {
  const std::string text = warplight(
                               "compare sample:600x400 --chain 'gray | blur sigma=3 | threshold' "
                               "--backends cpu,reference")
                               .out;
  EXPECT_TRUE(mentions(text.substr(0, text.find("largest error")),
                       {"within tolerance", "threshold turns", "into 255"}));
}

TEST_F(CompareCommand, CanIgnoreAlpha) {
  save_image(image_of({{4, 4}, rgba8}, {1, 2, 3, 255}), folder_ / "opaque.png");
  save_image(image_of({{4, 4}, rgba8}, {1, 2, 3, 0}), folder_ / "clear.png");
  EXPECT_EQ(warplight("compare opaque.png --against clear.png").status, 1);
  EXPECT_EQ(warplight("compare opaque.png --against clear.png --ignore-alpha").status, 0);
  EXPECT_EQ(warplight("compare clear.png --chain blur --ignore-alpha").status, 0);
}

TEST_F(CompareCommand, IdenticalImagesHaveNoPsnr) {
  const Outcome outcome = warplight("compare in.pgm --against in.pgm --json -");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_TRUE(json["psnr_db"].is_null());
  EXPECT_EQ(json["ssim"], 1);
}

TEST_F(CompareCommand, RefusesWhatItCannotCompare) {
  expect_refusal(warplight("compare sample:30x20 --against in.pgm"), 2, {"30×20", "3×1"});
  expect_refusal(warplight("compare in.pgm --chain invert --backends cpu"), 2, {"cuda,cpu"});
  expect_refusal(warplight("compare in.pgm other.pgm"), 2, {"--against"});
  expect_refusal(warplight("compare in.pgm --chain invert --diff in.pgm"), 2, {"also an input"});
  for (const char* report : {"compare sample:8x8 --chain gray --json", "ops --json",
                             "profile sample:8x8 --chain gray --csv"}) {
    expect_refusal(warplight(concat(report, " in.pgm")), 2, {"in.pgm exists", "--overwrite"});
  }
  expect_refusal(warplight("compare sample:8x8 --chain in.pgm"), 2, {"--chain-file"});
  expect_refusal(
      warplight("compare in.pgm --chain invert --backends cuda,cpu", "CUDA_VISIBLE_DEVICES="), 3,
      {"cuda"});
}

}  // namespace
}  // namespace warplight
