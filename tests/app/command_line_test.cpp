#include "support/command_line.h"

#include <nlohmann/json.hpp>

#include "core/chain/operation.h"
#include "support/gpu.h"
#include "support/two_pages.h"

namespace warplight {
namespace {

TEST_F(CommandLine, APresetIsABuiltInOneOrElseOneThatWasSaved) {
  const std::string apply =
      " >/dev/null; XDG_DATA_HOME=$PWD $warplight apply in.pgm -o - --preset ";
  const std::string save = "mkdir -p warplight/presets; echo invert | tee warplight/presets/";
  EXPECT_EQ(shell(save + "'Old film.chain'" + apply + "'Old film'").out, "\xF5\xEB\x37");
  EXPECT_EQ(shell(save + "thumbnail.chain" + apply + "thumbnail").out,
            warplight("apply in.pgm -o - --preset thumbnail").out);
}

TEST_F(CommandLine, ApplyWritesTheChainsResult) {
  for (const char* options :
       {"", "--backend reference --strips 9", "--backend cpu --threads 1 --no-fuse"}) {
    EXPECT_EQ(warplight(concat("apply in.pgm --chain 'invert | add value=1' -o out.pgm ", options))
                  .status,
              0);
    EXPECT_TRUE(folder_.read("out.pgm").ends_with("255\n\xF6\xEC\x38")) << options;
  }
  EXPECT_EQ(warplight("apply in.pgm --chain '' --depth 16 -o out.pgm").status, 0);
  EXPECT_TRUE(folder_.read("out.pgm").ends_with("65535\n\x0A\x0A\x14\x14\xC8\xC8"));
}

TEST_F(CommandLine, BadInputGetsOneLineAndStatus2) {
  folder_.write("notes.png", "not a picture");
  expect_refusal(warplight("apply gone.png --preset photo -o out.png"), 2,
                 {"gone.png", "No such file"});
  expect_refusal(warplight("apply notes.png --preset photo -o out.png"), 2,
                 {"notes.png", "not an image"});
  expect_refusal(warplight("apply in.pgm --chain 'gary' -o out.png"), 2, {"gary", "\"gray\""});
  expect_refusal(warplight("apply in.pgm --chain 'add image=gone.png' -o out.png"), 2,
                 {"step 1 (add)", "gone.png"});
  expect_refusal(warplight("apply in.pgm --preset foto -o out.png"), 2, {"foto", "photo"});
  expect_refusal(warplight("apply in.pgm --preset photo -o gone/out.png"), 2, {"gone/out.png"});
  expect_refusal(warplight("apply in.pgm --preset photo -o out.doc"), 2, {"out.doc", "png"});
  expect_refusal(warplight("apply in.pgm --preset photo"), 2, {"--output"});
  expect_refusal(warplight("apply in.pgm -o out.png"), 2, {"--chain"});
  expect_refusal(warplight("aply in.pgm -o out.png"), 2, {"aply", "apply"});
  expect_refusal(warplight("apply in.pgm --chian gray -o out.png"), 2, {"--chian", "apply --help"});
  expect_refusal(warplight("ops >/dev/full"), 2, {"standard output"});
  expect_refusal(warplight("in.pgm"), 2, {"display"});
  EXPECT_EQ(folder_.file_count(), 2);
}

TEST_F(CommandLine, AFailedWriteLeavesTheOldFileWhole) {
  folder_.write("out.png", "old");
  expect_refusal(warplight("apply sample:300x200 --chain '' -o out.png", "ulimit -f 8;"), 2,
                 {"cannot write out.png"});
  EXPECT_EQ(folder_.read("out.png"), "old");
  EXPECT_EQ(folder_.file_count(), 2);
}

TEST_F(CommandLine, TheInputIsReplacedOnlyWhenAsked) {
  expect_refusal(warplight("apply in.pgm --chain invert -o ./in.pgm"), 2, {"--overwrite"});
  EXPECT_EQ(warplight("apply in.pgm --chain invert -o in.pgm --overwrite").status, 0);
  EXPECT_TRUE(folder_.read("in.pgm").ends_with("\xF5\xEB\x37"));
}

TEST_F(CommandLine, AnInputOfSeveralPagesIsNeverReplacedByItsFirst) {
  write_two_black_pages(folder_ / "pages.tif");
  expect_refusal(warplight("apply pages.tif --chain invert -o pages.tif --overwrite"), 2,
                 {"first page"});
  EXPECT_TRUE(mentions(warplight("apply pages.tif --chain invert -o out.tif").err, {"2 pages"}));
}

TEST_F(CommandLine, EveryCommandSaysWhatReadingLeftOut) {
  write_two_black_pages(folder_ / "pages.tif");
  for (const char* command : {"apply -o out.png --backend cpu", "compare --backends cpu,reference",
                              "batch -o out --overwrite --backend cpu", "profile --backend cpu"}) {
    for (const char* job :
         {" pages.tif --chain invert", " in.pgm --chain 'add image=pages.tif fit=center'"}) {
      const Outcome outcome = warplight(concat(command, job));
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_TRUE(mentions(outcome.out + outcome.err, {"pages.tif has 2 pages"})) << command << job;
    }
  }
}

TEST_F(CommandLine, WithoutAGpuAutoSaysWhyAndCudaNeverFallsBack) {
  const std::string no_gpu = "CUDA_VISIBLE_DEVICES=";
  expect_refusal(warplight("apply in.pgm --chain gray -o out.png --backend cuda", no_gpu), 3,
                 {"cuda is not available"});
  const Outcome heavy =
      warplight("apply sample:1500x1500 --chain 'median size=9' --threads 1 -o out.ppm -v", no_gpu);
  EXPECT_EQ(heavy.status, 0);
  EXPECT_TRUE(mentions(heavy.err, {"ran on cpu, because"}));
  EXPECT_FALSE(mentions(heavy.err, {"sooner"})) << heavy.err;
  const Outcome doctor = warplight("doctor", no_gpu);
  EXPECT_EQ(doctor.status, 0);
  EXPECT_TRUE(mentions(doctor.out, {"GPU", "Cure:", "OpenGL", "Interop"}));
}

TEST_F(CommandLine, AnOldDriverGetsItsCauseAndCure) {
  if (cuda_build().empty()) GTEST_SKIP() << "Skipped because this build has no kernels";
  const std::string old_driver = R"(LD_LIBRARY_PATH="${warplight%/*}/old-driver")";
  EXPECT_TRUE(mentions(warplight("doctor", old_driver).out,
                       {"supports only CUDA 11.8", "Cure: install one that supports CUDA 1"}));
  expect_refusal(warplight("apply in.pgm --chain gray -o out.png --backend cuda", old_driver), 3,
                 {"supports only CUDA 11.8"});
  EXPECT_TRUE(mentions(
      warplight("apply sample:1500x1500 --chain 'median size=9' --threads 1 -o out.ppm", old_driver)
          .err,
      {"ran on cpu", "supports only CUDA 11.8"}));
}

TEST_F(CommandLine, AutoGivesASmallJobToTheCpuAndSaysSo) {
  EXPECT_TRUE(mentions(warplight("apply sample:800x600 --preset photo -o out.ppm -v").err,
                       {"ran on cpu, because it should finish sooner"}));
}

TEST_F(CommandLine, ApplyPrintsNothingWhenAllIsWell) {
  folder_.write("frames_2x1_gray.raw", "abcd");
  for (const char* arguments : {"sample:800x600 --preset photo -o out.ppm",
                                "frames_2x1_gray.raw --chain invert -o out.raw"}) {
    const Outcome outcome = warplight(concat("apply ", arguments));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out + outcome.err, "") << arguments;
  }
  EXPECT_TRUE(
      mentions(warplight("apply frames_2x1_gray.raw --chain rotate -o out.raw").err, {"1x2 gray"}));
}

TEST_F(CommandLine, AutoGivesAHeavyJobToTheGpuAndSaysSo) {
  SKIP_WITHOUT_GPU();
  EXPECT_TRUE(mentions(warplight("apply sample:3000x2000 --chain 'median size=9' --threads 1 "
                                 "--devices 0,0 --gpu-memory 16 -o out.ppm -v")
                           .err,
                       {"ran on cuda, because it should finish sooner"}));
}

TEST_F(CommandLine, ADeviceThatIsNotThereIsNamed) {
  SKIP_WITHOUT_GPU();
  expect_refusal(warplight("apply in.pgm --chain gray -o out.png --backend cuda --devices 0,99"), 3,
                 {"99"});
}

TEST_F(CommandLine, ProfileJsonHoldsTheContractsKeysAndNothingElseIsPrinted) {
  const auto json = nlohmann::json::parse(
      warplight("profile sample:320x200 --preset inspection --backend cpu --json -").out);
  for (const char* key : {"version", "machine", "chain", "verdict"})
    EXPECT_TRUE(json.contains(key)) << key;
  ASSERT_EQ(json["runs"].size(), 1U);
  const auto& run = json["runs"][0];
  EXPECT_EQ(run["backend"], "cpu");
  EXPECT_GT(run["wall_ms"], 0);
  EXPECT_FALSE(run.contains("resident_ms"));
  ASSERT_EQ(run["phases"].size(), 3U);
  const auto& phase = run["phases"][0];
  EXPECT_EQ(phase["kind"], "kernel");
  EXPECT_EQ(phase["name"], "gray | threshold");
  EXPECT_EQ(phase["bytes"], 320 * 200 * (3 + 1));
  EXPECT_GT(phase["median_ms"], 0);
  EXPECT_GE(phase["samples"], 5);
}

TEST_F(CommandLine, OpsListsEveryOperation) {
  const Outcome table = warplight("ops --json ops.json");
  const auto json = nlohmann::json::parse(folder_.read("ops.json"));
  ASSERT_EQ(json["operations"].size(), operations().size());
  for (const Operation& operation : operations())
    EXPECT_TRUE(mentions(table.out, {operation.name}));
  EXPECT_TRUE(mentions(warplight("ops blur").out, {"sigma=2", "0 to 250"}));
  expect_refusal(warplight("ops blurr"), 2, {"\"blur\""});
}

TEST_F(CommandLine, OnTheGpuApplyWritesTheSameMaskAsReference) {
  SKIP_WITHOUT_GPU();
  for (const std::string backend : {"cuda", "reference"}) {
    EXPECT_EQ(warplight(concat("apply sample:1021x769 --preset inspection --backend ", backend,
                               " -o ", backend, ".pgm"))
                  .status,
              0);
  }
  EXPECT_GT(folder_.read("cuda.pgm").size(), 640U * 480);
  EXPECT_TRUE(folder_.read("cuda.pgm") == folder_.read("reference.pgm"));
}

}  // namespace
}  // namespace warplight
