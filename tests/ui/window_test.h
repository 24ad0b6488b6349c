#pragma once

#include <gtest/gtest.h>

#include <QAbstractButton>
#include <functional>

#include "tests/support/images.h"
#include "tests/support/scratch_folder.h"
#include "ui/chain/step_card.h"
#include "ui/main_window.h"

namespace warplight {

/// Drives the real window.
class WindowTest : public testing::Test {
 protected:
  /// The editor's settings and data go to a folder of the test's own.
  WindowTest();

  /// Shows a window, and waits for its first frame.
  void open(const Image& image, std::string_view chain, BackendChoice backend = {});
  /// As `warplight FILE` does, for a file in the test's folder.
  void open_file(const char* name, const std::optional<Chain>& given = {});
  void open_flat(const std::vector<float>& rgb, std::string_view chain);
  /// Brings their tab to the front, and leaves the focus where it is.
  void show_steps();

  /// Runs the event loop until `done`. False only after a time that no sound run takes.
  [[nodiscard]] static bool eventually(const std::function<bool()>& done);
  /// Waits until the newest edit has been answered.
  void settle();

  /// Waits until an open has ended, too.
  void settle_open();

  /// What the canvas shows once it has settled.
  QImage screen();
  QImage canvas_now();
  std::vector<int> middle_colour();
  /// Whether a visible label holds `text`.
  [[nodiscard]] bool says(const QString& text) const;

  /// The part of a step's card with that object name, or the first such control inside that part.
  template <class Control>
  Control& control(int step, const char* name) {
    show_steps();
    QWidget* part = window_->chain_panel().cards().at(step)->findChild<QWidget*>(name);
    auto* found = qobject_cast<Control*>(part);
    if (found == nullptr && part != nullptr) found = part->findChild<Control*>();
    if (found == nullptr) throw Error(concat("step ", step, " has no control ", name));
    return *found;
  }

  /// The visible control with that accessible name, or the button with that text.
  template <class Control = QAbstractButton>
  Control& named(const QString& name) {
    for (Control* found : window_->findChildren<Control*>()) {
      const bool matches =
          found->accessibleName() == name || found->property("text").toString().remove('&') == name;
      if (matches && found->isVisible()) return *found;
    }
    throw Error("nothing visible is named " + name.toStdString());
  }
  [[nodiscard]] QString path(const char* name) const {
    return QString::fromStdString(folder_ / name);
  }
  [[nodiscard]] std::string chain_text() const;
  /// Where the middle of a pixel of the picture lies on the canvas.
  [[nodiscard]] QPoint place_of(QPoint pixel) const;

  // Input goes where the user's would: keys to whatever has the focus.
  static void press(const QString& keys);
  static void type_text(const QString& text);
  /// Into the box of the slider with that name.
  void type_amount(const QString& name, const QString& amount);
  void click(const QString& name);
  static void move_mouse(QWidget& widget, QPoint position, Qt::MouseButton held = Qt::NoButton);
  /// By way of a few places between.
  static void drag(QWidget& widget, QPoint from, QPoint to);
  /// Runs `answer` once the next modal dialog is up.
  void on_dialog(const std::function<void(QWidget&)>& answer);
  void answer_with(const QString& button);
  static void turn_wheel(QWidget& widget, QPointF position, int notches);

  ScratchFolder folder_;
  ScratchFolder home_;
  int frames_ = 0;
  std::size_t gpu_memory_ = 0;
  Frame frame_;  ///< The newest.
  std::unique_ptr<MainWindow> window_;

 private:
  void start(const Image& image, const QString& source, const std::optional<Chain>& chain,
             BackendChoice backend);
};

inline std::vector<int> levels(QColor colour) {
  return {colour.red(), colour.green(), colour.blue()};
}
inline std::vector<int> levels(int red, int green, int blue) { return {red, green, blue}; }

}  // namespace warplight
