#include <QApplication>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <QToolTip>

#include "engine/profiling/reports.h"
#include "support/errors.h"
#include "tests/support/made_up_profile.h"
#include "tests/ui/window_test.h"
#include "ui/charts/chart.h"
#include "ui/charts/profile_drawings.h"

namespace warplight {
namespace {

class ProfilerTest : public WindowTest {
 protected:
  void open_flat(const std::vector<float>& rgb, std::string_view chain) {
    WindowTest::open_flat(rgb, chain);
    press("F4");
  }
  Chart& chart() { return window_->profiler_panel().chart(); }
  QWidget& plot() { return *chart().findChild<QWidget*>(); }
  QPushButton& button() { return *window_->profiler_panel().findChild<QPushButton*>(); }

  void click_tab(const QString& name) {
    auto* tabs = window_->profiler_panel().findChild<QTabBar*>();
    for (int i = 0; i < tabs->count(); ++i) {
      if (tabs->tabText(i) == name)
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(i).center());
    }
  }
  void wait_for_profile() {
    const Profiler& profiler = window_->profiler();
    ASSERT_TRUE(eventually([&] { return profiler.is_current() && !profiler.is_measuring(); }))
        << profiler.status().toStdString();
    QApplication::processEvents();  // The chart is laid out by a queued call.
  }
  void open_saved(const Profile& profile) {
    folder_.write("saved.json", profile_json(profile));
    window_->open_file(QString::fromStdString(folder_ / "saved.json"));
  }
  [[nodiscard]] bool on_gpu() const { return frame_.route.backend == BackendKind::cuda; }
};

TEST_F(ProfilerTest, MeasuresOnceEditsSettleAndIsOutdatedByTheNext) {
  open_flat({10, 20, 30}, "blur sigma=2");
  wait_for_profile();
  const QStringList rows = chart().drawing().panels.at(0).rows;
  EXPECT_EQ(rows.back(), "CPU warm");
  EXPECT_EQ(rows.size() > 2, on_gpu());
  EXPECT_EQ(rows.contains("GPU resident, to screen"), frame_.route.path == "CUDA → GL direct");
  EXPECT_EQ(says("The GPU was not measured"), !on_gpu());
  EXPECT_TRUE(says("What would help most"));

  control<QSlider>(0, "sigma").setValue(30);
  EXPECT_TRUE(says("Waiting for the edits to settle"));
  EXPECT_FALSE(window_->profiler().is_current());
}

TEST_F(ProfilerTest, CanBeCancelledAndStartedAgain) {
  open_flat({10, 20, 30}, "invert");
  window_->profiler().measure();
  ASSERT_EQ(button().text(), "Cancel");
  QTest::mouseClick(&button(), Qt::LeftButton);
  EXPECT_TRUE(says("Cancelled"));
  EXPECT_EQ(window_->profiler().profile(), nullptr);
  QTest::mouseClick(&button(), Qt::LeftButton);
  wait_for_profile();
}

TEST_F(ProfilerTest, AClickOnABarPicksItsStep) {
  open_flat({10, 20, 30}, "invert | blur | median");
  click_tab("Steps");
  wait_for_profile();
  const QRectF bar = chart().drawing().panels.at(0).bars.back().area;
  QTest::mouseClick(&plot(), Qt::LeftButton, {}, chart().pixel_of(0, {bar.left() * 1.5, 2}));
  const std::vector<StepCard*>& cards = window_->chain_panel().cards();
  EXPECT_FALSE(cards[1]->property("picked").toBool());
  EXPECT_TRUE(cards[2]->property("picked").toBool());
}

TEST_F(ProfilerTest, MeasuresASweepOrTheTransfersOnlyWhenTheyAreLookedAt) {
  open_flat({10, 20, 30}, "gamma value=2");
  wait_for_profile();
  EXPECT_FALSE(window_->profiler().profile()->sweep);
  click_tab("Sweep");
  QTest::keyClick(window_->profiler_panel().findChildren<QComboBox*>().back(), Qt::Key_End);
  wait_for_profile();
  EXPECT_EQ(window_->profiler().profile()->sweep.value().over, "1.value");
  EXPECT_EQ(chart().drawing().panels.at(0).curves.size(), on_gpu() ? 3U : 1U);
  click_tab("Transfers");
  wait_for_profile();
  EXPECT_EQ(chart().drawing().panels.size(), on_gpu() ? 3U : 0U);
  EXPECT_EQ(chart().drawing().caption.contains("none was measured"), !on_gpu());
}

TEST_F(ProfilerTest, LiveGainsABarWithEveryFrame) {
  open_flat({10, 20, 30}, "blur");
  click_tab("Live");
  const auto frames = [&] {
    std::set<double> places;
    for (const Panel& panel : chart().drawing().panels) {
      for (const Bar& bar : panel.bars) places.insert(bar.area.left());
    }
    return places.size();
  };
  for (std::size_t shown = 1; shown < 4; ++shown) {
    ASSERT_TRUE(eventually([&] { return frames() == shown; }));
    QTest::keyClick(&control<QSlider>(0, "sigma"), Qt::Key_Right);
  }
}

TEST_F(ProfilerTest, ASavedProfileStaysThroughEditsUntilItIsClosed) {
  open_flat({10, 20, 30}, "blur");
  open_saved(full_made_up_profile());
  control<QSlider>(0, "sigma").setValue(30);
  settle();
  EXPECT_TRUE(says("A made-up verdict") && says("A GPU") && says("A warning"));
  window_->profile_menu().save(QString::fromStdString(folder_ / "again.json"),
                               ProfileMenu::Form::profile);
  EXPECT_EQ(folder_.read("again.json"), folder_.read("saved.json"));
  window_->profile_menu().save(QString::fromStdString(folder_ / "run.json"),
                               ProfileMenu::Form::trace);
  EXPECT_TRUE(mentions(folder_.read("run.json"), {"traceEvents"}));
  QTest::mouseClick(&button(), Qt::LeftButton);
  wait_for_profile();
  EXPECT_FALSE(says("A made-up verdict"));
}

TEST_F(ProfilerTest, TheTimelineHasTooltipsAndZooms) {
  open_flat({10, 20, 30}, "");
  open_saved(full_made_up_profile());
  click_tab("Timeline");
  wait_for_profile();
  EXPECT_EQ(chart().drawing().panels.at(0).rows,
            (QStringList{"uploads", "downloads", "stream 1", "stream 2"}));
  const QPoint on_the_kernel = chart().pixel_of(0, {1.5, 2});
  QMouseEvent hover(QEvent::MouseMove, on_the_kernel, plot().mapToGlobal(on_the_kernel), {}, {},
                    {});
  QApplication::sendEvent(&plot(), &hover);
  EXPECT_TRUE(QToolTip::text().contains("blur, strip 1, stream 1"));

  const auto pixels_a_ms = [&] {
    return chart().pixel_of(0, {2, 0}).x() - chart().pixel_of(0, {1, 0}).x();
  };
  const int whole = pixels_a_ms();
  turn_wheel(plot(), on_the_kernel, 5);
  EXPECT_GT(pixels_a_ms(), 2 * whole);
  QTest::mouseDClick(&plot(), Qt::LeftButton, {}, on_the_kernel);
  EXPECT_EQ(pixels_a_ms(), whole);
}

TEST(PhasesDrawing, GivesEachWayItsTotalAndItsShares) {
  const Drawing drawing = phases_drawing(full_made_up_profile());
  EXPECT_EQ(drawing.panels.at(0).rows,
            (QStringList{"GPU cold", "GPU warm", "GPU resident", "CPU cold", "CPU warm"}));
  std::vector<double> totals;
  for (const Bar& bar : drawing.panels[0].bars) totals.push_back(std::round(bar.area.right()));
  EXPECT_EQ(totals, (std::vector<double>{400, 10, 2, 40, 40}));
  std::vector<double> shares;
  for (const Bar& bar : drawing.panels.at(1).bars) shares.push_back(bar.area.width());
  EXPECT_EQ(shares, (std::vector<double>{75, 25, 60, 20, 20, 100, 0, 100}));
}

TEST(FrameClock, ReportsTheWaitForTheDisplayApart) {
  FrameClock clock;
  clock.composing(101);
  EXPECT_FALSE(clock.on_screen(116));
  clock.arrived(100, {{{SpanKind::kernel, "blur", 0, 1, 100.5, 103}}, {}});
  clock.drawn(117);
  clock.composing(117);
  const FrameTime time = clock.on_screen(132).value();
  EXPECT_EQ(time.drawn_ms, 4);
  EXPECT_EQ(time.display_ms, 28);
  EXPECT_EQ(time.phase_ms.at(static_cast<std::size_t>(SpanKind::kernel)), 2.5);
  EXPECT_FALSE(clock.on_screen(150));
}

}  // namespace
}  // namespace warplight
