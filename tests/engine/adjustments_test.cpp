#include "engine/editing/adjustments.h"

#include "core/chain/chain_text.h"
#include "engine/editing/geometry.h"
#include "engine/editing/local_edits.h"
#include "engine/editing/look.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/white_balance.h"
#include "engine/files/chain_file.h"
#include "engine/files/presets.h"
#include "engine/reports/operation_examples.h"
#include "engine/run/chain_runner.h"
#include "support/images.h"

namespace warplight {
namespace {

void expect_chain(const Chain& chain, std::string_view text) {
  EXPECT_EQ(chain_line(chain), chain_line(parse_chain(text)));
}

Chain slid(const Chain& chain, std::string_view label, double amount, std::string_view mask = {}) {
  const auto name = [](const Adjustment& adjustment) { return adjustment.shown.name; };
  return with_amount(chain, *std::ranges::find(adjustments(), label, name), mask, amount);
}

Image result_of(const Chain& chain, const Image& input) {
  return ChainRunner(BackendKind::cpu).run(input, chain, {});
}

TEST(Adjustments, EachReadsBackWhatItWroteAndLeavesNoStepAtZero) {
  for (std::size_t i = 0; i < adjustments().size(); ++i) {
    const Adjustment& adjustment = adjustments()[i];
    for (const double amount : {adjustment.shown.range.low, 3., adjustment.shown.range.high}) {
      const Chain chain = parse_chain(chain_line(with_amount({}, adjustment, {}, amount)));
      std::vector<double> expected(adjustments().size());
      expected[i] = amount;
      EXPECT_EQ(amounts_in(chain, {}), expected) << chain_line(chain);
      expect_chain(with_amount(chain, adjustment, {}, 0), "");
    }
  }
}

TEST(Adjustments, TheOrderOfTheStepsIsNotThatOfTheMoves) {
  Chain chain = parse_chain("crop x=1");
  for (const char* label :
       {"Vignette", "Saturation", "Shadows", "Temperature", "Exposure", "Clarity"})
    chain = slid(chain, label, 2);
  expect_chain(chain,
               "white-balance temperature=2 | exposure stops=2 | tone shadows=2 clarity=2 | "
               "saturation amount=1.02 | "
               "crop x=1 | vignette amount=0.02 radius=0.85 softness=0.7");
}

TEST(Adjustments, OneUnderAMaskIsAStepOfItsOwn) {
  Chain chain = with_local_step(parse_chain("exposure stops=1 | crop x=1"),
                                parse_chain("mask-radial as=m").front());
  chain = slid(slid(chain, "Shadows", 5, "m"), "Exposure", -1, "m");
  expect_chain(chain,
               "exposure stops=1 | mask-radial as=m | exposure stops=-1 mask=@m | tone shadows=5 "
               "mask=@m | crop x=1");
  EXPECT_EQ(amounts_in(chain, {}).front(), 1);
  EXPECT_EQ(amounts_in(chain, "m").front(), -1);
  expect_chain(without_mask(chain, "m"), "exposure stops=1 | crop x=1");
}

TEST(Adjustments, ARangeIsMeasuredOnTheHealedPictureWhicheverCameFirst) {
  const Chain steps = parse_chain("heal strokes='0.5,0.5' | mask-range from=@source as=m");
  for (const int first : {0, 1}) {
    expect_chain(with_local_step(with_local_step({}, steps[first]), steps[1 - first]),
                 "heal strokes='0.5,0.5' as=healed1 | mask-range from=@healed1 as=m");
  }
}

TEST(Adjustments, APickedWhiteBalanceComesAfterHealingAndSoMovesNoRange) {
  const Chain chain = parse_chain("heal strokes='0.5,0.5' as=h | mask-range from=@h as=m");
  expect_chain(balanced_on(chain, image_of({{1, 1}, rgb8}, {100}), {}).chain,
               "heal strokes='0.5,0.5' as=h | white-balance | mask-range from=@h as=m");
}

TEST(Adjustments, ReachThePictureOfAChainThatBranches) {
  expect_chain(slid(parse_chain("blur as=b | add from=@source image=@b"), "Exposure", 1),
               "exposure stops=1 as=base1 | blur as=b | add from=@base1 image=@b");
}

TEST(Adjustments, ACurveOfAnotherShapeIsNotTheContrast) {
  expect_chain(slid(parse_chain("curves points='0,9; 255,255'"), "Contrast", 50),
               "curves points='0,9; 255,255' | curves points='0,0; 64,48; 192,208; 255,255'");
}

TEST(PresetLayer, LiesOnTopOfTheEditsAndIsWeakenedOrExchangedAfterSaving) {
  Chain chain = with_preset(parse_chain("exposure stops=1"), "soft, 2",
                            parse_chain("exposure stops=2 | blur mix=0.5 | flip"));
  chain = parse_chain(chain_document(with_preset_strength(slid(chain, "Exposure", 3), 40)));
  EXPECT_EQ(preset_in(chain), (AppliedPreset{"soft, 2", 40}));
  expect_chain(chain, "exposure stops=3 | exposure stops=2 mix=0.4 | blur mix=0.2 | flip");
  expect_chain(with_preset_strength(chain, 100),
               "exposure stops=3 | exposure stops=2 | blur mix=0.5 | flip");
  expect_chain(with_preset(chain, "other", parse_chain("gray")), "exposure stops=3 | gray");
}

TEST(PresetLayer, EveryBuiltInOneRunsAtHalfStrengthAfterACrop) {
  Random random(1);
  const Image input = noise_image({{60, 40}, rgb8}, random);
  for (const Preset& preset : presets()) {
    const Chain steps = preset_named(preset.name);
    const Chain chain = with_preset(parse_chain("crop width=50"), "p", steps);
    EXPECT_TRUE(identical(result_of(chain, input),
                          result_of(steps, result_of(parse_chain("crop width=50"), input))));
    EXPECT_EQ(result_of(with_preset_strength(chain, 50), input).shape().size,
              result_of(chain, input).shape().size);
  }
}

TEST(PresetLayer, AnyOperationInOneRunsAtHalfStrength) {
  for (const Operation& operation : operations()) {
    const Chain steps = parse_chain(example_of(operation));
    if (operation.runs_code() || !paths_in(steps).empty()) continue;
    const Chain half = with_preset_strength(with_preset({}, "p", steps), 50);
    EXPECT_NO_THROW(plan_chain(half, {{3000, 2000}, rgb8})) << chain_line(half);
  }
}

TEST(Look, LeavesOutEveryFileThatHasThePicturesOwnSize) {
  expect_chain(
      look_of(parse_chain("merge alpha=cutout.png | invert mask=sky.png | add image=dark.png | "
                          "multiply image=paper.png fit=stretch | lut file=film.cube")),
      "multiply image=paper.png fit=stretch | lut file=film.cube");
}

TEST(Look, PastedOnAPictureLeavesItsCropAndItsPaintingInPlace) {
  const Chain own = parse_chain(
      "exposure stops=1 | mask-brush strokes='0.5,0.5' as=m | invert mask=@m | crop x=3");
  expect_chain(
      with_look(
          own,
          parse_chain("tone shadows=9 | mask-linear as=m | exposure stops=-1 mask=@m | vignette")),
      "tone shadows=9 | mask-linear as=m | exposure stops=-1 mask=@m | "
      "mask-brush strokes='0.5,0.5' as=m1 | invert mask=@m1 | crop x=3 | vignette");
}

TEST(Placement, SaysWhereTheTintOfAMaskLands) {
  const Image black = image_of({{200, 120}, rgb8}, {0});
  for (const char* moves :
       {"invert mix=0", "crop x=20 y=10", "rotate degrees=17 expand=false | crop x=9 y=5",
        "rotate | flip", "flip axis=vertical | resize scale=0.5", "rotate degrees=-30",
        "pad left=7 top=20", "letterbox width=100 height=140 fill=0",
        "affine matrix='0.9,0.2,4; -0.1,1.1,6'",
        "perspective corners='10,4; 190,8; 180,110; 4,100'"}) {
    const Chain chain =
        parse_chain(concat("mask-radial x=0.3 y=0.4 width=0.05 height=0.08 as=m | ", moves));
    const Matrix3 m = placement_of(chain, 0, black.shape()).to_result;
    const auto moved = [&](int row) {
      return m.rows.at(row)[0] * 60 + m.rows.at(row)[1] * 48 + m.rows.at(row)[2];
    };
    const Image tinted = result_of(with_mask_tinted(chain, "m"), black);
    std::array<double, 3> sums{};
    for_each_pixel(tinted.shape().bounds(), [&](int x, int y) {
      const double red = load_pixel(tinted.rows(), x, y).r;
      sums = {sums[0] + red * (x + 0.5), sums[1] + red * (y + 0.5), sums[2] + red};
    });
    EXPECT_NEAR(sums[0] / sums[2], moved(0) / moved(2), 0.2) << moves;
    EXPECT_NEAR(sums[1] / sums[2], moved(1) / moved(2), 0.2) << moves;
  }
}

}  // namespace
}  // namespace warplight
