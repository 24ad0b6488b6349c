#include <QApplication>
#include <QDropEvent>
#include <QMimeData>

#include "engine/image_file.h"
#include "tests/support/scratch_folder.h"
#include "tests/ui/window_test.h"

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

}  // namespace
}  // namespace warplight
