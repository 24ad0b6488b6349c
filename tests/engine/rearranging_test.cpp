#include "engine/editing/rearranging.h"

#include "core/chain/chain_text.h"
#include "engine/editing/framing.h"
#include "engine/editing/geometry.h"
#include "engine/editing/look.h"
#include "engine/editing/white_balance.h"
#include "support/errors.h"

namespace warplight {
namespace {

const char* const branched =
    "gray as=g | blur as=wide | invert from=@g | flip | subtract image=@wide";

void expect_chain(const Chain& chain, std::string_view text) {
  EXPECT_EQ(chain_line(chain), chain_line(parse_chain(text)));
}

TEST(Rearranging, ABranchKeepsItsInputWhicheverStepComesFirst) {
  const Chain chain = parse_chain(branched);
  expect_chain(without_step(chain, 2),
               "gray as=g | blur as=wide | flip from=@g | subtract image=@wide");
  for (const Chain& swapped : {with_step_moved(chain, 2, 3), with_step_moved(chain, 3, 2)})
    expect_chain(swapped,
                 "gray as=g | blur as=wide | flip from=@g | invert | subtract image=@wide");
  expect_chain(with_step_moved(chain, 3, 1),
               "gray as=g | flip | blur as=wide | invert from=@g | subtract image=@wide");
}

TEST(Rearranging, WhatWouldRewireAnotherStepIsRefused) {
  const Chain chain = parse_chain(branched);
  EXPECT_TRUE(
      mentions(error_of([&] { without_step(chain, 1); }), {"step 5 (subtract) uses @wide"}));
  EXPECT_TRUE(
      mentions(error_of([&] { with_step_moved(chain, 1, 4); }), {"step 5 (subtract) uses @wide"}));
  EXPECT_TRUE(
      mentions(error_of([&] { with_step_moved(chain, 4, 1); }), {"step 5 (subtract) uses @wide"}));
  EXPECT_TRUE(mentions(error_of([&] { with_step_moved(chain, 1, 2); }),
                       {"step 2 (blur) would leave its branch"}));
  EXPECT_TRUE(mentions(error_of([&] { with_step_moved(chain, 2, 1); }),
                       {"step 3 (invert) would leave its branch"}));
}

TEST(Rearranging, APickedWhiteBalanceReachesTheBranchesThatGoBackToTheSource) {
  const Image gray(Shape{{1, 1}, {}});
  std::fill_n(gray.rows().data, 3, std::byte{100});
  expect_chain(
      balanced_on(parse_chain("white-balance tint=9 as=a | add from=@source image=@a"), gray, gray)
          .chain,
      "white-balance as=base1 | white-balance tint=9 as=a | add from=@base1 image=@a");
}

TEST(Rearranging, ALookLeavesBehindWhatBelongsToOnePicture) {
  expect_chain(
      look_of(parse_chain(
          "rotate degrees=2 | crop x=9 as=framed | heal strokes=0,0 | mask-brush as=face | "
          "mask-linear as=sky | mask-range within=@face as=skin | blur from=@skin as=soft | "
          "exposure stops=1 from=@framed mask=@soft | hue mask=@face | dehaze mask=@sky | resize "
          "long-edge=9")),
      "!crop as=framed | mask-linear as=sky | !exposure from=@framed | dehaze mask=@sky | resize "
      "long-edge=9");
}

TEST(Rearranging, ASecondChainHasNamesAndASourceOfItsOwn) {
  expect_chain(
      followed_by(parse_chain("crop as=m"), parse_chain("blur as=m | add from=@source image=@m")),
      "crop as=m | !invert as=source1 | blur as=m1 | add from=@source1 image=@m1");
}

TEST(Rearranging, ANewNameFollowsItsUses) {
  const Chain chain = parse_chain("gray as=g | invert mask=@g from=@g as=i");
  const std::size_t as = *chain[0].operation().find_parameter("as");
  expect_chain(with_value(chain, 0, as, Name{"h"}), "gray as=h | invert mask=@h from=@h as=i");
  EXPECT_TRUE(mentions(error_of([&] { with_value(chain, 0, as, Name{"i"}); }), {"@i is taken"}));
  EXPECT_TRUE(
      mentions(error_of([&] { with_value(chain, 0, as, Unset{}); }), {"step 2 (invert) uses @g"}));
}

TEST(Rearranging, DoublingAndResettingKeepTheLinks) {
  const Chain chain =
      parse_chain("mask-radial as=mask1 | blur sigma=9 from=@source mask=@mask1 mix=0.5 as=b");
  expect_chain(with_step_doubled(chain, 1),
               "mask-radial as=mask1 | blur sigma=9 from=@source mask=@mask1 mix=0.5 | blur "
               "sigma=9 mask=@mask1 mix=0.5 as=b");
  EXPECT_EQ(with_step_doubled(chain, 0)[1].text("as"), "mask2");
  expect_chain(with_step_reset(chain, 1),
               "mask-radial as=mask1 | blur from=@source mask=@mask1 as=b");
}

TEST(Rearranging, OnlyThePicturesOwnBranchFramesIt) {
  const Chain chain = parse_chain(
      "crop width=10 as=c | resize width=3 as=small | blend from=@c image=@small fit=stretch");
  EXPECT_EQ(result_size(chain, {{60, 40}, {}}), (Size{10, 40}));

  FramedChain framed(parse_chain("mask-radial as=m | invert mask=@m | gray"));
  framed.framing.crop = {1, 1, 5, 5};
  expect_chain(framed.whole(),
               "mask-radial as=m | invert mask=@m | crop x=1 y=1 width=5 height=5 | gray");
}

}  // namespace
}  // namespace warplight
