#include <sys/resource.h>

#include <QAbstractSpinBox>
#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QSlider>
#include <QTest>
#include <QUndoView>
#include <csignal>

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class EditsTest : public WindowTest {
 protected:
  EditsTest() {
    for (const char* name : {"a.png", "b.png"}) {
      save_image(image_of({{64, 48}, rgb8}, {10, 20, 30}), folder_ / name);
    }
  }
  void edit(std::string_view chain) { window_->document().set_chain(parse_chain(chain)); }
  /// One that stays unsaved, as if the editor ended before the edits paused.
  void edit_and_freeze(std::string_view chain) {
    QTest::qWait(600);  // Journals are written no more often than this.
    const qsizetype before = journals();
    edit(chain);
    for (int tries = 0; tries < 3000 && journals() == before; ++tries) QTest::qSleep(10);
    ASSERT_EQ(journals(), before + 1);
  }
  [[nodiscard]] qsizetype journals() const {
    return QDir(QString::fromStdString(home_ / "warplight/recovery")).entryList({"*.json"}).size();
  }
};

TEST_F(EditsTest, ADragIsOneEntryAndTheHistoryGoesBackToAny) {
  open_flat({10, 20, 30}, "add value=0");
  auto& slider = control<QSlider>(0, "value");
  const QPoint handle = slider.rect().center();
  drag(slider, handle, handle + QPoint(20, 0));
  const std::string first = chain_text();
  drag(slider, handle + QPoint(20, 0), handle + QPoint(40, 0));
  const std::string second = chain_text();
  press("Right, Right, Right");
  EXPECT_EQ(window_->document().history().count(), 3);
  press("Ctrl+Z");
  EXPECT_EQ(chain_text(), second);
  press("Ctrl+Z, Ctrl+Z");
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));

  press("Ctrl+Shift+Z");
  EXPECT_EQ(chain_text(), first);
  press("Alt+4");
  auto& list = named<QUndoView>("History");
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                    list.visualRect(list.model()->index(2, 0)).center());
  EXPECT_EQ(chain_text(), second);
}

TEST_F(EditsTest, UndoInANumbersBoxUndoesTheEdit) {
  open_flat({10, 20, 30}, "add value=0");
  control<QAbstractSpinBox>(0, "value").setFocus(Qt::TabFocusReason);
  type_text("7");
  press("Return");
  EXPECT_EQ(middle_colour(), levels(17, 27, 37));
  press("Ctrl+Z");
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
}

TEST_F(EditsTest, SavesBesideTheImageAndRestoresUnlessAChainIsGiven) {
  const std::string image = folder_.read("a.png");
  open_file("a.png");
  edit(concat("!blend image='", folder_ / "b.png", "' | add value=0"));
  settle();
  control<QAbstractSpinBox>(1, "value").setFocus(Qt::TabFocusReason);
  type_text("5");
  press("Ctrl+S");
  const std::string saved = chain_text();
  EXPECT_NE(folder_.read("a.png.chain").find("image=\"b.png\""), std::string::npos);
  EXPECT_EQ(folder_.read("a.png"), image);
  open_file("a.png");
  EXPECT_EQ(chain_text(), saved);
  EXPECT_EQ(middle_colour(), levels(15, 25, 35));
  open_file("a.png", parse_chain("invert"));
  EXPECT_EQ(chain_text(), "invert");
  click("Use the saved chain");
  EXPECT_EQ(chain_text(), saved);
}

TEST_F(EditsTest, ASavedChainThatCannotBeReadIsReportedAndKept) {
  folder_.write("a.png.chain", "# warplight chain 99\n");
  open_file("a.png");
  EXPECT_TRUE(says("format 99"));
  press("Ctrl+S");
  EXPECT_EQ(folder_.read("a.png.chain.bak"), "# warplight chain 99\n");
  EXPECT_EQ(folder_.read("a.png.chain"), "# warplight chain 2\n");
}

TEST_F(EditsTest, AChainThatAnotherEditorSavedMeanwhileIsKept) {
  folder_.write("a.png.chain", "blur");
  open_file("a.png");
  for (const char* chain : {"gray", "invert"}) {
    edit(chain);
    press("Ctrl+S");
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "a.png.chain.bak"));
  folder_.write("a.png.chain", "sharpen");
  press("Ctrl+S");
  EXPECT_TRUE(says("a.png.chain.bak"));
  EXPECT_EQ(folder_.read("a.png.chain.bak"), "sharpen");
  EXPECT_EQ(folder_.read("a.png.chain"), "# warplight chain 2\ninvert\n");
}

TEST_F(EditsTest, TextWithAnErrorIsNotDroppedUnasked) {
  open_file("a.png");
  press("Alt+2");
  type_text("blurr");
  press("Ctrl+S");
  EXPECT_TRUE(says("without the text that has an error"));
  answer_with("Cancel");
  press("Ctrl+Q");
  EXPECT_TRUE(window_->isVisible());
}

TEST_F(EditsTest, AFailedSaveKeepsTheWindowOpen) {
  open_file("a.png");
  edit("invert");
  std::filesystem::create_directory(folder_ / "a.png.chain");
  answer_with("Cancel");
  press("Ctrl+Q");
  EXPECT_TRUE(window_->isVisible());
  EXPECT_TRUE(says("The chain was not saved"));
  answer_with("Discard");
  press("Ctrl+Q");
  EXPECT_FALSE(window_->isVisible());
  EXPECT_EQ(journals(), 0);
}

TEST_F(EditsTest, EditsOfAnEditorThatDidNotCloseAreOfferedBack) {
  open_file("a.png");
  std::filesystem::create_directory(folder_ / "a.png.chain");
  edit_and_freeze("invert");
  std::unique_ptr<MainWindow> running = std::move(window_);
  running->hide();
  open_file("b.png");
  EXPECT_FALSE(says("unsaved edits"));
  running.reset();
  std::filesystem::remove(folder_ / "a.png.chain");
  open_file("b.png");
  EXPECT_TRUE(says("unsaved edits to " + path("a.png")));
  std::filesystem::rename(folder_ / "a.png", folder_ / "moved.png");
  click("Restore");
  settle_open();
  EXPECT_TRUE(says("No such file"));
  click("Copy the chain");
  EXPECT_EQ(QGuiApplication::clipboard()->text(), "invert");
  std::filesystem::rename(folder_ / "moved.png", folder_ / "a.png");
  click("Restore");
  settle_open();
  EXPECT_EQ(window_->document().source(), path("a.png"));
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  ASSERT_TRUE(eventually([this] { return journals() == 0; }));
  EXPECT_EQ(folder_.read("a.png.chain"), "# warplight chain 2\ninvert\n");
}

TEST_F(EditsTest, ADoubleClickOnDiscardCannotReachTheNextJournal) {
  for (const char* chain : {"invert", "gray"}) {
    open_file("a.png");
    edit_and_freeze(chain);
  }
  open_file("b.png");
  EXPECT_TRUE(says(path("a.png") + ", from 20"));
  click("Discard");
  EXPECT_FALSE(says("unsaved edits"));
  EXPECT_TRUE(eventually([this] { return says("unsaved edits"); }));
  EXPECT_EQ(journals(), 1);
}

TEST_F(EditsTest, AnEditIsJournalledThoughTheWindowThenHangs) {
  open_file("a.png");
  edit_and_freeze("invert");
  EXPECT_EQ(journals(), 1);
}

TEST_F(EditsTest, RestoringOnAFullDiskKeepsTheJournal) {
  open_file("a.png");
  edit_and_freeze("invert");
  window_.reset();
  open_file("b.png");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{0, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  click("Restore");
  const bool warned = eventually([this] { return says("would not survive a crash"); });
  window_.reset();
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(warned);
  open_file("b.png");
  click("Restore");
  settle_open();
  EXPECT_EQ(chain_text(), "invert");
}

}  // namespace
}  // namespace warplight
