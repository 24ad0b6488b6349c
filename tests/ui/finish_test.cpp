#include <QAbstractItemView>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QScrollArea>
#include <QSlider>
#include <QTest>
#include <QTreeWidget>

#include "tests/support/random_edits.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class FinishTest : public WindowTest {
 protected:
  QDockWidget& dock(const char* name) { return *window_->findChild<QDockWidget*>(name); }
  void open_every_operation() {
    open_flat({10, 20, 30}, "");
    for (const Operation& operation : operations()) window_->document().add_step(operation);
    settle();
  }
};

TEST_F(FinishTest, PanelsFloatAndDockAgainAndThePictureStillFollows) {
  open_flat({10, 20, 30}, "add value=0");
  int value = 0;
  press("F8, F9");
  for (const bool floating : {true, false}) {
    for (const char* name : {"Edits", "Comparison", "Profiler"}) {
      QTest::mouseClick(dock(name).findChild<QWidget*>("qt_dockwidget_floatbutton"),
                        Qt::LeftButton);
      ASSERT_EQ(dock(name).isFloating(), floating) << name;
      QTest::keyClick(&control<QSlider>(0, "value"), Qt::Key_Right);
      ++value;
      EXPECT_EQ(middle_colour(), levels(10 + value, 20 + value, 30 + value)) << name;
    }
  }
}

TEST_F(FinishTest, TheDeviceMenuChangesTheBackendAndKeepsTheEdits) {
  open_flat({10, 20, 30}, "invert");
  for (const auto& [key, backend] :
       {std::pair("R", BackendKind::reference), {"C", BackendKind::cpu}}) {
    press("Alt+D");
    press(key);
    EXPECT_EQ(middle_colour(), levels(245, 235, 225));
    EXPECT_EQ(frame_.route.backend, backend);
  }
}

TEST_F(FinishTest, EveryShortcutIsListedAndNoneIsUsedTwice) {
  open_flat({10, 20, 30}, "");
  press("F1");
  const auto& list = named<QTreeWidget>("Shortcuts");
  QList<QKeySequence> seen;
  for (const QAction* action : window_->findChildren<QAction*>()) {
    for (const QKeySequence& keys : action->shortcuts()) {
      EXPECT_FALSE(seen.contains(keys)) << keys.toString().toStdString();
      EXPECT_FALSE(
          list.findItems(keys.toString(), Qt::MatchContains | Qt::MatchRecursive, 1).isEmpty());
      seen.append(keys);
    }
  }
  EXPECT_GT(seen.size(), 30);
  EXPECT_FALSE(window_->windowIcon().pixmap(32).isNull());
}

TEST_F(FinishTest, TabReachesEveryStepInOrderAndEachStopHasAName) {
  open_every_operation();
  window_->document().move_step(5, 0);
  press("Alt+1");
  std::vector<StepCard*> reached;
  QSet<QWidget*> stops;
  for (QWidget* stop = nullptr; !stops.contains(stop = QApplication::focusWidget()); press("Tab")) {
    stops.insert(stop);
    EXPECT_NE(QAccessible::queryAccessibleInterface(stop)->text(QAccessible::Name), "")
        << stop->metaObject()->className() << " in " << stop->parent()->objectName().toStdString();
    if (stop->objectName() == "grip") reached.push_back(dynamic_cast<StepCard*>(stop->parent()));
  }
  EXPECT_EQ(reached, window_->chain_panel().cards());
  EXPECT_TRUE(stops.contains(&window_->canvas()));
}

TEST_F(FinishTest, NothingIsClippedOnASmallScreen) {
  open_every_operation();
  window_->resize(1366, 700);
  for (const char* key : {"Alt+1", "X", "K", "Alt+5", "B", "D", "F4"}) {
    press(key);
    settle();
    ASSERT_EQ(window_->size(), QSize(1366, 700));
    for (const QWidget* widget : window_->findChildren<QWidget*>()) {
      const auto* label = qobject_cast<const QLabel*>(widget);
      const bool has_one_line =
          label != nullptr ? !label->wordWrap()
                           : widget->inherits("QCheckBox") || widget->inherits("QPushButton");
      const bool elides = widget->sizePolicy().horizontalPolicy() == QSizePolicy::Ignored;
      if (!widget->isVisible()) continue;
      EXPECT_NE(widget->objectName(), "qt_toolbar_ext_button");
      if (!has_one_line || elides) continue;
      EXPECT_GE(widget->width(), widget->sizeHint().width())
          << widget->property("text").toString().toStdString();
    }
    for (const QScrollArea* area : window_->findChildren<QScrollArea*>()) {
      EXPECT_LE(area->widget()->width(), area->viewport()->width());
    }
  }
}

TEST_F(FinishTest, AfterRandomEditsThePictureIsThatOfTheFinalChain) {
  open_flat({10, 20, 30}, "");
  RandomEdits edits(window_->document(), {96, 64}, 1);
  for (int round = 0; round < 20; ++round) {
    for (int i = 0; i < 25; ++i) {
      edits.make_one();
      QApplication::processEvents();
    }
    edits.make_runnable();
    settle();
    const Image expected = edits.applied(frame_.route.backend);
    EXPECT_TRUE(identical(window_->canvas().samples_in(expected.shape().bounds()), expected))
        << chain_text();
  }
}

}  // namespace
}  // namespace warplight
