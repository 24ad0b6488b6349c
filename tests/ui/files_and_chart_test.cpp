#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QSlider>

#include "engine/image_file.h"
#include "engine/profile.h"
#include "tests/support/scratch_folder.h"
#include "tests/ui/window_test.h"
#include "ui/charts/phases_chart.h"

namespace warplight {
namespace {

class WindowFilesTest : public WindowTest {
 protected:
  [[nodiscard]] QString path(const char* name) const {
    return QString::fromStdString(folder_ / name);
  }
  void drop(const QString& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter({500, 200}, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(window_.get(), &enter);
    QDropEvent release({500, 200}, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(window_.get(), &release);
  }

  ScratchFolder folder_;
};

TEST_F(WindowFilesTest, OpensADroppedFileAndKeepsTheChain) {
  save_image(image_of({{31, 17}, rgb8}, {200, 100, 0}), folder_ / "dropped é.png");
  open_flat({1, 2, 3}, "invert");
  drop(path("dropped é.png"));
  ASSERT_TRUE(eventually([this] { return says("31×17"); }));
  EXPECT_EQ(middle_colour(), levels(55, 155, 255));
  EXPECT_TRUE(window_->windowTitle().startsWith("dropped é.png"));
}

TEST_F(WindowFilesTest, AFileThatIsNoImageIsReportedAndThePictureStays) {
  folder_.write("broken.png", "not an image");
  open_flat({1, 2, 3}, "");
  drop(path("broken.png"));
  ASSERT_TRUE(eventually([this] { return !says("Opening"); }));
  EXPECT_TRUE(says("broken.png"));
  EXPECT_EQ(middle_colour(), levels(1, 2, 3));
}

TEST_F(WindowFilesTest, ExportsTheResultEvenIfTheWindowClosesAtOnce) {
  open_flat({10, 20, 30}, "invert");
  window_->export_image(path("result.png"));
  window_.reset();
  EXPECT_TRUE(
      identical(load_image(folder_ / "result.png"), image_of({{64, 48}, rgb8}, {245, 235, 225})));
}

TEST_F(WindowFilesTest, ReportsAnExportAndItsFailure) {
  open_flat({10, 20, 30}, "");
  window_->export_image(path("result.jpg"));
  EXPECT_TRUE(eventually([this] { return says("Exported"); }));
  window_->export_image(path("missing/result.png"));
  ASSERT_TRUE(eventually([this] { return !says("Exporting"); }));
  EXPECT_FALSE(says("Exported"));
  EXPECT_TRUE(says("Nothing was exported: cannot write"));
  EXPECT_TRUE(says("missing"));
}

using ChartTest = WindowTest;

TEST_F(ChartTest, IsMeasuredOnceEditsSettleAndMarkedByTheNext) {
  open_flat({10, 20, 30}, "blur sigma=2");
  const PhasesChart& chart = window_->profiler_panel().chart();
  ASSERT_TRUE(eventually([&] { return !chart.bars().empty(); }));
  const bool on_gpu = frame_.route.backend == BackendKind::cuda;
  EXPECT_EQ(chart.bars().size(), on_gpu ? 3U : 1U);
  EXPECT_EQ(chart.bars().back().name, "CPU");
  EXPECT_GT(chart.bars().back().total_ms, 0);
  EXPECT_EQ(says("The GPU was not measured"), !on_gpu);

  control<QSlider>(0, "sigma").setValue(30);
  EXPECT_TRUE(says("Waiting for the edits to settle"));
}

Samples once(double ms) {
  Samples samples;
  samples.add(ms);
  return samples;
}

TEST_F(ChartTest, StacksTheGpusPhasesByKind) {
  Profile profile;
  auto& gpu = profile.runs.emplace_back();
  gpu.backend = BackendKind::cuda;
  gpu.phases = {{SpanKind::upload, "upload", 0, once(4)},
                {SpanKind::kernel, "first", 0, once(0.25)},
                {SpanKind::kernel, "second", 0, once(0.5)},
                {SpanKind::download, "download", 0, once(3)}};
  gpu.wall = once(8);
  gpu.resident = once(0.8);

  PhasesChart chart;
  chart.show_profile(profile);
  ASSERT_EQ(chart.bars().size(), 2U);
  EXPECT_EQ(chart.bars()[0].phase_ms, (std::array<double, 7>{0, 4, 0, 0.75, 0, 3, 0}));
  EXPECT_EQ(chart.bars()[0].total_ms, 8);
  EXPECT_EQ(chart.bars()[1].name, "GPU resident");
  EXPECT_EQ(chart.bars()[1].total_ms, 0.8);
}

}  // namespace
}  // namespace warplight
