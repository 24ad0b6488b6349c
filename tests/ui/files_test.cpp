#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QListView>
#include <QMimeData>
#include <QPushButton>
#include <QTest>

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "tests/support/icc_profile.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class WindowFilesTest : public WindowTest {
 protected:
  void drop(const QString& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter({500, 200}, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(window_.get(), &enter);
    QDropEvent release({500, 200}, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(window_.get(), &release);
  }
  /// Three images of one gray each.
  void fill_folder() {
    for (const auto& [name, gray] : {std::pair("a.png", 10.F), {"b.png", 20.F}, {"c.png", 30.F}}) {
      save_image(image_of({{64, 48}, gray8}, {gray}), folder_ / name);
    }
  }
  void apply_to_folder() {
    answer_with("Export");
    press("Ctrl+B");
  }
  void choose(const QString& box, const QString& item) {
    auto& choice = named<QComboBox>(box);
    choice.setFocus();
    press("Home");
    while (!choice.currentText().startsWith(item) && choice.currentIndex() + 1 < choice.count())
      press("Down");
  }
};

TEST_F(WindowFilesTest, OpensADroppedFileAndKeepsAChainThatWasGiven) {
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
  settle_open();
  EXPECT_TRUE(says("broken.png"));
  EXPECT_EQ(middle_colour(), levels(1, 2, 3));
}

TEST_F(WindowFilesTest, ExportsTheResultEvenIfTheWindowClosesAtOnce) {
  open_flat({10, 20, 30}, "invert");
  window_->exporter().export_to(path("result.png"));
  window_.reset();
  EXPECT_TRUE(
      identical(load_image(folder_ / "result.png"), image_of({{64, 48}, rgb8}, {245, 235, 225})));
}

TEST_F(WindowFilesTest, ClosingWaitsForAnExportAndStaysOpenIfItFails) {
  open_flat({10, 20, 30}, "");
  window_->exporter().export_to(path("missing/result.png"));
  window_->close();
  ASSERT_TRUE(eventually([this] { return says("Nothing was exported"); }));
  press("Ctrl+S");
  EXPECT_TRUE(says("Nothing was exported"));
  window_->exporter().export_to(path("result.png"));
  window_->close();
  ASSERT_TRUE(eventually([this] { return !window_->isVisible(); }));
  EXPECT_TRUE(QFile::exists(path("result.png")));
}

TEST_F(WindowFilesTest, ANameThatLooksLikeMarkupStaysText) {
  const char* name = "<h1>a&b.png";
  fill_folder();
  std::filesystem::copy(folder_ / "a.png", folder_ / name);
  open_file(name, parse_chain(concat("add image='", folder_ / name, "' | lut file='<h1>.cube'")));
  press("Ctrl+S");
  ASSERT_TRUE(says(name) && says("<h1>.cube"));
  for (const QWidget* widget : window_->findChildren<QWidget*>()) {
    EXPECT_FALSE(widget->toolTip().contains("<h1>")) << widget->toolTip().toStdString();
    const auto* label = qobject_cast<const QLabel*>(widget);
    EXPECT_TRUE(label == nullptr || !label->text().contains("<h1>") ||
                label->textFormat() == Qt::PlainText);
  }
}

TEST_F(WindowFilesTest, ReportsAnExportAndItsFailure) {
  open_flat({10, 20, 30}, "");
  const QSize canvas = window_->canvas().size();
  window_->exporter().export_to(path("result.jpg"));
  EXPECT_TRUE(eventually([this] { return says("Exported"); }));
  EXPECT_EQ(window_->canvas().size(), canvas);
  window_->exporter().export_to(path("missing/result.png"));
  ASSERT_TRUE(eventually([this] { return says("Nothing was exported"); }));
  EXPECT_FALSE(says("Exported"));
  EXPECT_TRUE(says("Nothing was exported: cannot write"));
  EXPECT_TRUE(says("missing"));
}

TEST_F(WindowFilesTest, TheExportDialogSetsFormatDepthSizeAndMetadata) {
  open(tagged(image_of({{64, 48}, rgb8}, {200}), Stored::linear), "invert");
  on_dialog([this](QWidget& /*dialog*/) {
    type_text("small.jpg");
    EXPECT_EQ(named<QComboBox>("Format").currentText(), "JPEG");
    choose("Format", "TIFF");
    choose("Depth", "16");
    choose("Size", "Width");
    press("Tab");
    type_text("32");
    press("Tab, Space");
    press("Return");
  });
  press("Ctrl+E");
  ASSERT_TRUE(eventually([this] { return says("Exported"); }));
  const Image written = load_image(folder_ / "small.tif");
  // Without its profile, a linear 55 is written as sRGB's 127.95.
  EXPECT_TRUE(within(rounded, written, image_of({{32, 24}, {Depth::u16}}, {32883})));
}

TEST_F(WindowFilesTest, AnExportNeverReplacesTheImageItself) {
  fill_folder();
  open_file("a.png");
  on_dialog([this](QWidget& /*dialog*/) {
    type_text("a.png");
    press("Return");
    EXPECT_TRUE(says("the image itself"));
    press("Esc");
  });
  press("Ctrl+E");
}

TEST_F(WindowFilesTest, ATypedTildeIsTheHomeFolder) {
  const QByteArray home = qgetenv("HOME");
  open_flat({10, 20, 30}, "");
  qputenv("HOME", (home_ / "").c_str());
  on_dialog([](QWidget& /*dialog*/) {
    type_text("~/out.png");
    press("Return");
  });
  press("Ctrl+E");
  qputenv("HOME", home);
  ASSERT_TRUE(eventually([this] { return !window_->exporter().is_busy(); }));
  EXPECT_TRUE(std::filesystem::exists(home_ / "out.png"));
}

TEST_F(WindowFilesTest, ACancelledExportWritesNothing) {
  open(image_of({{2000, 1500}, rgb8}, {1, 2, 3}), "", BackendKind::reference);
  window_->exporter().export_to(path("slow.png"),
                                {"png", Chain(500, parse_chain("median").front()), {}});
  ASSERT_TRUE(eventually([this] { return says("Exporting"); }));
  QTest::mouseClick(window_->centralWidget()->findChild<QPushButton*>("Cancel"), Qt::LeftButton);
  EXPECT_FALSE(says("Exporting"));
  window_.reset();
  EXPECT_EQ(folder_.file_count(), 0);
}

TEST_F(WindowFilesTest, StepsThroughTheFolderByKeyAndByThumbnail) {
  fill_folder();
  open_file("a.png");
  ASSERT_TRUE(eventually([this] { return window_->opener().neighbours().size() == 3; }));
  press("N, N, N");
  settle_open();
  EXPECT_EQ(middle_colour(), levels(30, 30, 30));
  auto& strip = named<QListView>("Images in this folder");
  const QRect second = strip.visualRect(strip.model()->index(1, 0));
  EXPECT_TRUE(eventually([&] {
    return strip.viewport()->grab().toImage().pixel(second.center()) == qRgb(20, 20, 20);
  }));
  QTest::mouseClick(strip.viewport(), Qt::LeftButton, {}, second.center());
  settle_open();
  EXPECT_EQ(middle_colour(), levels(20, 20, 20));
  const QPoint frame(second.left() + 1, second.center().y());
  EXPECT_EQ(strip.viewport()->grab().toImage().pixelColor(frame),
            strip.palette().highlight().color());
  ASSERT_TRUE(eventually([this] { return Opener::recent().value(0) == path("b.png"); }));
  press("Alt+F, R");
  press("Down, Return");
  settle_open();
  EXPECT_EQ(middle_colour(), levels(30, 30, 30));
}

TEST_F(WindowFilesTest, CopiesTheResultAndPastesItAsANewImage) {
  open_flat({10, 20, 30}, "add value=1");
  press("Ctrl+C");
  ASSERT_TRUE(eventually([this] { return says("Copied"); }));
  EXPECT_EQ(QApplication::clipboard()->image().pixel(3, 3), qRgb(11, 21, 31));
  press("Ctrl+V");
  settle_open();
  EXPECT_EQ(middle_colour(), levels(12, 22, 32));
}

TEST_F(WindowFilesTest, AppliesTheChainToAFolderAndNamesABadFile) {
  fill_folder();
  folder_.write("bad.png", "not an image");
  open_file("a.png", parse_chain("invert"));
  apply_to_folder();
  ASSERT_TRUE(eventually([this] { return says("Wrote 3 files"); }));
  EXPECT_TRUE(says("1 failed") && says("bad.png"));
  EXPECT_TRUE(identical(load_image(folder_ / "edited/c.png"), image_of({{64, 48}, gray8}, {225})));

  window_->document().set_chain({});
  folder_.write("edited/c.png", "retouched");
  apply_to_folder();
  ASSERT_TRUE(eventually([this] { return says("Wrote 2 files") && says("left 1 alone"); }));
  settle();
  click("Run again, replacing them");
  ASSERT_TRUE(eventually([this] { return says("Wrote 3 files"); }));
  EXPECT_TRUE(identical(load_image(folder_ / "edited/c.png"), image_of({{64, 48}, gray8}, {30})));
}

TEST_F(WindowFilesTest, ABatchNamesItsFailuresBeforeItsNotices) {
  fill_folder();
  folder_.write("notes.txt", "");
  folder_.write("z.png", "not an image");
  open_file("a.png");
  apply_to_folder();
  ASSERT_TRUE(eventually([this] { return says("notes.txt"); }));
  EXPECT_TRUE(says("1 failed\ncannot read " + path("z.png")));
}

TEST_F(WindowFilesTest, ABatchThatCannotStartSaysWhyAndCanBeTriedAgain) {
  fill_folder();
  folder_.write("edited", "a file where the folder should go");
  open_file("a.png", parse_chain("invert"));
  apply_to_folder();
  ASSERT_TRUE(eventually([this] { return says("not applied: cannot make the folder"); }));
  std::filesystem::remove(folder_ / "edited");
  // Neither an edit nor an export changes what is on offer.
  window_->document().set_chain(parse_chain("add value=1"));
  window_->exporter().copy_to_clipboard();
  settle();
  click("Try again");
  ASSERT_TRUE(eventually([this] { return says("Wrote 3 files"); }));
  EXPECT_TRUE(identical(load_image(folder_ / "edited/c.png"), image_of({{64, 48}, gray8}, {225})));
  EXPECT_FALSE(says("not applied"));
}

}  // namespace
}  // namespace warplight
