#include <nlohmann/json.hpp>

#include "engine/files/image_file.h"
#include "support/command_line.h"

namespace warplight {
namespace {

class ProfileCommand : public CommandLine {
 protected:
  const std::string job_ = "profile sample:320x200 --preset inspection --backend cpu ";
};

TEST_F(ProfileCommand, WritesEveryExportWithoutADisplay) {
  const Outcome outcome = warplight(job_ +
                                    "--view phases,steps --view timeline,transfers --json p.json "
                                    "--csv p.csv --trace t.json --chart c.PNG");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(mentions(outcome.out,
                       {"p95", "alone: threshold", "kkk", "none was measured", "would help most"}));
  EXPECT_TRUE(mentions(folder_.read("p.csv"), {"\"gray | threshold\"", "\"alone\""}));
  EXPECT_EQ(nlohmann::json::parse(folder_.read("t.json"))["traceEvents"].back()["name"], "resize");
  EXPECT_EQ(load_image(folder_ / "c.PNG").shape().size.width, 2200);
  const auto phase = nlohmann::json::parse(folder_.read("p.json"))["runs"][0]["phases"][0];
  for (const char* key :
       {"samples", "median_ms", "mean_ms", "variance_ms2", "uncertainty_ms", "min_ms", "p95_ms"}) {
    EXPECT_TRUE(phase[key].is_number()) << key;
  }
  const Outcome piped = warplight(job_ + "--sweep dilate.size --csv - --chart c.pdf");
  EXPECT_TRUE(piped.out.starts_with("view,backend,")) << piped.err;
  EXPECT_TRUE(mentions(piped.out, {"\"sweep\",\"cpu\",\"dilate size"}));
  EXPECT_TRUE(folder_.read("c.pdf").starts_with("%PDF"));
}

TEST_F(ProfileCommand, ExitsWithOneOnlyIfSlowerThanTheBaseline) {
  auto saved = nlohmann::json::parse(warplight(job_ + "--json -").out);
  const auto against = [&](double ms) {
    saved["runs"][0]["wall_ms"] = ms;
    saved["runs"][0]["wall_spread_ms"] = saved["runs"][0]["wall_uncertainty_ms"] = 0;
    folder_.write("base.json", saved.dump());
    return warplight(job_ + "--baseline base.json --threads 1");
  };
  EXPECT_EQ(against(1e9).status, 0);
  // No noise explains a time before the start.
  const Outcome slower = against(-1e9);
  EXPECT_EQ(slower.status, 1);
  EXPECT_TRUE(mentions(slower.out, {"slower", "A regression"}));
}

TEST_F(ProfileCommand, FailsIfABackendOfTheBaselineWasNotMeasured) {
  auto saved = nlohmann::json::parse(warplight(job_ + "--json -").out);
  saved["runs"][0]["wall_ms"] = 1e9;
  saved["runs"][1] = saved["runs"][0];
  saved["runs"][0]["backend"] = "cuda";
  folder_.write("base.json", saved.dump());
  const Outcome outcome =
      warplight("profile in.pgm --chain invert --baseline base.json", "CUDA_VISIBLE_DEVICES=");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.out.starts_with("Not clear: the baseline has \"cuda\"")) << outcome.out;
}

TEST_F(ProfileCommand, RefusesBeforeMeasuring) {
  expect_refusal(warplight(job_ + "--chart c.svg"), 2, {"c.svg", ".png or .pdf"});
  expect_refusal(warplight(job_ + "--json - --csv -"), 2, {"two reports"});
  expect_refusal(warplight(job_ + "--csv missing/p.csv"), 2, {"no folder"});
  expect_refusal(warplight(job_ + "--sweep dilate.shape"), 2, {"dilate.shape", "dilate.size"});
  expect_refusal(warplight(job_ + "--baseline in.pgm"), 2, {"in.pgm", "as a profile"});
  expect_refusal(warplight(job_ + "missing.png"), 2, {"missing.png"});
  expect_refusal(warplight(job_ + "in.pgm --trace in.pgm"), 2, {"also an input"});
}

}  // namespace
}  // namespace warplight
