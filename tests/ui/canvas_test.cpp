#include <sys/resource.h>

#include <QGuiApplication>
#include <QMouseEvent>
#include <QSlider>
#include <QTest>

#include "core/chain/chain_text.h"
#include "core/image/colour.h"
#include "core/on_exit.h"
#include "tests/support/gpu.h"
#include "tests/support/icc_profile.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class CanvasTest : public WindowTest {
 protected:
  [[nodiscard]] QRectF place() const { return window_->canvas().scene().view.picture_rect(); }
  [[nodiscard]] double zoom() const { return window_->canvas().scene().view.zoom(); }
  [[nodiscard]] QPoint corner() const { return place().topLeft().toPoint(); }

  void drag(QPoint from, QPoint distance) {
    WindowTest::drag(window_->canvas(), from, from + distance);
  }

  /// Of `coordinates` at 100%, in the middle and after a pan of several windows.
  void expect_true_inverted_pixels() {
    window_->canvas().zoom_to(1);
    for (const int pan : {0, -2500}) {
      drag({10, 10}, {pan, 0});
      const QImage shown = screen();
      const QRect seen = shown.rect() & place().toRect();
      ASSERT_GT(seen.width() * seen.height(), 50'000);
      int wrong = 0;
      for_each_pixel({seen.x(), seen.y(), seen.width(), seen.height()}, [&](int x, int y) {
        const QPoint at = QPoint(x, y) - corner();
        wrong += shown.pixel(x, y) == qRgb(255 - at.x() % 256, 255 - at.y() % 256, 248) ? 0 : 1;
      });
      EXPECT_EQ(wrong, 0) << "after a pan of " << pan;
    }
  }
};

/// Each pixel holds its own coordinates.
Image coordinates(Size size) {
  Image image({size, rgb8});
  for_each_pixel(image.shape().bounds(), [&](int x, int y) {
    store_pixel(image.rows(), x, y, {static_cast<float>(x % 256), static_cast<float>(y % 256), 7});
  });
  return image;
}

TEST_F(CanvasTest, ShowsEveryPixelOfTheResultUprightAtFullSize) {
  open(coordinates({201, 131}), "invert");
  const QImage shown = screen().copy(place().toRect());
  ASSERT_EQ(shown.size(), QSize(201, 131));
  int wrong = 0;
  for_each_pixel({0, 0, 201, 131}, [&](int x, int y) {
    wrong += shown.pixel(x, y) == qRgb(255 - x, 255 - y, 248) ? 0 : 1;
  });
  EXPECT_EQ(wrong, 0);
  EXPECT_TRUE(says("201×131"));
  EXPECT_TRUE(says("100%"));
  EXPECT_TRUE(eventually([this] { return says("edit to screen"); }));
}

TEST_F(CanvasTest, NamesItsPathAndWhyItIsNotTheDirectOne) {
  open(coordinates({8, 8}), "", BackendKind::cpu);
  EXPECT_TRUE(says(QGuiApplication::platformName() == "offscreen" ? "CPU → raster" : "CPU → GL"));
  EXPECT_TRUE(says("cpu was chosen"));
}

TEST_F(CanvasTest, ShowsGrayAsGrayAndColourAsColourAtEveryDepth) {
  for (const char* depth : {"8", "16", "float"}) {
    open_flat({255, 0, 51}, concat("depth to=", depth));
    EXPECT_EQ(middle_colour(), levels(255, 0, 51)) << depth;
    open_flat({255, 0, 0}, concat("gray | depth to=", depth));
    EXPECT_EQ(middle_colour(), levels(76, 76, 76)) << depth;
  }
}

TEST_F(CanvasTest, ShowsACheckerboardUnderAlpha) {
  open(image_of({{64, 48}, rgba8}, {255, 0, 0, 0}), "");
  const QImage shown = screen();
  EXPECT_EQ(shown.pixel(corner() + QPoint(6, 6)), qRgb(102, 102, 102));
  EXPECT_EQ(shown.pixel(corner() + QPoint(18, 6)), qRgb(153, 153, 153));
}

TEST_F(CanvasTest, AveragesDetailThatIsTooFineToShow) {
  Image stripes({{9000, 200}, gray8});
  for_each_pixel(stripes.shape().bounds(), [&](int x, int y) {
    *stripes.rows().at<std::uint8_t>(x, y) = x % 4 == 0 ? 200 : 0;
  });
  open(stripes, "");
  EXPECT_NEAR(middle_colour().front(), 50, 1);
}

TEST_F(CanvasTest, TheColourOfClearPixelsDoesNotShowWhenReduced) {
  Image stripes({{4001, 201}, rgba8});
  for_each_pixel(stripes.shape().bounds(), [&](int x, int y) {
    store_pixel(stripes.rows(), x, y, y % 2 == 0 ? Pixel{255, 0, 0, 255} : Pixel{0, 255, 0, 0});
  });
  open(stripes, "");
  const std::vector<int> colour = middle_colour();
  EXPECT_EQ(colour[1], colour[2]);
  EXPECT_NEAR(colour[0] - colour[1], 128, 12);
}

TEST_F(CanvasTest, AppliesAnIccProfileOnScreenAndNotToTheSamples) {
  const Image image = tagged(image_of({{64, 48}, rgb8}, {53, 128, 200}), Stored::linear);
  open(image, "");
  const std::vector<int> colour = middle_colour();
  for (const int i : {0, 1, 2}) {
    EXPECT_NEAR(colour[i], 255 * linear_to_srgb(samples_of(image)[i] / 255), 1) << i;
  }
  EXPECT_TRUE(identical(window_->canvas().samples_in({0, 0, 64, 48}), image));
  press("F8");
  EXPECT_TRUE(says("applied on screen"));
  open(tagged(image, Stored::srgb), "");
  EXPECT_EQ(middle_colour(), levels(53, 128, 200));
}

TEST_F(CanvasTest, ZoomsByKeysAndByAPinchAndPansByArrows) {
  open(coordinates({3000, 2000}), "");
  Canvas& canvas = window_->canvas();
  canvas.setFixedSize(400, 300);  // Its middle then lies between pixels.
  press("Ctrl+1");
  press("Ctrl+=");
  EXPECT_EQ(zoom(), 2);
  const QPoint before = corner();
  press("Right");
  EXPECT_LT(corner().x(), before.x());
  const QPointF fingers(100, 80);
  const QPointF held = canvas.to_canvas().inverted().map(fingers);
  QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2,
                            fingers, fingers, fingers, 0.5, {});
  QCoreApplication::sendEvent(&canvas, &pinch);
  EXPECT_EQ(zoom(), 3);
  EXPECT_LT((canvas.to_canvas().map(held) - fingers).manhattanLength(), 2);
}

TEST_F(CanvasTest, WithoutAGpuADragShowsADraftAndThenTheTruePixels) {
  open(coordinates({2000, 1500}), "median size=5", BackendKind::reference);
  std::vector<Frame> drafts;
  QObject::connect(&window_->renderer(), &Renderer::frame_ready, [&](const Frame& frame) {
    if (!frame.is_draft) return;
    drafts.push_back(frame);
    EXPECT_TRUE(window_->canvas().scene().content().sides.front().label.startsWith("Draft"));
  });
  for (const int position : {1, 2}) {
    control<QSlider>(0, "size").setValue(position);
    settle();
    EXPECT_FALSE(frame_.is_draft);
    EXPECT_EQ(frame_.shown, (Size{2000, 1500}));
    EXPECT_EQ(window_->canvas().scene().content().sides.front().label, "");
    window_->canvas().zoom_to(2);
  }
  ASSERT_EQ(drafts.size(), 2U);
  EXPECT_EQ(drafts[0].shown, (Size{1000, 750}));
  const Detail& part = drafts[1].detail.value();
  EXPECT_TRUE(
      identical(part.picture.pyramid->tile(from_qt(QRect({}, part.part.size().toSize())), 0).pixels,
                window_->canvas().samples_in(from_qt(part.part.toRect()))));
}

TEST_F(CanvasTest, ReducesAResultThatNoTextureHolds) {
  open(image_of({{70'000, 500}, gray8}, {90}), "");
  EXPECT_EQ(middle_colour(), levels(90, 90, 90));
  EXPECT_TRUE(says("shown reduced"));
}

TEST_F(CanvasTest, ShowsTheTruePixelsOfAResultThatNoTextureHoldsAtFullSize) {
  open(coordinates({70'000, 300}), "invert");
  expect_true_inverted_pixels();
  EXPECT_TRUE(says("larger than a texture"));
}

TEST_F(CanvasTest, ShowsTheTruePixelsOfAnImageThatTheGpusBudgetCannotHold) {
  SKIP_WITHOUT_GPU();
  gpu_memory_ = 8 * megabyte;
  open(coordinates({6000, 4000}), "invert", BackendKind::cuda);
  expect_true_inverted_pixels();
  EXPECT_TRUE(says("too large to keep on the GPU"));

  window_->document().open(image_of({{64, 48}, rgb8}, {1, 2, 3}), "small", frame_.edit.chain);
  EXPECT_EQ(middle_colour(), levels(254, 253, 252));
  EXPECT_FALSE(says("too large"));
}

TEST_F(CanvasTest, WithLittleMemoryAResultIsReducedOrRefusedFromThePlan) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "Skipped because a sanitizer needs terabytes of address space";
#endif
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_DATA, &usual), 0);
  const OnExit restoring([&] { setrlimit(RLIMIT_DATA, &usual); });
  const rlimit little{4096 * megabyte, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &little), 0);

  // Seven copies of 40 million float pixels are 4.2 GB.
  open(image_of({{64, 48}, gray8}, {10}), "invert", BackendKind::cpu);
  window_->document().set_chain(
      parse_chain("depth to=float | color-matrix | resize width=8000 height=5000 filter=nearest"));
  EXPECT_EQ(middle_colour(), levels(10, 10, 10));
  EXPECT_TRUE(says("too large to show in one piece"));

  window_->document().set_chain(parse_chain("depth to=float | resize width=40000 height=40000"));
  EXPECT_TRUE(eventually([this] { return says("needs 6104 MB") && says("4096 MB"); }));
}

TEST_F(CanvasTest, MagnifiesPixelsAsSquares) {
  open(coordinates({20, 10}), "");
  window_->canvas().zoom_to(8);
  const QImage shown = screen();
  EXPECT_EQ(shown.pixel(corner() + QPoint(24, 16)), qRgb(3, 2, 7));
  EXPECT_EQ(shown.pixel(corner() + QPoint(31, 23)), qRgb(3, 2, 7));
  EXPECT_EQ(shown.pixel(corner() + QPoint(32, 24)), qRgb(4, 3, 7));
}

TEST_F(CanvasTest, ZoomsAboutTheCursorPansAndFitsAgain) {
  open(coordinates({3000, 2000}), "");
  Canvas& canvas = window_->canvas();
  const double fitted = zoom();
  const double ratio = canvas.devicePixelRatioF();
  EXPECT_TRUE(QRectF({}, canvas.size() * ratio).contains(place()));

  const QPoint cursor = canvas.rect().center() + QPoint(40, -30);
  const auto under_cursor = [&] { return (cursor * ratio - place().topLeft()) / zoom(); };
  const QPointF before = under_cursor();
  turn_wheel(canvas, cursor, 8);
  EXPECT_DOUBLE_EQ(zoom(), 4 * fitted);
  EXPECT_LT((under_cursor() - before).manhattanLength(), 2 / fitted);

  canvas.zoom_to(1);
  const QPoint distance(25, 10);
  const QRgb held = screen().pixel(cursor * ratio);
  drag(cursor, distance);
  EXPECT_EQ(screen().pixel((cursor + distance) * ratio), held);

  QTest::mouseDClick(&canvas, Qt::LeftButton);
  EXPECT_DOUBLE_EQ(zoom(), fitted);
}

}  // namespace
}  // namespace warplight
