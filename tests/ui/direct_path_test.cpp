#include <QSlider>

#include "tests/ui/interop_skip.h"
#include "tests/ui/texture_test.h"

namespace warplight {
namespace {

TEST_F(TextureTest, HoldsTheCpusResultInEveryFormat) {
  expect_textures_hold_results(BackendKind::cpu, {67, 35});
}

class DirectPathTest : public TextureTest {
 protected:
  void SetUp() override { skip_without_interop(); }
};

TEST_F(DirectPathTest, IsTheOneInUseAndReachesTheScreen) {
  open_flat({10, 20, 30}, "invert");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  EXPECT_TRUE(says("CUDA → GL direct")) << frame_.route.path << ": " << frame_.route.reason;
}

TEST_F(DirectPathTest, WritesTheSamePixelsAsARenderToTheHost) {
  for (const Size size : {Size{1021, 769}, Size{7, 3}}) {
    expect_textures_hold_results(BackendKind::cuda, size);
    EXPECT_EQ(frame_.route.path, "CUDA → GL direct") << frame_.route.reason;
  }
}

TEST_F(DirectPathTest, AHundredSliderChangesMoveAndAllocateNothing) {
  Random random(2);
  open(noise_image({{3001, 2003}, rgb8}, random), "exposure | saturation amount=1.2 | blur sigma=1",
       BackendKind::cuda);
  const int allocations = frame_.traffic.allocations;
  for (int change = 0; change < 100; ++change) {
    auto& slider =
        change / 10 % 2 == 0 ? control<QSlider>(0, "stops") : control<QSlider>(2, "sigma");
    slider.setValue(slider.value() + 1);
    ASSERT_FALSE(window_->renderer().idle());
    settle();
  }
  EXPECT_EQ(frame_.traffic.uploads, 1);
  EXPECT_EQ(frame_.traffic.downloads, 0);
  EXPECT_EQ(frame_.traffic.allocations, allocations);
  press("F4");
  EXPECT_TRUE(says("uploads 1"));
  EXPECT_TRUE(texture_holds_the_result());
}

}  // namespace
}  // namespace warplight
