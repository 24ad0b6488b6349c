#include <QListView>
#include <QListWidget>
#include <QMenu>
#include <QSlider>
#include <QTest>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/image_file.h"
#include "engine/files/metadata/exif.h"
#include "engine/files/presets.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class ShootTest : public WindowTest {
 protected:
  ShootTest() {
    for (const char* name : {"a.png", "b.png", "c.png"})
      save_image(image_of({{96, 64}, rgb8}, {100}), folder_ / name);
  }
  void open_shoot(const std::optional<Chain>& given = {}) {
    open_file("a.png", given);
    ASSERT_TRUE(eventually([this] { return window_->opener().neighbours().size() == 3; }));
    settle();
  }
  void go(const char* key) {
    window_->canvas().setFocus();
    press(key);
    settle_open();
  }
  QListView& strip() { return named<QListView>("Images in this folder"); }
  static QPoint middle_of(const QAbstractItemView& list, int row) {
    return list.visualRect(list.model()->index(row, 0)).center();
  }
  [[nodiscard]] bool has(const char* name) const { return std::filesystem::exists(folder_ / name); }
};

TEST_F(ShootTest, ThreePhotographsKeepTheirEditsThroughARestartWithoutAQuestion) {
  open_shoot();
  for (const char* stops : {"1", "2", "-1"}) {
    type_amount("Exposure", stops);
    go("N");
  }
  press("Ctrl+Q");
  EXPECT_FALSE(window_->isVisible());
  EXPECT_EQ(Opener::last(), path("c.png"));
  open_shoot();
  for (const char* stops : {"1", "2", "-1"}) {
    EXPECT_EQ(chain_text(), concat("exposure stops=", stops));
    go("N");
  }
}

TEST_F(ShootTest, MovingOnAppliesACropAndComingBackCanUndoIt) {
  open_shoot();
  type_amount("Exposure", "1");
  go("X");
  drag(window_->canvas(), place_of({95, 32}), place_of({49, 32}));
  go("N");
  go("P");
  EXPECT_EQ(frame_.result.size, (Size{50, 64}));
  press("Ctrl+Z");
  EXPECT_EQ(chain_text(), "exposure stops=1");
  press("Ctrl+Z");
  EXPECT_EQ(chain_text(), "");
}

TEST_F(ShootTest, OnlyAnEditWritesAFileAndUndoingItAllTakesThatAway) {
  open_shoot(preset_named("photo"));
  go("N");
  go("N");
  press("Ctrl+Q");
  EXPECT_FALSE(has("a.png.chain") || has("b.png.chain") || has("c.png.chain"));
  open_shoot();
  type_amount("Shadows", "20");
  EXPECT_TRUE(eventually([this] { return has("a.png.chain"); }));
  press("Ctrl+Z");
  EXPECT_TRUE(eventually([this] { return !has("a.png.chain"); }));
}

TEST_F(ShootTest, AChainThatWasReplacedComesBackAfterARestart) {
  open_shoot();
  type_amount("Exposure", "1");
  window_->document().set_chain(parse_chain("gray"));
  press("Ctrl+Q");
  open_shoot();
  EXPECT_EQ(chain_text(), "gray");
  press("Alt+F, D");
  EXPECT_TRUE(qobject_cast<QMenu*>(QApplication::activePopupWidget())
                  ->actions()
                  .front()
                  ->text()
                  .endsWith("Exposure"));
  press("Return");
  EXPECT_EQ(chain_text(), "exposure stops=1");
}

TEST_F(ShootTest, ALookIsPastedOnSeveralWhichAreExportedWithTheirOwnEdits) {
  folder_.write("c.png.chain", "crop width=10");
  open_shoot();
  type_amount("Exposure", "1");
  click("Copy this look");
  QTest::mouseClick(strip().viewport(), Qt::LeftButton, Qt::ControlModifier, middle_of(strip(), 2));
  click("Paste on 2 pictures");
  EXPECT_FALSE(has("b.png.chain"));
  EXPECT_TRUE(eventually([this] {
    const QImage picture = strip()
                               .model()
                               ->index(2, 0)
                               .data(Qt::DecorationRole)
                               .value<QIcon>()
                               .pixmap(108, 72)
                               .toImage();
    return picture.pixelColor(picture.rect().center()).red() == 138;
  }));
  on_dialog([this](QWidget& /*dialog*/) {
    click("Set for the web");
    press("Return");
  });
  click("Export 2 pictures…");
  ASSERT_TRUE(eventually([this] { return says("Wrote 2 files"); }));
  for (const auto& [name, width] : {std::pair("edited/a.jpg", 96), {"edited/c.jpg", 10}})
    EXPECT_TRUE(
        within({.levels = 1}, load_image(folder_ / name), image_of({{width, 64}, rgb8}, {138})));
}

TEST_F(ShootTest, ExportingWritesNoChainAndPastingOnlyWhereTheSelectionShows) {
  folder_.write("a.png.chain", "gray");
  open_shoot(parse_chain("invert"));
  press("Ctrl+A");
  answer_with("Export");
  press("Ctrl+E");
  ASSERT_TRUE(eventually([this] { return says("Wrote 3 files"); }));
  EXPECT_EQ(samples_of(load_image(folder_ / "edited/a.png")).front(), 155);
  EXPECT_EQ(folder_.read("a.png.chain"), "gray");
  press("H, Ctrl+Alt+C, Ctrl+Alt+V");
  EXPECT_EQ(chain_line(load_chain(folder_ / "a.png.chain")), "invert");
  EXPECT_EQ(folder_.read("a.png.chain.bak"), "gray");
  EXPECT_FALSE(has("b.png.chain"));
}

TEST_F(ShootTest, APresetPreviewsOnHoverAddsToTheEditsAndHasAStrength) {
  std::filesystem::create_directories(home_ / "warplight/presets");
  home_.write("warplight/presets/up.chain", "add value=40");
  open_shoot();
  type_amount("Exposure", "1");
  press("Alt+3");
  auto& list = named<QListWidget>("Presets");
  list.scrollToBottom();
  move_mouse(*list.viewport(), middle_of(list, list.count() - 1));
  EXPECT_EQ(middle_colour(), levels(178, 178, 178));
  EXPECT_EQ(chain_text(), "exposure stops=1");
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, middle_of(list, list.count() - 1));
  type_amount("Strength", "25");
  EXPECT_EQ(middle_colour(), levels(148, 148, 148));
  list.scrollToTop();
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, middle_of(list, 0));
  EXPECT_EQ(chain_text(), "exposure stops=1");
}

TEST_F(ShootTest, ASliderIsDraggedAsOneEditAndResetByADoubleClick) {
  open_shoot();
  auto& slider = named<QSlider>("Saturation");
  drag(slider, slider.rect().center(), {0, 5});
  EXPECT_EQ(chain_text(), "saturation amount=0");
  EXPECT_EQ(window_->document().history().count(), 1);
  QTest::mouseDClick(&slider, Qt::LeftButton);
  EXPECT_EQ(chain_text(), "");
}

TEST_F(ShootTest, TheCameraLensAndExposureAreShown) {
  Exif exif;
  exif.main = {{Exif::make, TiffField::text("NIKON CORPORATION")},
               {Exif::model, TiffField::text("NIKON D750")}};
  exif.photo = {{0xA434, TiffField::text("50mm f/1.8")},
                {0x829A, TiffField::of(TiffField::rational, {10, 2500})},
                {0x829D, TiffField::of(TiffField::rational, {18, 10})},
                {0x8827, TiffField::of(TiffField::u16, {200})}};
  Image image = image_of({{96, 64}, rgb8}, {100});
  image.metadata = std::make_shared<Metadata>(Metadata{exif.bytes(), {}, {}, 0, 0, false, {}, {}});
  open(image, "");
  EXPECT_TRUE(says("NIKON D750 · 50mm f/1.8"));
  EXPECT_TRUE(says("f/1.8 · 1/250 s · ISO 200"));
}

}  // namespace
}  // namespace warplight
