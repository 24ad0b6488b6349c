#include "ui/chain/curve_editor.h"

#include <QApplication>
#include <QMouseEvent>
#include <QTest>

#include "tests/ui/window_test.h"

namespace warplight {
namespace {

using Cells = std::vector<double>;

class CurveEditorTest : public WindowTest {
 protected:
  /// Of the last step.
  CurveEditor& editor() {
    return dynamic_cast<CurveEditor&>(
        control<QWidget>(window_->document().step_count() - 1, "points"));
  }
  Cells points() { return window_->document().chain().back().grid("points").cells; }
  /// QTest's own mouse functions take whole pixels, which lie between levels.
  void mouse(QEvent::Type type, QPointF at_levels, Qt::MouseButton button = Qt::LeftButton) {
    const QPointF position = editor().position_of(at_levels);
    QMouseEvent event(type, position, editor().mapToGlobal(position),
                      type == QEvent::MouseMove ? Qt::NoButton : button,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : button, Qt::NoModifier);
    QApplication::sendEvent(&editor(), &event);
  }
  void drag(QPointF from, QPointF to) {
    mouse(QEvent::MouseButtonPress, from);
    mouse(QEvent::MouseMove, to);
    mouse(QEvent::MouseButtonRelease, to);
  }
  void click(QPointF at_levels, Qt::MouseButton button = Qt::LeftButton) {
    mouse(QEvent::MouseButtonPress, at_levels, button);
    mouse(QEvent::MouseButtonRelease, at_levels, button);
  }
  bool peaks_at(int level) {
    return eventually([&] {
      const Histogram& counts = editor().histogram();
      return !counts.empty() && std::ranges::max_element(counts) - counts.begin() == level;
    });
  }
};

TEST_F(CurveEditorTest, AddingDraggingAndRemovingAPointChangeThePixels) {
  open_flat({0, 100, 255}, "curves");
  click({100, 160});
  EXPECT_EQ(middle_colour(), levels(0, 160, 255));
  drag({100, 160}, {100, 40});
  EXPECT_EQ(middle_colour(), levels(0, 40, 255));
  click({100, 40}, Qt::RightButton);
  EXPECT_EQ(middle_colour(), levels(0, 100, 255));
}

TEST_F(CurveEditorTest, APointStopsAtItsNeighbourAndAtTheEdge) {
  open_flat({1, 2, 3}, "curves points=\"0,0; 60,60; 180,180; 255,255\"");
  drag({60, 60}, {240, 300});
  EXPECT_EQ(points(), (Cells{0, 0, 179, 255, 180, 180, 255, 255}));
}

TEST_F(CurveEditorTest, AClickAboveAPointMovesIt) {
  open_flat({1, 2, 3}, "curves");
  click({0, 90});
  EXPECT_EQ(points(), (Cells{0, 90, 255, 255}));
}

TEST_F(CurveEditorTest, KeysMoveAndRemoveTheSelectedPointButTwoRemain) {
  open_flat({1, 2, 3}, "curves");
  click({100, 160});
  QTest::keyClick(&editor(), Qt::Key_Right);
  QTest::keyClick(&editor(), Qt::Key_Down, Qt::ShiftModifier);
  EXPECT_EQ(points(), (Cells{0, 0, 101, 150, 255, 255}));
  QTest::keyClick(&editor(), Qt::Key_Delete);
  QTest::keyClick(&editor(), Qt::Key_Space);
  QTest::keyClick(&editor(), Qt::Key_Delete);
  EXPECT_EQ(points(), (Cells{0, 0, 255, 255}));
}

TEST_F(CurveEditorTest, TheHistogramIsOfTheStepsInput) {
  open_flat({40, 40, 40}, "invert | curves points=\"0,0; 255,100\"");
  EXPECT_TRUE(peaks_at(215));
  window_->document().set_enabled(0, false);
  EXPECT_TRUE(peaks_at(40));
  window_->document().open(image_of({{700, 3}, gray8}, {90}), "other", window_->document().chain());
  EXPECT_TRUE(peaks_at(90));
}

TEST_F(CurveEditorTest, ShowsNoHistogramWhereTheSmallCopyFails) {
  open(image_of({{600, 8}, gray8}, {90}), "crop x=500 width=50 height=8 | curves");
  window_->document().set_enabled(0, false);
  ASSERT_TRUE(peaks_at(90));
  window_->document().set_enabled(0, true);
  EXPECT_TRUE(eventually([this] { return editor().histogram().empty(); }));
  EXPECT_EQ(frame_.result.size, (Size{50, 8}));
}

}  // namespace
}  // namespace warplight
