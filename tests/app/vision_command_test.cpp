#include <csignal>

#include "engine/files/image_file.h"
#include "engine/reports/json.h"
#include "support/command_line.h"
#include "support/images.h"

namespace warplight {
namespace {

using namespace std::string_literals;

class VisionCommand : public CommandLine {
 protected:
  VisionCommand() { folder_.write("blobs.pgm", "P5\n5 1\n255\n\1\1\0\0\7"s); }

  Outcome apply(const std::string& arguments, const std::string& before = "") {
    return warplight(concat("apply --backend cpu ", arguments), before);
  }
};

TEST_F(VisionCommand, ApplyGivesMeasurementsAsJsonAndCsv) {
  const Outcome outcome =
      apply("blobs.pgm --chain 'measure as=all | components' --json - --csv rows.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  const Json tables = Json::parse(outcome.out).at("measurements");
  ASSERT_EQ(tables.size(), 2U);
  EXPECT_EQ(tables[0].at("as"), "all");
  EXPECT_EQ(tables[0].at("rows")[0].at("mean"), 1.8);
  EXPECT_EQ(
      tables[1].dump(),
      R"({"step":2,"name":"components","rows":[)"
      R"({"label":1,"area":2,"x":0,"y":0,"width":2,"height":1,"centroid_x":0.5,"centroid_y":0},)"
      R"({"label":2,"area":1,"x":4,"y":0,"width":1,"height":1,"centroid_x":4,"centroid_y":0}]})");
  EXPECT_TRUE(mentions(folder_.read("rows.csv"),
                       {"image,step,name,channel,count,mean,deviation,least,greatest,label,area,",
                        "\"blobs.pgm\",2,components,,,,,,,1,2,0,0,2,1,0.5,0\r\n"}));
  EXPECT_TRUE(mentions(apply("blobs.pgm --chain components -o out.png").err, {"--json"}));
}

TEST_F(VisionCommand, AReportReplacesNothingElse) {
  folder_.write("notes.json", "{}");
  expect_refusal(apply("blobs.pgm --chain measure --json notes.json"), 2, {"notes.json exists"});
  expect_refusal(apply("blobs.pgm --chain measure --csv blobs.pgm --overwrite"), 2,
                 {"also an input"});
  expect_refusal(apply("blobs.pgm --chain measure -o out.png --json out.png"), 2, {"both"});
  expect_refusal(apply("blobs.pgm --chain measure -o - --json -"), 2, {"standard output"});
  expect_refusal(apply("blobs.pgm --chain invert --csv rows.csv"), 2, {"components or measure"});
  for (int again = 0; again < 2; ++again)
    EXPECT_EQ(apply("blobs.pgm --chain measure --json a.json --csv a.csv").status, 0);
}

TEST_F(VisionCommand, ABatchWritesOneWholeTableEveryTime) {
  folder_.write("=1+1.pgm", folder_.read("blobs.pgm"));
  for (int again = 0; again < 2; ++again) {
    const Outcome outcome =
        warplight("batch =1+1.pgm in.pgm --chain components -o out --backend cpu");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(folder_.read("out/measurements.csv"),
              "image,step,name,label,area,x,y,width,height,centroid_x,centroid_y\r\n"
              "\"'=1+1.pgm\",1,components,1,2,0,0,2,1,0.5,0\r\n"
              "\"'=1+1.pgm\",1,components,2,1,4,0,1,1,4,0\r\n"
              "\"in.pgm\",1,components,1,3,0,0,3,1,1,0\r\n");
  }
  folder_.write("out/measurements.csv", "my own numbers");
  expect_refusal(warplight("batch in.pgm --chain measure -o out"), 2, {"measurements.csv exists"});
}

TEST_F(VisionCommand, CompareAndProfileTakeTablesIn) {
  const Outcome same = warplight(
      "compare blobs.pgm --chain 'invert | components from=@source' --backends cpu,reference "
      "--json out.json");
  EXPECT_EQ(same.status, 0) << same.err;
  EXPECT_TRUE(mentions(same.out, {"identical", "step 2 (components) have the same 2 rows"}));
  EXPECT_EQ(Json::parse(folder_.read("out.json")).at("steps")[1].at("own_table").at("equal"), true);
  // The two blur a level apart, and only the table shows it.
  const Outcome apart = warplight(
      "compare sample:200x100 --chain 'blur sigma=2 | measure | crop from=@source' --backends "
      "cpu,reference");
  EXPECT_EQ(apart.status, 0);
  EXPECT_TRUE(mentions(apart.out, {"within tolerance", "other numbers in", "mean"}));

  const Outcome profile = warplight(
      "profile sample:64x48 --chain 'difference image=@previous | components' --backend cpu --json "
      "-");
  ASSERT_EQ(profile.status, 0) << profile.err;
  const Json frames = Json::parse(profile.out).at("frames").at(0);
  EXPECT_GT(frames.at("frames_per_second"), 0);
  EXPECT_GT(frames.at("latency_ms"), 0);
}

TEST_F(VisionCommand, LayoutChwPutsTheChannelsFirst) {
  folder_.write("in.ppm", "P6\n5 1\n255\n\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17");
  ASSERT_EQ(apply("in.ppm --chain '' --layout chw -o out.npy").status, 0);
  EXPECT_TRUE(mentions(folder_.read("out.npy"),
                       {"'shape': (3, 1, 5)", "\n\1\4\7\12\15\2\5\10\13\16\3\6\11\14\17"}));
  EXPECT_TRUE(identical(load_image(folder_ / "out.npy"), load_image(folder_ / "in.ppm")));
  ASSERT_EQ(apply("in.pgm --chain standardize --layout chw -o out.npy").status, 0);
  EXPECT_TRUE(mentions(folder_.read("out.npy"), {"'<f4'", "'shape': (1, 1, 3)"}));
  expect_refusal(apply("in.ppm --chain '' --layout chw -o out.png"), 2, {"no planes"});
}

TEST_F(VisionCommand, ADumpOpensWithItsSizeTypeAndPitch) {
  folder_.write("dump.bin", "\x0A\x14\xC8-");
  const std::string layout = " --size 3x1 --type gray --pitch 4";
  EXPECT_EQ(apply("dump.bin --chain '' -o out.pgm" + layout).status, 0);
  EXPECT_EQ(folder_.read("out.pgm"), folder_.read("in.pgm"));
  EXPECT_EQ(warplight("compare in.pgm --backend cpu --against dump.bin" + layout).status, 0);
  expect_refusal(apply("in.pgm --chain '' -o out.pgm" + layout), 2, {"no header", "resize"});
  expect_refusal(apply("dump.bin --chain '' -o out.pgm --size 3x1"), 2, {"--type"});
}

TEST_F(VisionCommand, FramesGoThroughPipes) {
  folder_.write("frames", "\1\2\3\5\7\11\20\40\60");
  const Outcome moved = apply(
      "- --size 1x1 --type bgr24 --chain 'difference image=@previous | measure' -v -o - --csv "
      "rows.csv",
      "cat frames |");
  EXPECT_EQ(moved.status, 0) << moved.err;
  EXPECT_EQ(moved.out, "\0\0\0\4\5\6\13\31\47"s);
  EXPECT_TRUE(mentions(moved.err, {"1x1 bgr24"}));
  EXPECT_TRUE(mentions(folder_.read("rows.csv"),
                       {"frame,step,name,channel,", "\n2,2,measure,red,1,39,0,39,39\r\n"}));
  EXPECT_EQ(apply("in.pgm --chain invert -o -").out, "\xF5\xEB\x37");
  EXPECT_EQ(apply("- --size 9x1 --type gray --chain '' -o one.pgm <frames").status, 0);
  EXPECT_EQ(folder_.read("one.pgm"), "P5\n9 1\n255\n" + folder_.read("frames"));
  expect_refusal(apply("- --size 3x1 --type gray --chain '' -o one.pgm <frames"), 2,
                 {"more than one frame"});
  expect_refusal(apply("- --chain '' -o - <frames"), 2, {"--size"});
}

TEST_F(VisionCommand, BlueComesFirstOnlyInColoursThatCameSoOrAreNamedSo) {
  const std::string blue = "\xFF\0\0"s;
  folder_.write("a_1x1_bgr24.bin", blue);
  const auto written = [&](const std::string& chain, const std::string& name) {
    const Outcome outcome = apply(concat("a_1x1_bgr24.bin --chain '", chain, "' -o ", name));
    return name == "-" ? outcome.out : folder_.read(name);
  };
  for (const char* name : {"-", "out.raw"}) {
    EXPECT_EQ(written("", name), blue);
    EXPECT_EQ(written("convert code=rgb2hsv", name), "\x78\xFF\xFF");
  }
  EXPECT_EQ(written("", "b_1x1_rgb24.bin"), "\0\0\xFF"s);
  EXPECT_EQ(warplight("batch a_1x1_bgr24.bin --chain '' -o out").status, 0);
  EXPECT_EQ(folder_.read("out/a_1x1_bgr24.bin"), blue);
}

TEST_F(VisionCommand, ALayoutThatIsStatedForAStepsFileIsNotTheInputs) {
  folder_.write("black.raw", "\0\0\0"s);
  folder_.write("blue.ppm", "P6 1 1 255\n\0\0\xFF"s);
  const std::string adding = " --size 1x1 --type bgr24 --chain 'add image=black.raw'";
  EXPECT_EQ(apply("blue.ppm -o -" + adding).out, "\0\0\xFF"s);
  EXPECT_EQ(warplight("batch blue.ppm -o out --format raw" + adding).status, 0);
  EXPECT_EQ(folder_.read("out/blue.raw"), "\0\0\xFF"s);
  const std::string sample = apply("sample:1x1 --chain '' -o -").out;
  EXPECT_EQ(sample.size(), 3U);
  EXPECT_EQ(apply("sample:1x1 -o -" + adding).out, sample);
}

TEST_F(VisionCommand, ABatchFollowsACorrectedLayoutAndKeepsAnothersTable) {
  folder_.write("dump.bin", "\1\2\3");
  for (const char* type : {"rgb24", "bgr24"})
    warplight(concat("batch dump.bin --chain '' -o out --format ppm --size 1x1 --type ", type));
  EXPECT_TRUE(folder_.read("out/dump.ppm").ends_with("\3\2\1"));
  ASSERT_EQ(warplight("batch blobs.pgm --chain components -o rows").status, 0);
  expect_refusal(warplight("batch in.pgm --chain components -o rows"), 2,
                 {"other images", "--csv"});
  EXPECT_TRUE(mentions(folder_.read("rows/measurements.csv"), {"blobs.pgm"}));
}

TEST_F(VisionCommand, ABatchLeavesStandardOutputToATableThatGoesThere) {
  ASSERT_EQ(warplight("batch blobs.pgm --chain components -o filed").status, 0);
  const Outcome piped = warplight("batch blobs.pgm --chain components -o piped --csv -");
  EXPECT_EQ(piped.out, folder_.read("filed/measurements.csv"));
  EXPECT_TRUE(mentions(piped.err, {"1/1", "1 written"}));
}

TEST_F(VisionCommand, AStreamThatIsStoppedKeepsItsWholeFrames) {
  const Outcome stopped =
      shell(R"(mkfifo camera rows; "$warplight" apply camera --size 2x1 --type gray --backend cpu )"
            R"(--chain 'invert | measure' -o out.raw --csv - >rows & exec 4<rows 3>camera; )"
            R"(printf '\1\2\3' >&3; read -r heading <&4; read -r row <&4; kill $!; wait $!)");
  EXPECT_EQ(stopped.status, 128 + SIGTERM);
  EXPECT_EQ(folder_.read("out.raw"), "\xFE\xFD");
}

TEST_F(VisionCommand, NoOutputLosesItsNumbersBeliesItsNameOrReplacesItsInput) {
  for (const char* chain : {"distance", "components output=labels"}) {
    expect_refusal(apply(concat("blobs.pgm --chain '", chain, "' -o out.png")), 2,
                   {"would clip", "normalize"});
    EXPECT_EQ(apply(concat("blobs.pgm --chain '", chain, " | normalize' -o out.png")).status, 0);
  }
  for (const char* name : {"a_5x1_rgb24.raw", "a_4x1_gray.raw", "a_5x1_gray_pitch8.raw"})
    expect_refusal(apply(concat("blobs.pgm --chain '' -o ", name)), 2,
                   {"its name states another layout"});
  folder_.write("frames.raw", "\1\2");
  expect_refusal(apply("- --size 1x1 --type gray --chain invert -o frames.raw <frames.raw"), 2,
                 {"--overwrite"});
  EXPECT_EQ(folder_.read("frames.raw"), "\1\2");
  apply(
      "- --size 1000x1000 --type gray --chain measure -o - --csv rows.csv | head -c 1500000 | wc "
      "-c",
      "head -c 9000000 /dev/zero |");
  EXPECT_TRUE(mentions(folder_.read("rows.csv"), {"\n0,1,measure,"}));
}

TEST_F(VisionCommand, ATruncatedFrameIsAnErrorThatLosesNothing) {
  folder_.write("frames.raw", "1234567");
  folder_.write("out.raw", "old");
  const std::string job = " --size 3x1 --type gray --chain '' -o out.raw";
  expect_refusal(apply("frames.raw" + job), 2, {"truncated", "7 bytes"});
  EXPECT_EQ(apply("-" + job, "true |").status, 2);
  EXPECT_EQ(folder_.read("out.raw"), "old");
  const Outcome piped = apply("-" + job, "cat frames.raw |");
  EXPECT_EQ(piped.status, 2);
  EXPECT_TRUE(mentions(piped.err, {"truncated", "2 whole frames", "1 bytes of the 3"}));
  EXPECT_EQ(folder_.read("out.raw"), "123456");
}

}  // namespace
}  // namespace warplight
