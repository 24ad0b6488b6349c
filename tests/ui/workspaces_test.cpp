#include <xcb/xcb.h>

#include <QDockWidget>
#include <QMenuBar>
#include <QTest>

#include "engine/files/image_file.h"
#include "support/icc_profile.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class WorkspacesTest : public WindowTest {
 protected:
  QDockWidget& dock(const char* name) { return *window_->findChild<QDockWidget*>(name); }
  [[nodiscard]] double pictures_share() const {
    const QSizeF picture = window_->canvas().scene().view.picture_rect().size();
    return picture.width() * picture.height() / (window_->width() * window_->height());
  }
  /// As a desktop's colour manager does.
  static void give_monitor(const std::string& icc) {
    xcb_connection_t* x =
        qGuiApp->nativeInterface<QNativeInterface::QX11Application>()->connection();
    const std::string_view name = "_ICC_PROFILE";
    const std::unique_ptr<xcb_intern_atom_reply_t, void (*)(void*)> atom(
        xcb_intern_atom_reply(x, xcb_intern_atom(x, 0, name.size(), name.data()), nullptr),
        std::free);
    xcb_change_property(x, XCB_PROP_MODE_REPLACE,
                        xcb_setup_roots_iterator(xcb_get_setup(x)).data->root, atom->atom,
                        XCB_ATOM_CARDINAL, 8, icc.size(), icc.data());
  }
};

TEST_F(WorkspacesTest, APhotographCoversHalfTheWindowAndOneKeyHidesThePanels) {
  for (const char* name : {"a.png", "b.png"})
    save_image(image_of({{1800, 1200}, rgb8}, {100}), folder_ / name);
  open_file("a.png");
  window_->resize(1600, 1000);
  ASSERT_TRUE(eventually([this] { return window_->findChild<ShootPanel*>()->isVisible(); }));
  settle();
  EXPECT_GE(pictures_share(), 0.5);
  press("H");
  settle();
  EXPECT_EQ(window_->canvas().size(), window_->size() - QSize(0, window_->menuBar()->height()));
  press("H");
  EXPECT_TRUE(dock("Edits").isVisible());
}

TEST_F(WorkspacesTest, EachIsAKeyAwayAndRemembersItsOwnLayout) {
  open_flat({10, 20, 30}, "invert");
  EXPECT_FALSE(dock("Comparison").isVisible() || dock("Profiler").isVisible());
  press("F3");
  EXPECT_TRUE(eventually([this] { return says("give identical pixels."); }));
  EXPECT_EQ(window_->canvas().scene().content().sides.size(), 2);
  EXPECT_FALSE(dock("Edits").isVisible());
  press("F7");
  window_->addDockWidget(Qt::LeftDockWidgetArea, &dock("Edits"));
  window_->resize(1300, 660);
  press("F2");
  EXPECT_EQ(window_->canvas().scene().content().sides.size(), 1);
  press("Ctrl+Q");

  open_flat({10, 20, 30}, "invert");
  EXPECT_EQ(window_->height(), 660);
  EXPECT_EQ(window_->dockWidgetArea(&dock("Edits")), Qt::RightDockWidgetArea);
  press("D");
  EXPECT_TRUE(dock("Edits").isVisible());
  EXPECT_EQ(window_->dockWidgetArea(&dock("Edits")), Qt::LeftDockWidgetArea);
  press("Alt+V, L");
  EXPECT_FALSE(dock("Edits").isVisible());
}

TEST_F(WorkspacesTest, TheStripOfTimesLeadsToTheCostOfEachStepOnItsGraph) {
  open_flat({10, 20, 30},
            "blur as=wide | mask-radial as=m | subtract from=@source image=@wide mask=@m");
  ASSERT_TRUE(eventually([this] { return window_->profiler().is_current(); }));
  EXPECT_TRUE(named("Times").text().contains(QRegularExpression("CPU [0-9.]+ ms")));
  click("Times");
  EXPECT_TRUE(says("64×48 RGB 8-bit  ·  uploads"));
  const auto& graph = named<CostGraph>("Cost of each step");
  EXPECT_EQ(graph.edges(),
            (std::vector<CostGraph::Edge>{
                {0, 1, true}, {1, 2, false}, {0, 3, true}, {1, 3, false}, {2, 3, false}}));
  EXPECT_TRUE(graph.item(1)
                  ->data(Qt::AccessibleTextRole)
                  .toString()
                  .contains(QRegularExpression("^1. Blur as wide, .* ms$")));
}

TEST_F(WorkspacesTest, TheSearchKnowsPeoplesWords) {
  open_flat({10, 20, 30}, "");
  for (const auto& [word, step] : {std::pair("monochrome", "monochrome"),
                                   {"recover", "tone"},
                                   {"noise", "denoise"},
                                   {"black and white", "monochrome"}}) {
    press("Ctrl+K");
    type_text(word);
    press("Return");
    EXPECT_EQ(window_->document().chain().back().operation().name, step);
  }
  press("Ctrl+K");
  type_text("straighten");
  press("Return");
  EXPECT_TRUE(named("Crop").isChecked());
}

TEST_F(WorkspacesTest, BeforeLinesUpWithAfterOnceItIsCropped) {
  Random random(1);
  const Image source = noise_image({{90, 60}, rgb8}, random);
  open(source, "crop x=30 y=20 width=40 | invert | flip");
  press("B");
  ASSERT_TRUE(eventually([this] {
    return window_->canvas().scene().content().sides.front().picture.pyramid != nullptr;
  }));
  move_mouse(window_->canvas(), place_of({4, 7}));
  const std::vector<Reading> readings = window_->canvas().readings();
  EXPECT_EQ(readings.at(0).samples, load_pixel(source.rows(), 65, 27));
  EXPECT_EQ(readings.at(1).samples->r, 255 - readings.at(0).samples->r);
}

TEST_F(WorkspacesTest, TheMonitorsProfileIsUsedWhereTheDesktopGivesOne) {
  const Image red = image_of({{64, 48}, rgb8}, {220, 30, 40});
  give_monitor(icc_profile(Stored::adobe_rgb));
  open(red, "");
  const std::vector<float> expected =
      samples_of(by_little_cms(red, Stored::srgb, Stored::adobe_rgb));
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(middle_colour().at(i), expected.at(i), 1);
  give_monitor("damaged");
  open(red, "");
  EXPECT_EQ(middle_colour(), levels(220, 30, 40));
  give_monitor("");
}

}  // namespace
}  // namespace warplight
