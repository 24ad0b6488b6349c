#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "engine/profiling/baseline.h"
#include "engine/profiling/reports.h"
#include "support/errors.h"
#include "support/made_up_profile.h"

namespace warplight {
namespace {

std::string whole_table(const Profile& profile) {
  return profile_table(profile, {ProfileView::phases, ProfileView::steps, ProfileView::timeline,
                                 ProfileView::sweep, ProfileView::transfers});
}

TEST(ProfileJson, ReadsBackAsTheSameProfile) {
  const Profile profile = full_made_up_profile();
  const Profile read = parse_profile(profile_json(profile), "a.json");
  EXPECT_EQ(profile_json(read), profile_json(profile));
  EXPECT_EQ(whole_table(read), whole_table(profile));
  EXPECT_EQ(read.runs.at(0).resident->p95, 2);
  EXPECT_EQ(read.traces.at(0).spans.at(3).kind, SpanKind::download);
}

TEST(ProfileJson, OpensWithOnlyTheKeysThatEveryVersionHasHad) {
  const Profile profile = parse_profile(
      "\xEF\xBB\xBF"
      R"({"version": 1, "machine": {"gpu": null, "driver": null, "cpu": "A CPU", "threads": 2, "build": "b"},
      "image": "sample:320x200", "decode_ms": 4.5, "input": {"width": 320, "height": 200, "format": "gray 16-bit"},
      "chain": "gray", "verdict": "v", "notes": ["n"],
      "runs": [{"backend": "cpu", "startup_ms": 0.1, "first_run_ms": 3, "wall_ms": 0.5, "wall_spread_ms": 0.25, "strips": 1,
                "phases": [{"kind": "kernel", "name": "gray", "median_ms": 0.4, "spread_ms": 0.1, "bytes": 9, "samples": 7}]}]})",
      "old.json");
  EXPECT_EQ(profile.input, (Shape{{320, 200}, {Depth::u16, false, false}}));
  EXPECT_EQ(profile.images.at(0).decode_ms, 4.5);
  EXPECT_EQ(profile.runs.at(0).wall.spread, 0.25);
  EXPECT_TRUE(std::isnan(profile.runs.at(0).wall.mean));
  EXPECT_EQ(profile.runs.at(0).phases.at(0).time.count, 7);
  EXPECT_TRUE(mentions(whole_table(profile), {"0.400", "has no steps"}));
}

TEST(ProfileJson, SaysWhatIsWrongWithAFile) {
  const auto error_in = [](const std::string& text) {
    return error_of([&] { parse_profile(text, "p.json"); });
  };
  const auto changed = [&](const char* place, const nlohmann::json& value) {
    auto json = nlohmann::json::parse(profile_json(full_made_up_profile()));
    json[nlohmann::json::json_pointer(place)] = value;
    return error_in(json.dump());
  };
  EXPECT_TRUE(mentions(error_in("{\"version\": 1, "), {"p.json", "not JSON"}));
  EXPECT_TRUE(mentions(error_in("[]"), {"version is missing"}));
  EXPECT_TRUE(mentions(error_in(std::string(100'000, '[')), {"nested"}));
  EXPECT_TRUE(mentions(changed("/version", 2), {"version 2"}));
  EXPECT_TRUE(mentions(changed("/runs/0/wall_ms", "fast"), {"runs: wall_ms", "not a number"}));
  EXPECT_TRUE(mentions(changed("/runs/1/phases/0/kind", "nap"), {"nap", "unknown"}));
  EXPECT_TRUE(mentions(changed("/runs", nlohmann::json::array()), {"no runs"}));
  EXPECT_TRUE(mentions(changed("/notes", 3), {"notes", "wrong type"}));
}

TEST(ProfileCsv, HasARowAPhaseAndKeepsTextAsText) {
  Profile profile = made_up_profile(8, 2, 40);
  profile.images[0].name = "=cmd(\"a,b\").png";
  const std::string csv = profile_csv(profile, {ProfileView::phases});
  const std::vector<std::string_view> lines = split(trimmed(csv), '\n');
  ASSERT_EQ(lines.size(), 5U);
  EXPECT_EQ(lines[1],
            "\"phases\",\"cuda\",\"upload\",\"upload\",6,720000,5,6,0,0,6,6,,"
            "\"'=cmd(\"\"a,b\"\").png\",\"blur sigma=2\"\r");
  profile.images[0].name = "é.png";
  EXPECT_TRUE(profile_csv(profile, {}).starts_with("\xEF\xBB\xBFview,"));
}

TEST(TraceEvents, HaveAThreadForEachStreamWhoseSlicesNeverOverlap) {
  const auto events =
      nlohmann::json::parse(profile_trace_events(full_made_up_profile()))["traceEvents"];
  std::map<int, double> ends;
  int slices = 0;
  for (const auto& event : events) {
    if (event["ph"] != "X") continue;
    ++slices;
    EXPECT_GE(event["ts"], ends[event["tid"]]);
    EXPECT_NEAR(event["dur"], 1000, 0.01);
    ends[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
  }
  EXPECT_EQ(slices, 4);
  EXPECT_EQ(ends.size(), 2U);
  EXPECT_TRUE(mentions(events.dump(), {"stream 1", "stream 2"}));
}

TEST(ProfileTable, StartsWithTheVerdict) {
  EXPECT_TRUE(whole_table(full_made_up_profile()).starts_with("A made-up verdict.\n"));
}

Profile noisy_profile() {
  Profile noisy = made_up_profile(8, 2, 200);
  noisy.runs[1].wall = Figure::of({38, 42, 200, 400, 700});
  return noisy;
}

TEST(Baseline, AllowsForNoiseAndNoMore) {
  const auto against = [](const Profile& now) {
    return compare_with_baseline(now, made_up_profile(8, 2, 40));
  };
  EXPECT_EQ(against(made_up_profile(8, 2.1, 43.9)).outcome(), Outcome::no_slower);
  EXPECT_EQ(against(made_up_profile(1, 1, 1)).outcome(), Outcome::no_slower);
  EXPECT_EQ(against(made_up_profile(8, 2, 44.1)).outcome(), Outcome::slower);
  // The bus would hide this kernel's regression, and the resident time shows it.
  EXPECT_TRUE(mentions(against(made_up_profile(8, 2.5, 40)).verdict(),
                       {"A regression", "resident", "+25%"}));
  EXPECT_TRUE(mentions(against(noisy_profile()).verdict(), {"Not clear", "+400%"}));
}

TEST(Baseline, IsMeasuredAgainUntilTheAnswerIsClear) {
  const Profile before = made_up_profile(8, 2, 40);
  const Profile slow = made_up_profile(8, 2, 80);
  const auto settled = [&](const std::vector<Profile>& rounds) {
    std::size_t next = 1;
    Profile profile = rounds[0];
    const BaselineReport report = measure_until_clear(
        profile, before, false, [&](int /*effort*/) { return rounds.at(next++); });
    EXPECT_EQ(next, rounds.size());
    EXPECT_EQ(profile.runs[1].wall.median, rounds.back().runs[1].wall.median);
    EXPECT_EQ(profile.runs[1].first_run_ms, rounds[0].runs[1].first_run_ms);
    return report.outcome();
  };
  EXPECT_EQ(settled({before}), Outcome::no_slower);
  EXPECT_EQ(settled({slow, before}), Outcome::no_slower);
  EXPECT_EQ(settled({noisy_profile(), slow, slow}), Outcome::slower);
  EXPECT_EQ(settled(std::vector(4, noisy_profile())), Outcome::unclear);
}

TEST(Baseline, SaysWhatTheTwoDoNotShare) {
  Profile now = made_up_profile(8, 2, 40);
  now.chain = "invert";
  now.machine.gpu = "Another GPU";
  Profile before = made_up_profile(8, 2, 40);
  EXPECT_TRUE(
      mentions(compare_with_baseline(now, before).table(), {"chain: blur sigma=2", "GPU: A GPU"}));
  now.runs.pop_back();
  before.runs.erase(before.runs.begin());
  EXPECT_TRUE(mentions(error_of([&] { compare_with_baseline(now, before); }), {"cpu", "cuda"}));
}

}  // namespace
}  // namespace warplight
