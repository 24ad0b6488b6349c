#include "support/command_line.h"

namespace warplight {
namespace {

class BatchCommand : public CommandLine {
 protected:
  BatchCommand() { folder_.write("b.pgm", "P5\n1 1\n255\n\x01"); }
};

TEST_F(BatchCommand, GivesAPipePlainLinesAndASummary) {
  const Outcome first = warplight("batch . --chain invert -o new/out");
  EXPECT_EQ(first.status, 0) << first.err;
  EXPECT_TRUE(folder_.read("new/out/in.pgm").ends_with("\xF5\xEB\x37"));
  EXPECT_TRUE(mentions(first.out, {"1/2 new/out/", "2/2 new/out/", "2 written, 0 skipped, 0 failed",
                                   "decoding", "the chain on cpu", "encoding"}));
  EXPECT_EQ(first.out.find_first_of("\r\033"), std::string::npos);
  EXPECT_TRUE(mentions(first.err, {"running on cpu, because it should finish sooner"}));

  const Outcome again = warplight("batch . --chain invert -o new/out");
  EXPECT_EQ(again.status, 0);
  EXPECT_TRUE(mentions(again.out, {"0 written, 2 skipped"}));
}

TEST_F(BatchCommand, GivesATerminalABar) {
  const Outcome outcome =
      shell("script -qec '\"$warplight\" batch . --chain invert -o out' /dev/null");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, {"\r[###", "---] 1/2", "files/s", "s left", "2 written"}));
}

TEST_F(BatchCommand, ABadFileGivesStatus1AndTheRestAreDone) {
  folder_.write("a.png", "not a picture");
  const Outcome outcome = warplight("batch . gone.jpg --chain invert -o out --format .PGM");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"a.png", "not an image", "gone.jpg", "No such file"}));
  EXPECT_TRUE(mentions(outcome.out, {"2 written, 0 skipped, 2 failed"}));
  EXPECT_TRUE(folder_.read("out/b.pgm").ends_with("\xFE"));
}

TEST_F(BatchCommand, AFoldersOtherFilesAreCountedAndAreNoFailure) {
  for (const char* name : {"cat.gif", "notes", "clip.MOV", "._b.pgm", "b.pgm.chain"})
    folder_.write(name, "");
  const Outcome outcome = warplight("batch . --chain invert -o out");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"cat.gif and 2 other files: left out"}));
  EXPECT_EQ(warplight("batch out --chain invert -o again --backend cpu").err, "");
}

TEST_F(BatchCommand, BadUsageIsRefusedBeforeAnyWork) {
  folder_.write("b.ppm", "P6\n1 1\n255\nabc");
  expect_refusal(warplight("batch . --chain invert -o out --format png"), 2,
                 {"b.pgm and ", "b.ppm would both be written as out/b.png"});
  expect_refusal(warplight("batch . --chain invert -o out --format doc"), 2, {"doc", "png"});
  expect_refusal(warplight("batch . --chain invert -o out --devices 0,x"), 2, {"0,x", "all"});
  expect_refusal(warplight("batch . --chain invert -o out --gpu-memory 0"), 2, {"--gpu-memory"});
  expect_refusal(warplight("batch fotos --chain invert -o out"), 2, {"fotos", "No such file"});
  expect_refusal(warplight("batch . --chain invert -o b.pgm"), 2, {"cannot make the folder"});
  expect_refusal(warplight("batch . --chain invert -o . --overwrite"), 2,
                 {"b.pgm would be replaced by its own result"});
  EXPECT_EQ(folder_.read("b.pgm").back(), '\x01');
  EXPECT_EQ(folder_.file_count(), 3);
  expect_refusal(warplight("batch . --chain invert -o out --backend cuda", "CUDA_VISIBLE_DEVICES="),
                 3, {"cuda is not available"});
}

TEST_F(BatchCommand, GoesOnWhereTheOutputsLieAmongTheInputs) {
  for (const char* format : {"jpg", "tif"}) {
    const std::string batch =
        concat("batch ", format, " --chain invert --format ", format, " -o ", format);
    ASSERT_EQ(shell(concat("mkdir ", format, "; cp b.pgm ", format)).status, 0);
    ASSERT_EQ(warplight(batch).status, 0);
    ASSERT_EQ(shell(concat("cp in.pgm ", format)).status, 0);
    EXPECT_TRUE(mentions(warplight(batch).out, {"1 written, 1 skipped", "0 failed"}));
    expect_refusal(warplight(batch + " --overwrite"), 2, {"would both be written"});
  }
}

TEST_F(BatchCommand, AFileThatItDidNotWriteGivesStatus1) {
  const Outcome outcome =
      warplight("batch . --chain invert -o out", "mkdir out; echo mine >out/b.pgm;");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err + outcome.out,
                       {"out/b.pgm was left alone", "1 written", "1 left alone"}));
  EXPECT_EQ(folder_.read("out/b.pgm"), "mine\n");
}

TEST_F(BatchCommand, NeverReplacesWhatItReads) {
  ASSERT_EQ(shell("mkdir linked out; ln -s ../in.pgm linked/b.pgm; cp in.pgm out/b.pgm").status, 0);
  expect_refusal(warplight("batch . --chain invert -o linked --overwrite"), 2,
                 {"linked/b.pgm", "the input ./in.pgm"});
  expect_refusal(warplight("batch b.pgm --chain 'add image=out/b.pgm' -o out --overwrite"), 2,
                 {"which the chain reads"});
  EXPECT_EQ(folder_.read("in.pgm").back(), '\xC8');
}

TEST_F(BatchCommand, BracketsArePartOfAName) {
  ASSERT_EQ(shell("mkdir 2024 '[2024]'; cp in.pgm 2024; cp b.pgm '[2024]'").status, 0);
  EXPECT_EQ(shell(R"("$warplight" batch '[2024]' --chain invert -o out >/dev/null; ls out)").out,
            "b.pgm\n");
}

TEST_F(BatchCommand, FinishesWhenItsReaderHasGone) {
  // The pipe has no reader by the time the batch starts.
  EXPECT_EQ(
      shell(R"(mkfifo lines; exec 3<>lines 4>lines 3<&-; )"
            R"("$warplight" batch . --chain invert -o out >&4; ls -A -I .warplight-batch out)")
          .out,
      "b.pgm\nin.pgm\n");
}

TEST_F(BatchCommand, AnInterruptLeavesOnlyWholeFilesAndTheNextRunGoesOn) {
  const std::string batch = R"("$warplight" batch in --chain 'blur sigma=3' --backend reference )";
  ASSERT_EQ(shell("mkdir in; \"$warplight\" apply sample:300x200 --chain '' -o 0.png; "
                  "for i in $(seq 60); do cp 0.png in/$i.png; done")
                .status,
            0);
  // The signal is sent once the first file has been reported.
  const Outcome stopped = shell(
      concat("mkfifo lines; env --default-signal=INT ", batch,
             "--threads 2 -o out >lines & { read -r first; kill -INT $!; cat; } <lines; wait $!"));
  EXPECT_EQ(stopped.status, 128 + SIGINT);
  EXPECT_TRUE(mentions(stopped.err, {"the same command goes on"}));
  const int done = std::stoi(shell("ls -A -I .warplight-batch out | wc -l").out);
  EXPECT_TRUE(done >= 1 && done < 60) << done;
  EXPECT_TRUE(
      mentions(shell(batch + "-o out").out, {concat(60 - done, " written, ", done, " skipped")}));
  EXPECT_EQ(
      shell("ls -A -I .warplight-batch out | wc -l; cksum out/* | cut -d' ' -f1 | uniq | wc -l")
          .out,
      "60\n1\n");
}

}  // namespace
}  // namespace warplight
