#include <QClipboard>
#include <QGuiApplication>
#include <QTableView>
#include <QTest>

#include "core/chain/chain_text.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class VisionTest : public WindowTest {
 protected:
  void open_blobs(std::string_view chain) {
    const Image image = image_of({{400, 300}, gray8}, {0});
    for (const Rect blob : {Rect{20, 30, 10, 6}, {200, 100, 80, 40}})
      for_each_pixel(blob, [&](int x, int y) { store_pixel(image.rows(), x, y, {200}); });
    open(image, chain);
  }
  QTableView& table() { return named<QTableView>("Measurements"); }
  QString cell(int row, int column) {
    return table().model()->index(row, column).data().toString();
  }
  void take(const char* key) {
    press(key);
    settle();
  }
};

TEST_F(VisionTest, ARowOfTheTableIsMarkedWhereItsBlobLiesInTheResult) {
  open_blobs("components | crop x=10 y=20 from=@source | resize scale=0.5");
  ASSERT_EQ(table().model()->rowCount(), 2);
  EXPECT_TRUE(says("2 blobs"));
  const QImage unmarked = canvas_now();
  table().sortByColumn(1, Qt::DescendingOrder);
  table().selectRow(0);
  EXPECT_EQ(cell(0, 1), "3200");
  EXPECT_EQ(window_->canvas().mark().boundingRect(), QRectF(95, 40, 40, 20));
  EXPECT_NE(screen(), unmarked);
  click("Copy as CSV");
  EXPECT_TRUE(QGuiApplication::clipboard()->text().contains(
      ",1,components,2,3200,200,100,80,40,239.5,119.5"));
}

TEST_F(VisionTest, AStepCanBeAddedAfterTheBlobs) {
  open_blobs("components");
  window_->document().set_chain(parse_chain("components | invert"), "Add");
  settle();
  EXPECT_EQ(middle_colour()[0], 255);
  EXPECT_TRUE(says("2 blobs"));
}

TEST_F(VisionTest, ALensBeforeTheBlobsKeepsTheirMarksAndOneAfterThemHasNone) {
  open_blobs("undistort | components");
  table().selectRow(0);
  EXPECT_EQ(window_->canvas().mark().boundingRect(), QRectF(20, 30, 10, 6));
  window_->document().set_chain(parse_chain("components | undistort"), "Move");
  settle();
  table().selectRow(0);
  EXPECT_TRUE(window_->canvas().mark().isEmpty());
}

TEST_F(VisionTest, TablesFollowEditsAndOutlastThoseOfOtherSteps) {
  open_blobs("components | measure | invert");
  const auto edit = [&](std::string_view chain) {
    window_->document().set_chain(parse_chain(chain));
    settle();
  };
  for (const char* last : {"gamma value=2", "gamma value=3", "gamma value=4"}) {
    edit(concat("components | measure | ", last));
    EXPECT_EQ(table().model()->rowCount(), 2);
    EXPECT_EQ(frame_.findings.size(), 2U);
  }
  EXPECT_EQ(frame_.timeline.passes.size(), 1U);
  table().selectRow(0);
  edit("components min-area=100");
  EXPECT_EQ(table().model()->rowCount(), 1);
  EXPECT_TRUE(window_->canvas().mark().isEmpty());
  edit("measure");
  EXPECT_EQ(cell(0, 0), "120000");
  edit("invert");
  EXPECT_FALSE(says("own units"));
}

TEST_F(VisionTest, CornersAreDraggedOnThePictureThatTheStepIsGiven) {
  open_blobs("");
  take("Shift+X");
  drag(window_->canvas(), place_of({40, 30}), place_of({90, 70}));
  // This one would fold the shape, so it stops short.
  drag(window_->canvas(), place_of({359, 30}), place_of({60, 280}));
  take("Esc");
  EXPECT_EQ(chain_text(), "");
  take("Shift+X");
  drag(window_->canvas(), place_of({40, 30}), place_of({90, 70}));
  take("Return");
  const Grid first = window_->document().chain().at(0).grid("corners");
  EXPECT_NEAR(first.at(0, 0), 90, 1);
  EXPECT_NEAR(first.at(1, 0), 70, 1);
  EXPECT_NEAR(frame_.result.size.width, 320, 1);
  EXPECT_EQ(window_->document().history().count(), 1);

  take("Shift+X");
  EXPECT_EQ(frame_.result.size, (Size{400, 300}));
  press("Space");
  press("Shift+Down");
  take("Return");
  ASSERT_EQ(window_->document().step_count(), 1);
  EXPECT_EQ(window_->document().chain()[0].grid("corners").at(1, 1), first.at(1, 1) + 10);
}

}  // namespace
}  // namespace warplight
