#include "engine/editing/framing.h"

#include <gtest/gtest.h>

#include "core/chain/chain_text.h"
#include "engine/editing/geometry.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/step_order.h"

namespace warplight {
namespace {

std::string spelled_out(std::string_view chain) { return chain_line(parse_chain(chain)); }

TEST(Framing, GoesAsEarlyAsItCanWithoutMovingWhatOtherStepsReferTo) {
  for (const auto& [before, after] :
       {std::pair("threshold | vignette", "crop x=1 y=2 width=3 height=4 | threshold | vignette"),
        {"tone | vignette", "tone | crop x=1 y=2 width=3 height=4 | vignette"},
        {"gray | flip | invert", "gray | flip | crop x=1 y=2 width=3 height=4 | invert"},
        {"add image=a.png | gray", "add image=a.png | crop x=1 y=2 width=3 height=4 | gray"},
        {"rotate degrees=2 expand=false filter=nearest | crop",
         "rotate degrees=2 expand=false filter=nearest | crop x=1 y=2 width=3 height=4"},
        {"gray | crop x=9 | invert", "gray | crop x=1 y=2 width=3 height=4 | invert"}}) {
    FramedChain chain(parse_chain(before));
    chain.framing.crop = Rect{1, 2, 3, 4};
    EXPECT_EQ(chain_line(chain.whole()), spelled_out(after));
  }
}

TEST(Framing, AMaskIsDrawnAfterALensAndOnAVideosPicture) {
  const Shape planes{{40, 30}, {.colour = false}};
  const Chain chain = parse_chain("convert code=yuv2rgb_nv12 | undistort | crop x=4");
  EXPECT_EQ(place_for_mask(chain), 2U);
  EXPECT_EQ(placement_of(chain, 2, planes).size, (Size{40, 20}));
  EXPECT_EQ(result_size(chain, planes), (Size{36, 20}));
  EXPECT_EQ(result_size(parse_chain("gray | split"), {{40, 30}, {}}), (Size{40, 30}));
}

TEST(Framing, ComesBeforeAPresetThatResizes) {
  FramedChain chain(with_preset(parse_chain("invert"), "small", parse_chain("resize width=9")));
  EXPECT_EQ(result_size(chain.uncropped(), {{60, 40}, {}}), (Size{60, 40}));
  chain.framing.crop = Rect{1, 2, 30, 4};
  EXPECT_EQ(chain_line(chain.whole()),
            spelled_out("crop x=1 y=2 width=30 height=4 | invert | resize width=9"));
}

}  // namespace
}  // namespace warplight
