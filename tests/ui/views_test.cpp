#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QSlider>
#include <QTest>

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "tests/support/two_pages.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class ViewsTest : public WindowTest {
 protected:
  /// The result is flat, and the file is the same but for one pixel.
  void open_against(Size size, QPoint odd, Pixel value) {
    const Image file = image_of({size, rgb8}, {100, 110, 120});
    store_pixel(file.rows(), odd.x(), odd.y(), value);
    save_image(file, folder_ / "theirs.ppm");
    open(image_of({size, rgb8}, {90, 100, 110}), "add value=10");
    press("F8");
    window_->comparer().set_sides_compared({{}, path("theirs.ppm")});
    wait_for_comparison();
  }
  void wait_for_comparison() {
    const Comparer& comparer = window_->comparer();
    ASSERT_TRUE(eventually([&] { return comparer.is_current() && !comparer.is_working(); }))
        << comparer.status().toStdString();
  }
  std::vector<int> colour_at(QPoint place) { return levels(screen().pixelColor(place)); }
  /// A row of the pixel inspector.
  QString inspected(int row) {
    QStringList cells;
    for (int column = 0; column < 4; ++column) {
      cells += window_->findChild<QLabel*>(QString("pixel %1 %2").arg(row).arg(column))->text();
    }
    return cells.join(' ');
  }
  void next_choice(const QString& name, int times = 1) {
    for (int i = 0; i < times; ++i) QTest::keyClick(&named<QComboBox>(name), Qt::Key_Down);
  }
  [[nodiscard]] const std::vector<Side>& sides() const {
    return window_->canvas().scene().content().sides;
  }
};

TEST_F(ViewsTest, BeforeAndAfterAsAWipeSideBySideAndAFlicker) {
  open(image_of({{300, 200}, rgb8}, {10, 20, 30}), "invert");
  const int frames = frames_;
  Canvas& canvas = window_->canvas();
  const QPoint middle = canvas.rect().center() + QPoint(0, 40);
  const QPoint aside(60, 0);
  press("B");
  ASSERT_TRUE(eventually([&] { return colour_at(middle - aside) == levels(10, 20, 30); }));
  EXPECT_EQ(colour_at(middle + aside), levels(245, 235, 225));
  drag(canvas, middle, middle + 2 * aside);
  EXPECT_EQ(colour_at(middle + aside), levels(10, 20, 30));

  next_choice("Split");
  const QPoint quarter(canvas.width() / 4, 0);
  EXPECT_EQ(colour_at(middle - quarter), levels(10, 20, 30));
  EXPECT_EQ(colour_at(middle + quarter), levels(245, 235, 225));

  press("F");
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
  press("F");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  EXPECT_EQ(frames_, frames);
}

TEST_F(ViewsTest, ThePairShowsEachSideAndTheInspectorTheirValues) {
  open_against({300, 200}, {100, 150}, {103, 110, 118});
  press("C");
  settle();
  EXPECT_EQ(sides().back().label, "theirs.ppm");
  EXPECT_EQ(colour_at(place_of({100, 150})), levels(100, 110, 120));
  press("Ctrl+Left, Ctrl+Left, Ctrl+Left, Ctrl+Left");
  EXPECT_EQ(colour_at(place_of({100, 150})), levels(103, 110, 118));
  move_mouse(window_->canvas(), place_of({100, 150}));
  EXPECT_EQ(inspected(0), "100, 150 R G B");
  EXPECT_EQ(inspected(2), "theirs.ppm 103 110 118");
  EXPECT_EQ(inspected(3), "Δ -3 0 2");
  EXPECT_TRUE(says("theirs.ppm differ by") && says("3 at 100,150"));
}

TEST_F(ViewsTest, TheDifferenceHasGainSignAndChannelAndRerunsNothing) {
  open_against({300, 200}, {100, 50}, {104, 110, 118});
  const int frames = frames_;
  const auto errors = window_->comparer().compared()->errors;
  const auto odd = [this] { return colour_at(place_of({100, 50})); };
  press("D");
  EXPECT_EQ(middle_colour(), levels(0, 0, 0));
  EXPECT_EQ(odd(), levels(252, 255, 170));
  next_choice("Gain", 3);  // ×16, so that 4 levels are a quarter of the ramp.
  EXPECT_EQ(odd(), levels(185, 55, 150));
  QTest::keyClick(&named("Signed"), Qt::Key_Space);
  EXPECT_EQ(odd(), levels(35, 125, 225));
  next_choice("Channel", 2);
  EXPECT_EQ(odd(), levels(0, 0, 0));
  next_choice("Channel");
  EXPECT_NEAR(odd().front(), (170 + 215) / 2., 0.6);
  press("R, B, C, D");
  EXPECT_EQ(frames_, frames);
  EXPECT_FALSE(window_->comparer().is_working());
  EXPECT_EQ(window_->comparer().compared()->errors, errors);
}

TEST_F(ViewsTest, OnePixelIn24MillionShowsWhenZoomedOutAndAKeyGoesToIt) {
  open_against({6000, 4000}, {4321, 1234}, {100, 111, 120});
  press("D");
  const QImage around = screen().copy(QRect(place_of({4321, 1234}) - QPoint(6, 6), QSize(13, 13)));
  int lit = 0;
  for_each_pixel({0, 0, 13, 13},
                 [&](int x, int y) { lit += around.pixel(x, y) == qRgb(252, 255, 170); });
  EXPECT_GE(lit, 4);
  press("W");
  EXPECT_EQ(inspected(0), "4321, 1234 R G B");
  EXPECT_EQ(inspected(3), "Δ 0 -1 0");
  // The values are written in the pixel, in black on its colour.
  const QImage cell = screen().copy(QRect(place_of({4321, 1234}) - QPoint(25, 25), QSize(50, 50)));
  int ink = 0;
  for_each_pixel({0, 0, 50, 50}, [&](int x, int y) { ink += qGray(cell.pixel(x, y)) < 150; });
  EXPECT_EQ(cell.pixel(0, 0), qRgb(252, 255, 170));
  EXPECT_GT(ink, 10);
}

TEST_F(ViewsTest, NeitherTheLabelNorTheLegendHidesTheWorstPixel) {
  // At 100% the picture reaches every edge of the canvas.
  const Size size{1600, 1200};
  open(image_of({size, rgb8}, {0, 0, 0}), "");
  press("D");
  settle();
  const QRect canvas = window_->canvas().rect();
  for (const QPoint place : {QPoint(30, 20), canvas.bottomLeft() + QPoint(100, -35)}) {
    const QPoint odd = place - canvas.center() + QPoint(size.width / 2, size.height / 2);
    open_against(size, odd, {104, 110, 120});
    press("D, Ctrl+1");
    EXPECT_LE((place_of(odd) - place).manhattanLength(), 4);
    EXPECT_EQ(colour_at(place_of(odd)), levels(252, 255, 170)) << "at y = " << place.y();
  }
}

TEST_F(ViewsTest, AStaleSideIsMarkedAndNeverCompared) {
  open_against({300, 200}, {0, 0}, {100, 110, 120});
  press("C");
  move_mouse(window_->canvas(), place_of({200, 150}));
  EXPECT_TRUE(says("give identical pixels"));
  window_->document().set_chain(parse_chain("add value=15"));
  EXPECT_EQ(sides().back().label, "theirs.ppm · out of date");
  EXPECT_EQ(levels(canvas_now().pixelColor(place_of({200, 150}))), levels(40, 44, 48));
  EXPECT_EQ(inspected(3), "Δ – – –");
  EXPECT_FALSE(says("identical"));
  wait_for_comparison();
  EXPECT_EQ(inspected(3), "Δ 5 5 5");
}

TEST_F(ViewsTest, AFileOfAnotherSizeIsNamedWithBothSizes) {
  open_against({30, 20}, {0, 0}, {});
  window_->document().set_chain(parse_chain("crop width=10"));
  EXPECT_TRUE(eventually([this] { return says("10×20 and theirs.ppm is 30×20"); }));
}

TEST_F(ViewsTest, AFileOfSeveralPagesSaysThatOnlyItsFirstWasCompared) {
  write_two_black_pages(folder_ / "pages.tif");
  open(image_of({{4, 4}, gray8}, {0}), "");
  press("C");
  window_->comparer().set_sides_compared({{}, path("pages.tif")});
  wait_for_comparison();
  EXPECT_TRUE(says("pages.tif has 2 pages"));
}

TEST_F(ViewsTest, PickingAStepShowsItsOutputAndKeepsTheTable) {
  open_flat({10, 20, 30}, "add value=5 | invert | gray");
  press("C");
  wait_for_comparison();
  const bool on_gpu = frame_.route.backend == BackendKind::cuda;
  EXPECT_TRUE(says(on_gpu ? "The GPU and the CPU give identical pixels."
                          : "The CPU and the reference give identical pixels."));
  auto& steps = named<QListWidget>("Errors by step");
  QTest::mouseClick(steps.viewport(), Qt::LeftButton, {},
                    steps.visualItemRect(steps.item(1)).center());
  wait_for_comparison();
  EXPECT_EQ(colour_at(place_of({5, 5})), levels(240, 230, 220));
  EXPECT_EQ(colour_at(place_of({60, 5})), levels(240, 230, 220));
  EXPECT_EQ(steps.count(), 3);
}

TEST_F(ViewsTest, ValuesComeFromTheDataAndClippingIsCountedAndMarked) {
  constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
  open(image_of({{4, 1}, {Depth::f32, false}}, {-0.25F, 0.5F, 7.125F, not_a_number}), "");
  window_->canvas().zoom_to(8);
  move_mouse(window_->canvas(), place_of({2, 0}));
  EXPECT_EQ(inspected(1).trimmed(), "Result 7.125");
  press("Shift+Right");
  EXPECT_EQ(inspected(1).trimmed(), "Result NaN");
  auto& histogram = named<ToneChart>("Histogram");
  EXPECT_EQ(histogram.tones().counts[128], 1U);
  EXPECT_EQ(histogram.accessibleDescription(), "25% black, 25% blown, 25% not finite");
  QTest::mouseClick(&histogram, Qt::LeftButton);
  EXPECT_EQ(colour_at(place_of({0, 0})), levels(40, 110, 255));
  EXPECT_NEAR(colour_at(place_of({1, 0})).front(), 127.5, 0.6);
  EXPECT_EQ(colour_at(place_of({2, 0})), levels(255, 60, 40));
  EXPECT_EQ(colour_at(place_of({3, 0})), levels(0, 255, 90));
}

TEST_F(ViewsTest, TheHistogramFollowsEveryEdit) {
  open_flat({10, 20, 250}, "add value=0");
  QTest::keyClick(&control<QSlider>(0, "value"), Qt::Key_Right);
  settle();
  const ToneCounts& tones = named<ToneChart>("Histogram").tones();
  for (const int slot : {11, 256 + 21, 512 + 251}) EXPECT_EQ(tones.counts[slot], 64U * 48) << slot;
  EXPECT_EQ(tones.counts[ToneCounts::blown], 0U);
}

}  // namespace
}  // namespace warplight
