#include <Qsci/qsciscintilla.h>
#include <sys/resource.h>

#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QSlider>
#include <csignal>

#include "tests/support/gpu.h"
#include "tests/support/own_code.h"
#include "tests/ui/window_test.h"
#include "ui/charts/chart.h"
#include "ui/thumbnail.h"

namespace warplight {
namespace {

class CodeTest : public WindowTest {
 protected:
  QsciScintilla& editor() { return named<QsciScintilla>("The code"); }
  void type_code(const QString& code) {
    editor().setFocus();
    press("Ctrl+A");
    type_text(code);
  }
  [[nodiscard]] bool comes_to_show(int red) {
    return eventually([&] { return middle_colour()[0] == red; });
  }
  /// On a flat gray of 100, with the pane in sight and the code trusted.
  void open_trusted(const std::string& chain) {
    open_flat({100, 100, 100}, chain);
    click("Show the code");
    click("Trust and run this code");
  }
  [[nodiscard]] std::string file_step(const char* operation) const {
    return concat(operation, " file='", folder_ / "mine", '\'');
  }
};

TEST_F(CodeTest, WhatIsTypedRunsAndAnErrorKeepsTheLastPicture) {
  open_flat({100, 100, 100}, "");
  press("F12");
  click("Write a pixel function");
  type_code("return p / 2;");
  EXPECT_TRUE(comes_to_show(50));
  editor().setText("float half = 0.5;\nreturn p * hlaf;\n");
  EXPECT_TRUE(eventually([&] { return editor().annotation(1).contains("hlaf"); }));
  EXPECT_EQ(middle_colour()[0], 50);
  editor().setText("float half = 0.5;\nreturn p * half * half;\n");
  EXPECT_TRUE(comes_to_show(25));
  EXPECT_TRUE(eventually([&] { return editor().annotation(1).isEmpty(); }));
  EXPECT_FALSE(has_untrusted_code(window_->document().chain().front()));
}

TEST_F(CodeTest, ADeclaredSliderAppearsAndGoesWithItsValue) {
  open_trusted("code pixel='slider(gain, 1, 0, 2); return p * gain;'");
  auto& slider = control<QSlider>(0, "gain");
  slider.setValue(slider.maximum());
  EXPECT_TRUE(comes_to_show(200));
  EXPECT_TRUE(contains(chain_text(), " gain=2 "));
  type_code("return p / 4;");
  EXPECT_TRUE(comes_to_show(25));
  EXPECT_FALSE(contains(chain_text(), "gain"));
  // Neither its absence nor a narrower range has cost the value.
  editor().setText("slider(gain, 0, 0, 0.5); return p * gain;");
  EXPECT_TRUE(comes_to_show(50));
  editor().setText("slider(gain, 0, 0, 5); return p * gain;");
  EXPECT_TRUE(comes_to_show(200));
  // A step that takes its place inherits none.
  editor().setText("return p / 4;");
  EXPECT_TRUE(comes_to_show(25));
  window_->document().set_chain({});
  click("Write a pixel function");
  editor().setText("slider(gain, 0.1, 0, 5); return p * gain;");
  EXPECT_TRUE(comes_to_show(10));
}

TEST_F(CodeTest, ACrashCostsNeitherTheWindowNorAnEdit) {
  open_trusted("invert | code pixel='return p * 1;'");
  EXPECT_TRUE(comes_to_show(155));
  type_code("__builtin_trap(); return p;");
  EXPECT_TRUE(eventually([&] { return says("it crashed"); }));
  EXPECT_EQ(middle_colour()[0], 155);
  EXPECT_TRUE(contains(chain_text(), "__builtin_trap"));
}

TEST_F(CodeTest, AFileIsFollowedOnceAllowedAndKeepsItsLineEnds) {
  folder_.write("k.h", "constexpr float k = 2;");
  folder_.write("mine", "#include \"k.h\"\r\nreturn p * k;\r\n");
  open_flat({100, 100, 100}, file_step("code"));
  click("Show the code");
  EXPECT_TRUE(editor().isReadOnly());
  EXPECT_TRUE(editor().text().contains("constexpr float k = 2;"));
  click("Trust and run this code");
  EXPECT_TRUE(comes_to_show(200));
  folder_.write("k.h", "constexpr float k = 0.5;");
  EXPECT_TRUE(comes_to_show(50));
  editor().setText("// Mine\nreturn p / 10;\n");
  EXPECT_TRUE(comes_to_show(10));
  EXPECT_EQ(folder_.read("mine"), "// Mine\r\nreturn p / 10;\r\n");

  // Another window knows the content, and follows no file unasked.
  open_flat({100, 100, 100}, file_step("code"));
  EXPECT_TRUE(comes_to_show(10));
  folder_.write("mine", "return p / 5;");
  EXPECT_TRUE(eventually([&] { return says("have not trusted"); }));
  EXPECT_EQ(middle_colour()[0], 10);
}

TEST_F(CodeTest, AHeaderIsFollowedWhileItIsMissing) {
  folder_.write("mine", "#include \"k.h\"\nreturn p * k;\n");
  open_trusted(file_step("code"));
  EXPECT_TRUE(eventually([&] { return says("does not compile"); }));
  folder_.write("k.h", "constexpr float k = 2;");
  EXPECT_TRUE(comes_to_show(200));
}

TEST_F(CodeTest, TypingThatCannotBeSavedIsNotLeftWithoutAQuestion) {
  folder_.write("mine", "return p * 2;");
  open_trusted(file_step("code"));
  EXPECT_TRUE(comes_to_show(200));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{0, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  editor().setText("return p / 2;");
  const bool warned = eventually([&] { return says("Your typing is not saved"); });
  answer_with("Cancel");
  const bool closed = window_->close();
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(warned);
  EXPECT_FALSE(closed);
  EXPECT_TRUE(window_->close());
  EXPECT_EQ(folder_.read("mine"), "return p / 2;");
}

TEST_F(CodeTest, AHostileSidecarIsBrowsedOpenedAndPastedWithoutRunning) {
  const std::string hostile = concat("code pixel='", code_that_makes(home_ / "ran"), '\'');
  save_image(image_of({{64, 48}, rgb8}, {100, 100, 100}), folder_ / "a.png", {});
  folder_.write("a.png.chain", hostile);
  EXPECT_FALSE(thumbnail_of_file(folder_ / "a.png", {32, 24}, {}).isNull());
  open_file("a.png");
  EXPECT_TRUE(says("have not trusted"));
  EXPECT_EQ(middle_colour()[0], 100);

  QGuiApplication::clipboard()->setText(QString::fromStdString(hostile + " radius=1"));
  press("Ctrl+V");
  ASSERT_EQ(window_->document().step_count(), 2);
  press("Ctrl+Shift+L");
  EXPECT_TRUE(says("Nothing was copied"));
  click("Show the code");
  EXPECT_TRUE(editor().text().contains("creat"));
  type_code("1");
  EXPECT_TRUE(editor().text().contains("creat"));
  window_->canvas().setFocus();
  settle();
  EXPECT_FALSE(std::filesystem::exists(home_ / "ran"));
  click("Trust and run this code");
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(home_ / "ran"); }));
}

TEST_F(CodeTest, AKernelsFaultsShowOnThePictureAndASweepsWinnerCanBeTaken) {
  SKIP_WITHOUT_GPU();
  const auto kernel = [](const char* end) {
    return concat(
        "__global__ void k(const uchar4* in, uchar4* out, int pixels) {\n"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < ",
        end, ") out[i] = make_uchar4(255 - in[i].x, 255 - in[i].y, 255 - in[i].z, 255);\n}\n");
  };
  folder_.write("mine", kernel("pixels / 4"));
  open_trusted(file_step("kernel") + " like=invert");
  EXPECT_TRUE(eventually([&] { return says("k is faulty, so it has no time"); }));
  EXPECT_EQ(middle_colour(), levels(255, 0, 255));
  folder_.write("mine", kernel("pixels"));
  EXPECT_TRUE(eventually([&] { return says("k passes its checks"); }));
  EXPECT_EQ(middle_colour()[0], 155);
  click("Sweep blocks");
  EXPECT_TRUE(eventually([&] { return says("6 of 6 pass"); }));
  emit window_->code().check_panel().findChild<Chart*>()->picked(1);
  EXPECT_TRUE(contains(chain_text(), "block=64"));
}

}  // namespace
}  // namespace warplight
