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

/// Each pixel is the mean, weighted by alpha, of those whose centres it covers.
Image halved(const Image& image) {
  const Size from = image.shape().size;
  const Size to{std::max(from.width / 2, 1), std::max(from.height / 2, 1)};
  const Image half({to, image.shape().format});
  const auto edge = [](int place, int length, int reduced) {
    return (2 * place * length + reduced) / (2 * reduced);
  };
  for_each_pixel(Rect::of(to), [&](int x, int y) {
    const Rect covered =
        Rect::between(edge(x, from.width, to.width), edge(y, from.height, to.height),
                      edge(x + 1, from.width, to.width), edge(y + 1, from.height, to.height));
    Pixel mean;
    for_each_pixel(covered, [&](int u, int v) {
      mean = add_weighted(mean, 1 / static_cast<float>(covered.size().area()),
                          premultiplied(load_pixel(image.rows(), u, v)));
    });
    store_pixel(half.rows(), x, y, unpremultiplied(mean));
  });
  return half;
}

TEST_F(DirectPathTest, MakesEveryMipLevelFromTheOneBefore) {
  Random random(3);
  open(noise_image({{8, 8}, rgb8}, random), "", BackendKind::cuda);
  for (const Format format : all_formats()) {
    for (const Size size : {Size{1, 1}, {1, 7}, {600, 403}, {515, 40}}) {
      window_->document().open(noise_image({size, format}, random), "noise", {});
      ASSERT_TRUE(texture_holds_the_result());
      const Texture& texture = *frame_.picture.texture;
      for (int level = 1; level < texture.levels(); ++level) {
        EXPECT_TRUE(
            within(rounded, read_back(texture, level), halved(read_back(texture, level - 1))))
            << to_text(texture.shape()) << ", level " << level;
      }
    }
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
