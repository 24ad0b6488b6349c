#include "core/chain/chain_text.h"

#include "support/errors.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

std::string refusal(std::string_view text) {
  return error_of([&] { parse_chain(text); });
}

TEST(ChainText, ASavedChainSpellsOutEveryParameterUnderItsVersion) {
  EXPECT_EQ(chain_document(
                parse_chain("gray | !blur | convolve kernel=\"0,-1; 1,5\" | resize width=640")),
            "# warplight chain 2\n"
            "gray\n"
            "!blur sigma=2 border=reflect101\n"
            "convolve kernel=\"0,-1; 1,5\" divisor=1 offset=0 flip=false border=reflect101\n"
            "resize width=640 filter=auto\n");
}

TEST(ChainText, ASavedChainKeepsItsComments) {
  const std::string text =
      "# warplight chain 2\n# For the prints.\ngray\n# Then soften.\n"
      "blur sigma=2 border=reflect101  # soft\n# The end.\n";
  EXPECT_EQ(chain_document(parse_chain(text)), text);
  EXPECT_EQ(chain_lines(parse_chain("blur sigma=2# soft")),
            "blur sigma=2 border=reflect101  # soft\n");
}

TEST(ChainText, AnAmbiguousNumberIsRefusedWithBothReadings) {
  EXPECT_TRUE(mentions(refusal("resize width=1,000"), {"ambiguous", "1000"}));
  EXPECT_TRUE(mentions(refusal("resize width=1.000"), {"ambiguous", "1000"}));
  EXPECT_TRUE(mentions(refusal("blur sigma=1,5"), {"write 1.5"}));
  EXPECT_TRUE(
      mentions(refusal("convolve kernel=\"0,25; 0,5; 0,25\""), {"ambiguous", "0.25; 0.5; 0.25"}));
  const std::string spelled_out =
      "convolve kernel=\"1,5; 2,5\" divisor=1 offset=0 flip=false border=zero";
  EXPECT_TRUE(mentions(refusal(spelled_out), {"1.5; 2.5"}));
  const Chain saved = parse_chain("# warplight chain 1\n" + spelled_out);
  EXPECT_TRUE(mentions(chain_line(saved), {"1, 5; 2, 5"}));
}

TEST(ChainText, AKernelIsTakenAsPeoplePasteIt) {
  const Chain clean = parse_chain("convolve kernel=\"0,-1,0; -1,5,-1\"");
  for (const char* kernel : {"0 -1 0; -1 5 -1", "0 -1 0\n-1 5 -1", "\r\n 0\t−1\t0\r\n−1\t5\t−1\r\n",
                             "[[0, -1, 0],\n [-1, 5, -1]]", "0.f, -1.f, 0.f,\n-1.f, 5.f, -1.f"}) {
    EXPECT_TRUE(parse_chain(concat("convolve kernel=\"", kernel, '"')) == clean) << kernel;
  }
}

TEST(ChainText, AnyChainSurvivesPrintingAndParsing) {
  Random random(7);
  for (int i = 0; i < 200; ++i) {
    Chain chain = random_chain(4, {{30, 20}, rgb8}, random);
    for (Step& step : chain) {
      step.enabled = random() % 4 != 0;
      change_files(step, [](const Parameter& /*parameter*/, File& file) { file.content = {}; });
    }
    EXPECT_TRUE(parse_chain(chain_document(chain)) == chain) << chain_line(chain);
    EXPECT_TRUE(parse_chain(chain_line(chain)) == chain) << chain_line(chain);
  }
}

TEST(ChainText, TextAsPeopleSaveAndTypeItGivesTheCleanChain) {
  const Chain clean = parse_chain("gray | resize height=480 filter=linear");
  for (const char* text :
       {"\xEF\xBB\xBF# warplight chain 1\r\ngray\r\n\r\nresize height=480 filter=linear\r\n",
        "gray\rresize\theight = 480\tfilter ='linear'  ",
        "gray\u00A0|\u00A0resize\u00A0height\u00A0=480\u00A0filter=“linear”\u00A0",
        "gray | resize height=“480” filter=‘linear’", "GRAY|Resize Height=+480.0 FILTER=Linear|",
        "gray # not | blur\n  resize width= height=480 filter=linear # done"}) {
    EXPECT_EQ(chain_line(parse_chain(text)), chain_line(clean)) << text;
  }
  EXPECT_TRUE(parse_chain(" \n# nothing\n").empty());
}

TEST(ChainText, ATildeThatStartsAPathIsTheHomeFolder) {
  const char* home = std::getenv("HOME");
  if (home == nullptr) GTEST_SKIP() << "Skipped because HOME is not set";
  const auto read = [](std::string_view text) { return chain_line(parse_chain(text)); };
  EXPECT_TRUE(mentions(read("lut file=~/a.cube"), {concat('"', home, "/a.cube")}));
  EXPECT_TRUE(mentions(read("lut file=~a.cube"), {"\"~a.cube"}));
  // A saved chain quotes its paths, and may mean a folder of that name.
  EXPECT_TRUE(mentions(read("lut file=\"~/a.cube\""), {"\"~/a.cube"}));
  EXPECT_TRUE(mentions(read("lut file=./~/a.cube"), {"\"./~/a.cube"}));
}

TEST(ChainText, AnErrorGivesThePlaceTheCauseAndWhatIsAllowed) {
  EXPECT_TRUE(mentions(refusal("gray\r\n  blurr"), {"line 2, column 3", "\"blurr\"", "\"blur\""}));
  EXPECT_TRUE(mentions(refusal("gray | blur sigma=300"), {"column 19", "blur", "0 to 250"}));
  EXPECT_TRUE(mentions(refusal("blur sigm=3"), {"\"sigm\"", "sigma"}));
  EXPECT_TRUE(mentions(refusal("blur sigma=1,5"), {"decimal comma", "1.5"}));
  EXPECT_TRUE(mentions(refusal("blur sigma=nan"), {"not a number"}));
  EXPECT_TRUE(mentions(refusal("blur sigma="), {"missing"}));
  EXPECT_TRUE(mentions(refusal("blur 3"), {"NAME=VALUE"}));
  EXPECT_TRUE(mentions(refusal("lut file=My Look.cube"), {"put quotes"}));
  EXPECT_TRUE(mentions(refusal("blur sigma=1 sigma=2"), {"twice"}));
  EXPECT_TRUE(mentions(refusal("gray invert"), {"put |"}));
  EXPECT_TRUE(mentions(refusal("dilate size=2.5"), {"not whole"}));
  EXPECT_TRUE(mentions(refusal("median size=4"), {"median", "even", "odd number"}));
  EXPECT_TRUE(mentions(refusal("curves points=9,0;9,5"), {"curves", "point 2"}));
  EXPECT_TRUE(mentions(refusal("dilate shape=disc"), {"ellipse, rect or cross"}));
  EXPECT_TRUE(mentions(refusal("convolve kernel=\"1,2; 3\""), {"ragged", "row 2"}));
  EXPECT_TRUE(mentions(refusal("convolve kernel=\"1,2"), {"column 17", "never closed"}));
  EXPECT_TRUE(mentions(refusal("resize width=5 scale=2"), {"not both"}));
}

TEST(ChainText, WhatCannotBeReadWholeIsRefused) {
  EXPECT_TRUE(mentions(refusal("# warplight chain 3\ngray"), {"format 3"}));
  EXPECT_TRUE(mentions(refusal(std::string_view("\xFF\xFEg\0r\0", 6)), {"UTF-16"}));
  EXPECT_TRUE(
      mentions(refusal(join(std::vector<std::string_view>(1001, "gray"), "|")), {"1000 steps"}));
  EXPECT_TRUE(mentions(refusal(std::string(1'000'001, ' ')), {"1 MB"}));
}

TEST(ChainText, EveryStarterIsAValidStep) {
  for (const Operation& operation : operations()) {
    EXPECT_EQ(parse_chain(concat(operation.name, " ", operation.starter)).size(), 1U);
  }
}

}  // namespace
}  // namespace warplight
