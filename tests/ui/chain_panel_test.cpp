#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTableWidget>
#include <QTest>

#include "core/chain/chain_text.h"
#include "support/errors.h"
#include "tests/ui/window_test.h"

namespace warplight {
namespace {

class ChainPanelTest : public WindowTest {
 protected:
  using WindowTest::click;
  void open_flat(const std::vector<float>& rgb, std::string_view chain) {
    WindowTest::open_flat(rgb, chain);
    show_steps();
  }
  void click(int step, const char* name) { control<QAbstractButton>(step, name).click(); }
  void type(int step, const char* name, const QString& text) {
    auto& box = control<QAbstractSpinBox>(step, name);
    box.selectAll();
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
  }
  void add(std::string_view name) {
    press("Ctrl+K");
    type_text(QString::fromStdString(std::string(name)));
    press("Return");
  }
  void choose(int step, const char* key) {
    click(step, "More");
    press(key);
  }
  const Step& step(int index) { return window_->document().chain().at(index); }
};

TEST_F(ChainPanelTest, ASliderChangesThePixels) {
  open_flat({10, 100, 250}, "add value=0");
  QTest::keyClick(&control<QSlider>(0, "value"), Qt::Key_Right);
  EXPECT_EQ(middle_colour(), levels(11, 101, 251));
}

TEST_F(ChainPanelTest, TheNewestOfManyEditsIsTheOneShown) {
  open_flat({10, 100, 250}, "add value=0");
  int frames = 0;
  QObject::connect(&window_->renderer(), &Renderer::frame_ready, [&] { ++frames; });
  for (int value = 1; value <= 50; ++value) control<QSlider>(0, "value").setValue(value);
  EXPECT_EQ(middle_colour(), levels(60, 150, 255));
  EXPECT_LE(frames, 2);
}

TEST_F(ChainPanelTest, EditsThatKeepTheShapeMakeNoTexture) {
  open_flat({10, 100, 250}, "add value=0");
  const int allocations = frame_.traffic.allocations;
  for (int value = 1; value <= 4; ++value) {
    const Texture* before = frame_.picture.texture;
    control<QSlider>(0, "value").setValue(value);
    settle();
    EXPECT_EQ(frame_.picture.texture != before, window_->renderer().has_gl());
  }
  EXPECT_EQ(frame_.traffic.allocations, allocations);
}

TEST_F(ChainPanelTest, AddsReordersSwitchesOffAndRemovesSteps) {
  open_flat({10, 20, 30}, "add value=5");
  add("invert");
  EXPECT_EQ(middle_colour(), levels(240, 230, 220));
  press("Up");
  EXPECT_EQ(middle_colour(), levels(250, 240, 230));
  click(1, "enabled");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  click(0, "Remove");
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
  click(0, "enabled");
  EXPECT_EQ(middle_colour(), levels(15, 25, 35));
}

TEST_F(ChainPanelTest, EveryOperationCanBeAddedAndRuns) {
  open_flat({10, 20, 30}, "");
  for (const Operation& operation : operations()) {
    add(operation.name);
    settle();
    for (const Parameter& parameter : operation.parameters) {
      EXPECT_NO_THROW(control<QWidget>(0, std::string(parameter.name).c_str()));
    }
    const bool awaits_file = operation.starter.empty() && !operation.makes_mask() &&
                             std::ranges::any_of(operation.parameters, &Parameter::is_file);
    EXPECT_EQ(control<QLabel>(0, "error").text().isEmpty(), !awaits_file) << operation.name;
    if (!awaits_file) {
      EXPECT_EQ(chain_line(frame_.edit.chain), step_text(step(0)));
    }
    click(0, "Remove");
  }
}

TEST_F(ChainPanelTest, AMaskIsPickedFromAListAndCannotBeRemovedWhileInUse) {
  open_flat({10, 20, 30}, "mask-radial x=0 y=0 width=0.1 as=corner | invert");
  EXPECT_TRUE(says("not used"));
  EXPECT_FALSE(control<QWidget>(1, "from").isVisible());
  click(1, "links");
  EXPECT_TRUE(control<QWidget>(1, "from").isVisible());
  auto& list = *control<QWidget>(1, "mask").findChild<QComboBox*>();
  EXPECT_TRUE(list.isVisible());
  EXPECT_EQ(list.findText("@corner"), 1);
  QTest::keyClick(&list, Qt::Key_Down);
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
  EXPECT_FALSE(says("not used"));

  auto& name = *control<QWidget>(0, "as").findChild<QLineEdit*>();
  name.setText("Sun");
  QTest::keyClick(&name, Qt::Key_Return);
  EXPECT_EQ(step(1).text("mask"), "@sun");
  EXPECT_EQ(list.currentText(), "@sun");
  click(0, "Remove");
  EXPECT_TRUE(says("step 2 (invert) uses @sun"));
  click(1, "enabled");
  EXPECT_FALSE(says("uses @sun"));
  choose(0, "V");
  EXPECT_TRUE(says("the mask @sun"));
  EXPECT_EQ(middle_colour(), levels(0, 0, 0));
}

TEST_F(ChainPanelTest, TheSearchFindsAnOperationByItsHelp) {
  open_flat({10, 20, 30}, "");
  EXPECT_TRUE(says("No steps yet"));
  click("+ Add a step");
  EXPECT_LE(QApplication::activePopupWidget()->width(), 1000);
  type_text("qqq");
  press("Return");
  EXPECT_TRUE(says("Nothing matches"));
  press("Ctrl+A");
  type_text("adds a colour cast");
  press("Return");
  EXPECT_EQ(step(0).operation().name, "white-balance");
}

TEST_F(ChainPanelTest, AStepIsDraggedToAnotherPlace) {
  open_flat({10, 20, 30}, "invert | gray | flip");
  auto& grip = control<QWidget>(0, "grip");
  const QWidget* second = window_->chain_panel().cards().at(1);
  drag(grip, {5, 5}, grip.mapFromGlobal(second->mapToGlobal(second->rect().bottomLeft())));
  EXPECT_TRUE(chain_text().starts_with("gray | invert | flip")) << chain_text();
}

TEST_F(ChainPanelTest, DuplicatesResetsAndViewsUpToAStep) {
  open_flat({10, 20, 30}, "add value=5 | invert");
  choose(0, "D");
  EXPECT_EQ(middle_colour(), levels(235, 225, 215));
  choose(1, "V");
  EXPECT_EQ(middle_colour(), levels(20, 30, 40));
  EXPECT_TRUE(says("stops after step 2 (add)"));
  press("Esc");
  EXPECT_EQ(middle_colour(), levels(235, 225, 215));
  window_->document().set_chain(parse_chain("exposure stops=2"));
  choose(0, "R");
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
}

TEST_F(ChainPanelTest, CopiesAndPastesAsText) {
  open_flat({10, 20, 30}, "invert");
  press("Ctrl+Shift+C");
  EXPECT_EQ(QApplication::clipboard()->text(), "# warplight chain 2\ninvert\n");
  press("Ctrl+V");
  EXPECT_EQ(chain_text(), "invert | invert");
  QApplication::clipboard()->setText("grey");
  press("Ctrl+Shift+V");
  EXPECT_TRUE(says("Nothing was pasted: line 1, column 1"));
  QApplication::clipboard()->setText("gray");
  press("Ctrl+Shift+V");
  press("Ctrl+Shift+L");
  EXPECT_EQ(
      QApplication::clipboard()->text(),
      "warplight apply '" + path("test") + "' --chain 'gray' -o '" + path("test-edited.png'"));
  for (const auto& [item, part] :
       {std::pair("Copy as P&ython", "chain = wl.Chain(\n    \"gray\\n\""),
        std::pair("Copy &as C++", "#include <warplight/warplight.h>")}) {
    for (QAction* action : window_->findChildren<QAction*>()) {
      if (action->text() == item) action->trigger();
    }
    EXPECT_TRUE(QApplication::clipboard()->text().contains(part)) << item;
  }
}

TEST_F(ChainPanelTest, PastedStepsGetNamesOfTheirOwn) {
  open_flat({10, 20, 30}, "invert as=a | add value=5 from=@a");
  press("Ctrl+Shift+C");
  press("Ctrl+V");
  settle();
  EXPECT_TRUE(mentions(chain_text(), {"as=a1", "from=@a1"}));
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
}

TEST_F(ChainPanelTest, TheTextMarksAnErrorInPlaceAndTakesEffectOnceItIsMended) {
  open_flat({10, 20, 30}, "invert");
  press("Alt+2");
  press("Ctrl+End");
  type_text("add valu=5");
  ASSERT_TRUE(eventually([this] { return says("Line 2, column 5"); }));
  const auto& text = named<QPlainTextEdit>("The chain as text");
  EXPECT_EQ(text.extraSelections().at(0).cursor.selectedText(), "valu=5");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  press("Left, Left, E");
  ASSERT_TRUE(eventually([this] { return !says("Line 2"); }));
  EXPECT_EQ(middle_colour(), levels(250, 240, 230));
  EXPECT_EQ(text.toPlainText(), "invert\nadd value=5");
}

TEST_F(ChainPanelTest, AnOwnPresetIsKeptAndShownOnTheImage) {
  open_flat({10, 20, 30}, "invert");
  press("Alt+3");
  on_dialog([](QWidget& /*dialog*/) {
    type_text("negative");
    press("Return");
  });
  click("Save as a preset…");
  open_flat({200, 100, 0}, "");
  press("Alt+3");
  auto& list = named<QListWidget>("Presets");
  QListWidgetItem* own = list.findItems("negative", Qt::MatchExactly).at(0);
  EXPECT_TRUE(eventually([&] {
    const QImage picture = own->icon().pixmap(list.iconSize()).toImage();
    return levels(picture.pixelColor(picture.rect().center())) == levels(55, 155, 255);
  }));
  list.scrollToItem(own);
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(own).center());
  EXPECT_EQ(chain_text(), "invert");
}

TEST_F(ChainPanelTest, ANewStepIsScrolledWhollyIntoView) {
  open_flat({10, 20, 30}, "levels | levels | levels | levels");
  add("sharpen");
  const StepCard& card = *window_->chain_panel().cards().back();
  EXPECT_TRUE(
      eventually([&] { return card.visibleRegion().boundingRect().height() == card.height(); }));
}

TEST_F(ChainPanelTest, AChainThatNeverRanLeavesTheImageAsOpened) {
  open_flat({10, 20, 30}, "invert | crop width=999");
  EXPECT_EQ(middle_colour(), levels(10, 20, 30));
  EXPECT_TRUE(says("reaches outside"));
}

TEST_F(ChainPanelTest, ShowsTheLevelFoundEvenWhenItsPassIsSkipped) {
  open(image_of({{64, 48}, gray8}, {50, 200}), "add value=0 | otsu | blur | add value=0");
  show_steps();
  EXPECT_TRUE(says("level 50"));
  type(0, "value", "17");
  settle();
  EXPECT_TRUE(says("Found level 67"));
  for (const char* value : {"1", "2"}) {
    type(3, "value", value);
    settle();
  }
  add("invert");
  settle();
  EXPECT_EQ(control<QLabel>(1, "finding").text(), "Found level 67");
  click(1, "enabled");
  settle();
  EXPECT_FALSE(control<QLabel>(1, "finding").isVisible());
}

TEST_F(ChainPanelTest, TheBoxTakesNumbersBeyondTheSlider) {
  open_flat({10, 100, 250}, "add value=0");
  type(0, "value", "-20.25");
  EXPECT_EQ(step(0).number("value"), -20.25);
  EXPECT_EQ(middle_colour(), levels(0, 80, 230));
}

TEST_F(ChainPanelTest, SettingANumberUnsetsThoseItExcludes) {
  open_flat({1, 2, 3}, "resize scale=0.5");
  click(0, "width");
  type(0, "width", "16");
  settle();
  EXPECT_FALSE(step(0).has("scale"));
  EXPECT_FALSE(control<QAbstractButton>(0, "scale").isChecked());
  EXPECT_EQ(frame_.result.size, (Size{16, 12}));
}

TEST_F(ChainPanelTest, EditsChoicesSwitchesAndGrids) {
  open_flat({10, 20, 30}, "convolve kernel=1 | depth to=8");
  type(0, "columns", "2");
  auto& table = control<QTableWidget>(0, "kernel");
  table.item(0, 1)->setText("2");
  table.item(0, 0)->setText("no number");
  EXPECT_EQ(step(0).grid("kernel"), (Grid{2, {1, 2}}));
  click(0, "flip");
  EXPECT_TRUE(step(0).toggle("flip"));
  QTest::keyClick(&control<QComboBox>(1, "to"), Qt::Key_Down);
  EXPECT_EQ(middle_colour(), levels(30, 60, 90));
  EXPECT_EQ(frame_.result.format.depth, Depth::u16);
}

TEST_F(ChainPanelTest, TheWheelLeavesUnfocusedControlsAlone) {
  open_flat({10, 20, 30}, "blur sigma=2");
  window_->canvas().setFocus();
  const Step before = step(0);
  turn_wheel(control<QSlider>(0, "sigma"), {5, 5}, -1);
  turn_wheel(control<QDoubleSpinBox>(0, "sigma"), {5, 5}, -1);
  turn_wheel(control<QComboBox>(0, "border"), {5, 5}, -1);
  EXPECT_EQ(step_text(step(0)), step_text(before));
}

TEST_F(ChainPanelTest, ATypedCommaIsTheDecimalPoint) {
  open_flat({10, 20, 30}, "convolve kernel=1");
  auto& box = control<QDoubleSpinBox>(0, "divisor");
  box.selectAll();
  QTest::keyClicks(&box, "1,5");
  QTest::keyClick(&box, Qt::Key_Enter);
  control<QTableWidget>(0, "kernel").item(0, 0)->setText("2,5");
  EXPECT_EQ(step(0).number("divisor"), 1.5);
  EXPECT_EQ(step(0).grid("kernel"), (Grid{1, {2.5}}));
}

TEST_F(ChainPanelTest, ACellTakesAFractionAndKeepsItsValueAgainstNonsense) {
  open_flat({10, 20, 30}, "convolve kernel=1");
  for (const char* typed : {"\u22121/8", "", "1 2", "1/0", "one"}) {
    control<QTableWidget>(0, "kernel").item(0, 0)->setText(typed);
    EXPECT_EQ(step(0).grid("kernel"), (Grid{1, {-0.125}})) << typed;
  }
}

TEST_F(ChainPanelTest, AStepInErrorIsMarkedAndThePictureStays) {
  open_flat({10, 20, 30}, "invert | convolve kernel=1");
  type(1, "divisor", "0");
  EXPECT_EQ(middle_colour(), levels(245, 235, 225));
  EXPECT_TRUE(control<QLabel>(1, "error").text().contains("divisor is zero"));
  EXPECT_FALSE(control<QLabel>(0, "error").isVisible());
  EXPECT_EQ(window_->profiler().status(), "Not measured: the chain cannot run");
  type(1, "divisor", "5");
  EXPECT_EQ(middle_colour(), levels(49, 47, 45));
  EXPECT_FALSE(says("divisor is zero"));
}

}  // namespace
}  // namespace warplight
