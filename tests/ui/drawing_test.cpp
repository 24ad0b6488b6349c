#include <QCheckBox>
#include <QComboBox>
#include <QTest>

#include "tests/ui/window_test.h"

namespace warplight {
namespace {

/// The picture is gray 100, which one stop more takes to 138.
class DrawingTest : public WindowTest {
 protected:
  static constexpr float lit = 138;

  void open_gray(std::string_view chain = "") { open(image_of({{400, 300}, rgb8}, {100}), chain); }
  void take(const char* key) {
    press(key);
    settle();
  }
  void drag_between(QPoint from, QPoint to) {
    drag(window_->canvas(), place_of(from), place_of(to));
  }
  void click_at(QPoint pixel) { drag_between(pixel, pixel); }
  Pixel pixel_at(QPoint pixel) {
    settle();
    return load_pixel(window_->canvas().samples_in({pixel.x(), pixel.y(), 1, 1}).rows(), 0, 0);
  }
  float level_at(QPoint pixel) { return pixel_at(pixel).g; }
};

TEST_F(DrawingTest, AGradientIsTintedUntilASliderMovesAndThenFollowsItsHandles) {
  open_gray();
  click("Gradient");
  settle();
  drag_between({200, 60}, {200, 150});
  EXPECT_EQ(chain_text(),
            "mask-linear x1=0.5013 y1=0.2017 x2=0.5013 y2=0.5017 invert=false as=gradient1");
  EXPECT_GT(pixel_at({9, 9}).r, 150);
  EXPECT_EQ(pixel_at({9, 200}).r, 100);
  type_amount("Exposure", "1");
  EXPECT_EQ(pixel_at({9, 9}), (Pixel{lit, lit, lit, 255}));
  EXPECT_EQ(level_at({9, 160}), 100);
  drag_between({200, 105}, {200, 215});
  EXPECT_EQ(level_at({9, 160}), lit);

  press("Ctrl+Z");
  EXPECT_EQ(level_at({9, 160}), 100);
  press("Ctrl+Z, Ctrl+Z");
  EXPECT_EQ(chain_text(), "");
  EXPECT_FALSE(named("Gradient").isChecked());
}

TEST_F(DrawingTest, AnEllipseIsMovedSizedInvertedAndDeleted) {
  open_gray();
  take("E");
  drag_between({100, 100}, {160, 140});
  type_amount("Exposure", "1");
  EXPECT_EQ(level_at({100, 100}), lit);
  drag_between({100, 100}, {250, 150});
  EXPECT_EQ(level_at({100, 100}), 100);
  EXPECT_EQ(level_at({315, 150}), 100);
  drag_between({310, 150}, {395, 150});
  EXPECT_EQ(level_at({315, 150}), lit);
  click("Invert");
  EXPECT_EQ(level_at({315, 150}), 100);
  EXPECT_EQ(level_at({5, 5}), lit);
  click("Delete the mask");
  EXPECT_EQ(chain_text(), "");
}

TEST_F(DrawingTest, APolygonTakesItsCornersInTurnAndMoreOnceItIsClosed) {
  open_gray();
  take("Y");
  for (const QPoint corner :
       {QPoint(50, 50), {350, 50}, {200, 120}, {350, 250}, {50, 250}, {50, 50}})
    click_at(corner);
  type_amount("Exposure", "1");
  EXPECT_EQ(level_at({100, 150}), lit);
  EXPECT_EQ(level_at({300, 130}), 100);
  EXPECT_EQ(level_at({200, 30}), 100);
  click_at({200, 5});
  EXPECT_EQ(level_at({200, 30}), lit);
}

TEST_F(DrawingTest, TheBrushPaintsAtItsSizeAndErases) {
  open_gray();
  take("K");
  drag_between({50, 100}, {350, 100});
  type_amount("Exposure", "1");
  EXPECT_EQ(level_at({200, 100}), lit);
  EXPECT_EQ(level_at({200, 120}), 100);
  window_->canvas().setFocus();
  press("], ], ], ], ]");
  click_at({100, 220});
  EXPECT_EQ(level_at({100, 237}), lit);
  click("Erase");
  drag_between({200, 50}, {200, 150});
  EXPECT_EQ(level_at({200, 100}), 100);
  EXPECT_EQ(level_at({330, 100}), lit);
  press("Ctrl+Z");
  EXPECT_EQ(level_at({200, 100}), lit);
}

TEST_F(DrawingTest, ARangeIsPickedByAClickAndStaysWhateverTheSlidersDo) {
  const Image stripes = image_of({{300, 100}, rgb8}, {100});
  for_each_pixel({0, 0, 200, 100}, [&](int x, int y) {
    store_pixel(stripes.rows(), x, y, x < 100 ? Pixel{60, 100, 200} : Pixel{200, 100, 60});
  });
  open(stripes, "");
  take("J");
  click_at({50, 50});
  type_amount("Exposure", "1");
  EXPECT_EQ(level_at({20, 20}), lit);
  EXPECT_EQ(level_at({150, 20}), 100);
  EXPECT_EQ(level_at({250, 20}), 100);
  click_at({150, 50});
  EXPECT_EQ(level_at({20, 20}), 100);
  EXPECT_EQ(level_at({150, 20}), lit);
}

TEST_F(DrawingTest, AClickHealsASpotAndTheEraserBringsItBack) {
  const Image spotted = image_of({{400, 300}, rgb8}, {100});
  for_each_pixel({99, 99, 3, 3}, [&](int x, int y) { store_pixel(spotted.rows(), x, y, {}); });
  open(spotted, "crop x=50 y=50");
  take("Q");
  click_at({50, 50});
  EXPECT_EQ(level_at({50, 50}), 100);
  EXPECT_TRUE(chain_text().starts_with("heal strokes="));
  click("Erase");
  click_at({52, 50});
  EXPECT_EQ(level_at({50, 50}), 0);
}

TEST_F(DrawingTest, AMaskStaysOnItsSubjectWhenTheCropChanges) {
  open_gray("crop x=100 y=50 width=200 height=200");
  take("E");
  drag_between({50, 50}, {80, 80});
  type_amount("Exposure", "1");
  EXPECT_EQ(level_at({50, 50}), lit);
  click("Crop");
  settle();
  click("Reset");
  click("Apply");
  EXPECT_EQ(frame_.result.size, (Size{400, 300}));
  EXPECT_EQ(level_at({50, 50}), 100);
  EXPECT_EQ(level_at({150, 100}), lit);
}

TEST_F(DrawingTest, AMaskIsPlacedAndTakenUpAgainByKeysAlone) {
  open_gray();
  press("E, Return, Alt+5, PgUp");
  EXPECT_TRUE(chain_text().ends_with("as=ellipse1 | exposure stops=0.4 mask=@ellipse1"));
  press("Esc, Alt+5, PgUp");
  EXPECT_TRUE(chain_text().starts_with("exposure stops=0.4 | mask-radial"));
  named<QComboBox>("Adjusting").setFocus();
  press("Down");
  EXPECT_TRUE(named("Ellipse").isChecked());
  press("O");
  EXPECT_TRUE(named<QCheckBox>("Show the mask").isChecked());
  EXPECT_GT(pixel_at({200, 150}).r, pixel_at({200, 150}).g);
}

}  // namespace
}  // namespace warplight
