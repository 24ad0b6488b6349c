#include "core/plan/plan.h"

#include "support/backend_test.h"
#include "support/errors.h"

namespace warplight {
namespace {

using Names = std::vector<std::string>;

constexpr Shape photo{{600, 400}, rgb8};

Plan plan_of(std::string_view chain, Fusion fusion = Fusion::on) {
  return plan_chain(parse_chain(chain), photo, fusion);
}

Names names_of(const Plan& plan) {
  Names names;
  for (const Pass& pass : plan.passes) names.push_back(pass.name());
  return names;
}

TEST(Plan, NeighbouringPerPixelStepsFuseAndFiltersStandAlone) {
  constexpr std::string_view chain = "gray | !blur | threshold | dilate | invert";
  EXPECT_EQ(names_of(plan_of(chain)), (Names{"gray | threshold", "dilate", "invert"}));
  EXPECT_EQ(names_of(plan_of(chain, Fusion::off)),
            (Names{"gray", "threshold", "dilate", "invert"}));
  EXPECT_EQ(names_of(plan_of("")), Names{"copy"});
}

TEST(Plan, AMorphologyJoinsTheShrinkThatAloneReadsIt) {
  const std::string start = "gray | threshold | dilate size=7";
  const std::string shrink = " | resize scale=0.25 filter=linear";
  EXPECT_EQ(names_of(plan_of(start + shrink)), Names{"gray | threshold | dilate | resize"});
  EXPECT_EQ(plan_of(start + shrink).needs({10, 10, 1, 1}), (Rect{38, 38, 8, 8}));
  EXPECT_EQ(names_of(plan_of(concat("saturation amount=2 | ", start, shrink))),
            (Names{"saturation | gray | threshold", "dilate | resize"}));
  EXPECT_EQ(plan_of(start + " | resize scale=0.25 filter=area").passes.size(), 3);
  EXPECT_EQ(plan_of(concat(start, " border=zero", shrink)).passes.size(), 3);
}

TEST(Plan, PerSampleRunsFoldIntoOneTableWhileTheyComeFromIntegers) {
  const Plan plan = plan_of(
      "invert | gamma value=2 | exposure stops=1 | levels black=9 | saturation amount=2 | levels "
      "black=9");
  const Pass& pass = plan.passes.at(0);
  EXPECT_TRUE(pass.segments.at(0).table);
  EXPECT_EQ(pass.last_of(pass.segments[0]).step, 3);
  EXPECT_EQ(std::ranges::count_if(pass.segments, &Segment::table), 1);
}

TEST(Plan, HalosAddUpAndStopAtTheImagesEdge) {
  const Plan plan = plan_of("blur sigma=1 | invert | dilate size=5");
  EXPECT_EQ(plan.needs({100, 0, 10, 10}), (Rect{95, 0, 20, 15}));
}

TEST(Plan, OneSideOfAResizeKeepsTheAspect) {
  EXPECT_EQ(plan_of("resize width=150").output().size, (Size{150, 100}));
  EXPECT_EQ(plan_of("resize height=1").output().size, (Size{2, 1}));
  EXPECT_EQ(plan_of("resize scale=0.0001").output().size, (Size{1, 1}));
}

TEST(Plan, AStepThatCannotRunIsNamedWithItsCause) {
  const auto refusal = [](std::string_view chain) { return error_of([&] { plan_of(chain); }); };
  EXPECT_TRUE(mentions(refusal("gray | convolve divisor=0"), {"step 2 (convolve)", "zero"}));
  EXPECT_TRUE(mentions(refusal("resize"), {"step 1 (resize)", "width, height or scale"}));
  EXPECT_TRUE(mentions(refusal("resize scale=1000"), {"600000×400000", "2 gigapixels"}));
  EXPECT_TRUE(mentions(refusal("levels black=9 white=9"), {"step 1 (levels)", "above black"}));
  EXPECT_TRUE(mentions(refusal("add"), {"image=", "value="}));
  EXPECT_TRUE(mentions(refusal("crop x=590 width=20"), {"outside", "at most 600"}));
  const Chain mismatched = with_file("add image=b.png", Image({{3, 2}, rgb8}));
  EXPECT_TRUE(mentions(error_of([&] { plan_chain(mismatched, photo); }),
                       {"b.png is 3×2", "600×400", "fit=stretch"}));
}

}  // namespace
}  // namespace warplight
