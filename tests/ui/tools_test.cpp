#include <QComboBox>
#include <QTest>

#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class ToolsTest : public WindowTest {
 protected:
  void take(const char* key) {
    press(key);
    settle();
  }
  void drag_between(QPoint from, QPoint to) {
    drag(window_->canvas(), place_of(from), place_of(to));
  }
};

TEST_F(ToolsTest, CropsByHandlesAsOneEditThatCanBeTakenUpAgain) {
  open(image_of({{400, 300}, rgb8}, {10, 20, 30}), "invert");
  take("X");
  drag_between({0, 0}, {40, 30});
  drag_between({399, 150}, {340, 150});
  EXPECT_EQ(chain_text(), "invert");
  take("Return");
  const Step crop = window_->document().chain().at(0);
  EXPECT_NEAR(crop.number("x"), 40, 1);
  EXPECT_NEAR(crop.number("y"), 30, 1);
  EXPECT_NEAR(crop.number("width"), 300, 1);
  EXPECT_EQ(crop.number("y") + crop.number("height"), 300);
  EXPECT_EQ(window_->document().history().count(), 1);

  take("X");
  EXPECT_EQ(frame_.result.size, (Size{400, 300}));
  drag_between({150, 150}, {0, 0});
  take("Return");
  EXPECT_EQ(chain_text(), concat("crop x=0 y=0 width=", crop.number("width"),
                                 " height=", crop.number("height"), " | invert"));
  take("X");
  drag_between({0, 0}, {90, 90});
  take("Esc");
  EXPECT_EQ(frame_.result.size.width, crop.integer("width"));
}

TEST_F(ToolsTest, StraighteningKeepsTheAspectAndLeavesNoEmptyCorner) {
  open(image_of({{400, 300}, gray8}, {200}), "");
  take("X");
  QTest::keyClick(&named<QComboBox>("Aspect ratio"), Qt::Key_1);
  drag_between({310, 150}, {310, 170});
  take("Return");
  EXPECT_NEAR(window_->document().chain().at(0).number("degrees"), 10.3, 0.3);
  const Size size = frame_.result.size;
  EXPECT_EQ(size.width, size.height);
  EXPECT_NEAR(size.width, 294 / (std::cos(0.18) + std::sin(0.18)), 3);
  EXPECT_TRUE(
      identical(window_->canvas().samples_in(Rect::of(size)), image_of({size, gray8}, {200})));
}

TEST_F(ToolsTest, ThePickerTurnsASpotGrayWhateverTheBalanceWas) {
  for (const char* chain : {"", "white-balance temperature=50 | flip"}) {
    open_flat({150, 128, 100}, chain);
    take("G");
    QTest::mouseClick(&window_->canvas(), Qt::LeftButton, {}, place_of({10, 10}));
    const std::vector<int> colour = middle_colour();
    EXPECT_NEAR(colour[0], colour[1], 1) << chain;
    EXPECT_NEAR(colour[2], colour[1], 1) << chain;
  }
  open_flat({255, 255, 100}, "");
  take("G");
  take("Return");
  EXPECT_TRUE(says("That spot is clipped"));
  open_flat({220, 120, 20}, "");
  take("G");
  take("Return");
  EXPECT_TRUE(says("at its limit"));
}

}  // namespace
}  // namespace warplight
