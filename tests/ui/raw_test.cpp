#include <QDoubleSpinBox>
#include <QSlider>
#include <QTest>

#include "core/chain/chain_text.h"
#include "engine/files/image_file.h"
#include "engine/raw/developing.h"
#include "tests/support/made_files.h"
#include "tests/support/made_raws.h"
#include "tests/ui/window_test.h"
#include "ui/thumbnail.h"

namespace warplight {
namespace {

class RawTest : public WindowTest {
 protected:
  /// The camera's preview is green, so that it cannot be taken for the picture, which is orange.
  RawTest() {
    const MadeRaw made{.preview = jpeg_of(image_of({{160, 120}, rgb8}, {0, 160, 0}))};
    const std::string bytes = made.file({400, 300}, flat({0.2F, 0.15F, 0.1F}));
    folder_.write("a.dng", bytes);
    folder_.write("b.dng", bytes);
    folder_.write("cut.dng", bytes.substr(0, bytes.size() / 2));
  }
  std::string label() {
    return window_->canvas().scene().content().sides.back().label.toStdString();
  }
};

TEST_F(RawTest, ItOpensDevelopedAndLeavesNoFileUntilItIsEdited) {
  open_file("a.dng");
  EXPECT_EQ(window_->document().chain(), parse_chain("develop"));
  const Pixel expected = mean_of(developed(load_image(folder_ / "a.dng")));
  EXPECT_NEAR(middle_colour()[0], 255 * expected.r, 1);
  EXPECT_NEAR(middle_colour()[2], 255 * expected.b, 1);
  window_->document().remove_step(0);
  EXPECT_EQ(window_->document().step_count(), 1);
  window_->close();
  EXPECT_FALSE(QFile::exists(path("a.dng.chain")));
}

TEST_F(RawTest, ItsBalanceIsInKelvinAndADoubleClickSetsItAsShot) {
  open_file("a.dng");
  const std::vector<int> as_shot = middle_colour();
  EXPECT_THROW(named<QSlider>("Temperature"), Error);
  EXPECT_NEAR(named<QDoubleSpinBox>("Kelvin").value(), 6500, 20);
  type_amount("Kelvin", "3500");
  EXPECT_EQ(window_->document().chain().front().number("kelvin"), 3500);
  EXPECT_GT(middle_colour()[2], as_shot[2] + 20);
  EXPECT_EQ(frame_.traffic.uploads, frame_.route.backend == BackendKind::cuda ? 1 : 0);
  QTest::mouseDClick(&named<QSlider>("Kelvin"), Qt::LeftButton);
  EXPECT_EQ(window_->document().chain(), parse_chain("develop"));
  type_amount("Exposure", "1");
  EXPECT_EQ(window_->document().chain(), parse_chain("develop | exposure stops=1"));
}

TEST_F(RawTest, ThePreviewIsLabelledAndGivesWayToThePicture) {
  open_file("a.dng");
  std::string label_of_preview;
  QObject::connect(&window_->opener(), &Opener::previewed, [&] { label_of_preview = label(); });
  window_->open_file(path("b.dng"));
  settle_open();
  EXPECT_TRUE(contains(label_of_preview, "preview"));
  EXPECT_EQ(label(), "");
  EXPECT_GT(middle_colour()[0], middle_colour()[1]);

  window_->open_file(path("cut.dng"));
  settle_open();
  EXPECT_TRUE(says("cut short"));
  EXPECT_EQ(label(), "");
  EXPECT_EQ(window_->document().source(), path("b.dng"));
}

TEST_F(RawTest, TheNextImageCanBeReachedPastADamagedOne) {
  folder_.write("d.dng", folder_.read("a.dng"));
  open_file("b.dng");
  ASSERT_TRUE(eventually([&] { return window_->opener().neighbours().contains(path("d.dng")); }));
  for (const char* reached : {"b.dng", "d.dng"}) {
    window_->opener().step(1);
    settle_open();
    EXPECT_EQ(window_->document().source(), path(reached));
  }
}

TEST_F(RawTest, AThumbnailIsThePreviewUnlessTheRawHasEdits) {
  const auto middle = [&] {
    return thumbnail_of_file(folder_ / "a.dng", {40, 30}, {}).pixelColor(40, 30);
  };
  EXPECT_NEAR(middle().green(), 160, 2);
  EXPECT_LT(middle().red(), 5);
  folder_.write("a.dng.chain", "develop kelvin=2500");
  EXPECT_GT(middle().blue(), middle().red() + 30);
}

TEST_F(RawTest, AnExportIsWhatTheChainGives) {
  open_file("a.dng", parse_chain("exposure stops=-1"));
  window_->exporter().export_to(path("out.png"));
  ASSERT_TRUE(eventually([&] { return !window_->exporter().is_busy(); }));
  const Image exported = load_image(folder_ / "out.png");
  EXPECT_EQ(exported.shape().format.depth, Depth::u16);
  EXPECT_NEAR(255 * mean_of(exported).r, middle_colour()[0], 1);
}

}  // namespace
}  // namespace warplight
