#include <nlohmann/json.hpp>

#include "support/command_line.h"
#include "support/gpu.h"
#include "support/own_code.h"

namespace warplight {
namespace {

class CodeCommand : public CommandLine {
 protected:
  [[nodiscard]] bool has_run() const { return std::filesystem::exists(logs_ / "ran"); }
  [[nodiscard]] std::string hostile() const {
    return concat("code pixel='", code_that_makes(logs_ / "ran"), "'\n");
  }

  FreshHome home_;
};

TEST_F(CodeCommand, TypedCodeRunsAndIsCompiledOnce) {
  const std::string chain = " in.pgm --chain 'code pixel=\"slider(k, 1, 0, 2); return k - p;\"";
  EXPECT_EQ(warplight("apply" + chain + "' -o out.pgm").status, 0);
  EXPECT_TRUE(folder_.read("out.pgm").ends_with("\n\xF5\xEB\x37"));
  const std::string no_compiler = "PATH=/nowhere";
  EXPECT_EQ(warplight("apply" + chain + " k=0.2' -o out.pgm", no_compiler).status, 0);
  EXPECT_TRUE(folder_.read("out.pgm").ends_with(std::string("\n\x29\x1F\0", 4)));
  expect_refusal(
      warplight("apply in.pgm --chain 'code pixel=\"return p * 3;\"' -o out.pgm", no_compiler), 3,
      {"needs c++"});
  EXPECT_EQ(warplight("compare" + chain + "' --tolerance 0").status, 0);
  EXPECT_TRUE(
      mentions(warplight("profile" + chain + "' --backend cpu --view steps --sweep code.k").out,
               {"code k"}));
}

TEST_F(CodeCommand, AChainFilesCodeNeedsTrustInEveryCommand) {
  folder_.write("look.chain", hostile());
  for (const char* command : {"apply in.pgm -o out.pgm", "batch in.pgm -o out", "compare in.pgm",
                              "profile in.pgm", "check in.pgm"})
    expect_refusal(warplight(concat(command, " --chain-file look.chain")), 2,
                   {"step 1 (code)", "--trust"});
  EXPECT_FALSE(has_run());
  EXPECT_FALSE(std::filesystem::exists(home_.folder() / "warplight/code"));
  const std::string apply = "apply in.pgm -o out.pgm --backend cpu --chain-file look.chain";
  EXPECT_EQ(warplight(apply + " --trust").status, 0);
  EXPECT_TRUE(has_run());
  EXPECT_EQ(warplight(apply).status, 0);
}

TEST_F(CodeCommand, AFolderWithAHostileSidecarIsBatchedWithoutRunningIt) {
  ASSERT_EQ(shell("mkdir shoot && cp in.pgm shoot/a.pgm && cp in.pgm shoot/b.pgm").status, 0);
  folder_.write("shoot/a.pgm.chain", hostile());
  EXPECT_EQ(warplight("batch shoot --chain invert -o plain").status, 0);
  // What is typed beside it lends it no trust.
  const Outcome outcome =
      warplight("batch shoot --saved --chain 'code pixel=\"return 1 - p;\"' -o out");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"a.pgm", "--trust"}));
  EXPECT_EQ(folder_.read("out/b.pgm"), folder_.read("plain/b.pgm"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out/a.pgm"));
  EXPECT_FALSE(has_run());
  EXPECT_EQ(warplight("batch shoot --saved --trust --backend cpu -o out").status, 0);
  EXPECT_TRUE(has_run());
}

TEST_F(CodeCommand, ARefusalNamesAllThatTrustWouldRun) {
  folder_.write("in.pgm.chain", hostile());
  folder_.write("second.pixel", "return p / 3;");
  folder_.write("look.chain", "code pixel='return p / 2;'\ncode file=second.pixel");
  expect_refusal(warplight("batch in.pgm --saved --chain-file look.chain -o out"), 2,
                 {"the code in step 1", "second.pixel", "in.pgm.chain"});
}

TEST_F(CodeCommand, ABatchIsRedoneWhenOnlyAHeaderHasChanged) {
  folder_.write("a.pixel", "#include \"k.h\"\nreturn p * k;");
  for (const auto& [factor, last] : {std::pair("0.5", '\x64'), {"0.1", '\x14'}}) {
    folder_.write("k.h", concat("constexpr float k = ", factor, ';'));
    EXPECT_EQ(warplight("batch in.pgm --chain 'code file=a.pixel' -o out").status, 0);
    EXPECT_EQ(folder_.read("out/in.pgm").back(), last);
  }
}

TEST_F(CodeCommand, CheckSaysWhatItCannotCheck) {
  expect_refusal(warplight("check in.pgm --chain invert"), 2, {"no kernel or code step"});
  expect_refusal(warplight("check in.pgm --chain 'code pixel=\"return p;\"' --sweep block"), 2,
                 {"only a kernel step"});
  SKIP_WITHOUT_NVRTC();
  const std::string chain =
      concat(" in.pgm --chain 'kernel like=invert file=", example("dropped_tail.cu"), '\'');
  const std::string no_gpu = "CUDA_VISIBLE_DEVICES=";
  const Outcome outcome = warplight("check" + chain, no_gpu);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_TRUE(mentions(outcome.out, {"invert compiles, and nothing was run", "registers"}));
  expect_refusal(warplight("compare" + chain, no_gpu), 3, {"cannot be compared"});
  for (const char* command :
       {"apply -o out.png", "batch -o out --format png", "compare --backend cpu", "profile"}) {
    const Outcome stood_in = warplight(command + chain, no_gpu);
    EXPECT_TRUE(mentions(stood_in.out + stood_in.err, {"our kernel did not run"})) << command;
  }
}

TEST_F(CodeCommand, CheckReportsAKernelInEveryForm) {
  SKIP_WITHOUT_GPU();
  const std::string faulty =
      concat(" sample:300x200 --chain 'kernel like=invert file=", example("dropped_tail.cu"), '\'');
  EXPECT_EQ(warplight("check --marks marks.png --json faulty.json" + faulty).status, 1);
  EXPECT_TRUE(
      nlohmann::json::parse(folder_.read("faulty.json"))["candidates"][0]["time"].is_null());
  EXPECT_FALSE(folder_.read("marks.png").empty());
  expect_refusal(warplight("apply -o out.png" + faulty), 2, {"never writes"});

  const std::string sound = concat(
      " sample:300x200 --chain 'kernel like=\"blur sigma=2\" entry=naive file=", example("blur.cu"),
      '\'');
  const Outcome outcome = warplight("check --sweep entry --chart times.png --json -" + sound);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(nlohmann::json::parse(outcome.out)["candidates"][1]["time"]["median_ms"], 0);
  EXPECT_FALSE(folder_.read("times.png").empty());
  EXPECT_TRUE(mentions(warplight("apply -v -o out.png" + sound).err, {"ran on cuda"}));
  EXPECT_EQ(warplight("compare" + sound).status, 0);
  EXPECT_TRUE(mentions(warplight("profile --view steps" + sound).out, {"kernel"}));
}

}  // namespace
}  // namespace warplight
