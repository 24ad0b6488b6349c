#include "core/chain/links.h"
#include "core/plan/schedule.h"
#include "support/backend_test.h"
#include "support/errors.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

using Names = std::vector<std::string>;

constexpr Shape photo{{600, 400}, rgb8};

Plan plan_of(std::string_view chain) { return plan_chain(parse_chain(chain), photo); }

std::string refusal(std::string_view chain) {
  return error_of([&] { plan_of(chain); });
}

Names passes_of(std::string_view chain) {
  Names names;
  for (const Pass& pass : plan_of(chain).passes) names.push_back(pass.name());
  return names;
}

std::size_t images_held(const std::string& chain) {
  const Plan plan = plan_of(chain);
  return most_held(schedule(plan, photo.bounds()), [](const Piece& /*piece*/) { return 1; });
}

TEST(Names, RandomGraphsSurvivePrintingAndParsing) {
  Random random(16);
  for (int i = 0; i < 100; ++i) {
    Chain chain = random_graph(8, {{20, 10}, rgb8}, random);
    for (Step& step : chain)
      change_files(step, [](const Parameter& /*row*/, File& file) { file.content = {}; });
    EXPECT_EQ(parse_chain(chain_document(chain)), chain) << chain_line(chain);
    EXPECT_EQ(parse_chain(chain_line(chain)), chain) << chain_line(chain);
  }
}

TEST(Names, AQuotedValueIsAPathAndSoIsAnyInVersionOne) {
  const auto image = [](std::string_view chain) {
    return parse_chain(chain).back().value("image");
  };
  EXPECT_EQ(image("add image=@Sky"), Value(Name{"sky"}));
  EXPECT_EQ(image("gray as=g\nadd image=@g# a comment"), Value(Name{"g"}));
  EXPECT_EQ(image("add image=\"@sky\""), Value(File{"@sky"}));
  EXPECT_EQ(image("add image=@2x.png"), Value(File{"@2x.png"}));
  EXPECT_EQ(image("# warplight chain 1\nadd image=@sky"), Value(File{"@sky"}));
  EXPECT_TRUE(mentions(refusal("# warplight chain 1\ngray as=g\nadd image=@g"),
                       {"line 3", "warplight chain 2"}));
}

TEST(Names, ASlipIsReportedOnItsStep) {
  EXPECT_TRUE(mentions(refusal("blur as=wide | gray as=g | add image=@wdie"),
                       {"step 3 (add)", "@wdie", "nearest name is @wide"}));
  EXPECT_TRUE(
      mentions(refusal("invert mask=@m | mask-radial as=m"), {"step 1 (invert)", "before step 2"}));
  EXPECT_TRUE(mentions(refusal("blur as=a from=@a"), {"step 1 (blur)", "own result"}));
  EXPECT_TRUE(
      mentions(refusal("gray as=g | !blur as=g"), {"step 2 (blur)", "step 1 is already named @g"}));
  EXPECT_TRUE(mentions(refusal("gray as=source"), {"step 1 (gray)", "@source"}));
  EXPECT_TRUE(mentions(refusal("gray as='my sky'"), {"gray", "cannot be a name"}));
  EXPECT_TRUE(mentions(refusal("mask-radial | invert"), {"step 1 (mask-radial)", "as=NAME"}));
}

TEST(Names, SizesThatDifferAreReportedOnTheirStep) {
  EXPECT_TRUE(mentions(refusal("mask-radial as=m | resize width=300 | invert mask=@m"),
                       {"step 3 (invert)", "@m is 600×400", "300×200"}));
  EXPECT_TRUE(mentions(refusal("resize width=300 | add image=@source"),
                       {"step 2 (add)", "@source is 600×400", "fit=stretch"}));
  EXPECT_TRUE(
      mentions(refusal("resize width=300 mix=0.5"), {"step 1 (resize)", "changes the size"}));
}

TEST(Names, StrokesAreReadAsPeopleTypeThem) {
  const auto strokes = [](std::string_view typed) {
    return parse_chain(concat("mask-brush strokes=\"", typed, '"')).back().text("strokes");
  };
  EXPECT_EQ(strokes(" 0.1, 0.2  0.3 ,0.4\r\n Size = 0.5\tERASE \u22120.5,1;"),
            "0.1,0.2 0.3,0.4; erase size=0.5 -0.5,1");
  EXPECT_TRUE(mentions(error_of([&] { strokes("0.1,0.2; 0,5,0,5"); }),
                       {"stroke 2", "a decimal takes a point"}));
  EXPECT_TRUE(mentions(error_of([&] { strokes("300,200"); }), {"stroke 1", "300 is not a share"}));
}

TEST(GraphPlan, WhatNothingUsesDoesNotRun) {
  EXPECT_EQ(passes_of("blur | otsu as=unused | mask-brush as=m | invert from=@source"),
            Names{"invert"});
}

TEST(GraphPlan, AMaskThatNoStepWasGivenIsPointedOut) {
  const Names notices =
      unused_notices(parse_chain("mask-linear as=sky | !blur | exposure stops=-1"));
  ASSERT_EQ(notices.size(), 1U);
  EXPECT_TRUE(mentions(notices[0], {"step 1 (mask-linear)", "mask=@sky"}));
}

TEST(GraphPlan, PerPixelBranchesAndFormulasFuse) {
  EXPECT_EQ(passes_of("gray as=g | invert as=i | gamma value=2 from=@g | add image=@i"),
            Names{"gray | invert | gamma | add"});
  EXPECT_EQ(passes_of("mask-radial as=m | gamma value=2 mask=@m | blur | invert mask=@m"),
            (Names{"mask-radial | gamma", "blur", "mask-radial | invert"}));
  const std::string local_edits =
      "mask-radial as=a | mask-linear as=b | mask-range low=9 as=c | invert mask=@a | gamma "
      "value=2 mask=@b | hue degrees=9 mask=@c";
  EXPECT_EQ(plan_of(local_edits).passes.size(), 1U);
}

TEST(GraphPlan, ALongChainHoldsNoMoreImagesThanAShortOne) {
  const auto line = [](int steps) {
    std::string chain = "blur as=n0";
    for (int i = 1; i < steps; ++i) chain += concat(" | blur from=@n", i - 1, " as=n", i);
    return chain;
  };
  EXPECT_EQ(images_held(line(100)), images_held(line(3)));
  // Here every blur comes before any is used.
  const auto fan = [](int blurs) {
    std::string chain = "invert";
    for (int i = 1; i <= blurs; ++i) chain += concat(" | blur from=@source sigma=", i, " as=n", i);
    for (int i = 1; i < blurs; ++i) chain += concat(" | add image=@n", i);
    return chain;
  };
  EXPECT_LE(images_held(fan(100)), max_inputs + 2U);
}

TEST(GraphPlan, RegionsFarApartAreNotJoined) {
  const Plan plan = plan_of("blur sigma=1 as=b | flip axis=vertical | difference image=@b");
  for (const Piece& piece : schedule(plan, {0, 0, 600, 10})) EXPECT_LE(piece.region.height, 13);
}

}  // namespace
}  // namespace warplight
