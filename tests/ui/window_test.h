#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "tests/support/images.h"
#include "ui/main_window.h"
#include "ui/step_card.h"

namespace warplight {

/// Drives the real window.
class WindowTest : public testing::Test {
 protected:
  /// Shows a window, and waits for its first frame.
  void open(const Image& image, std::string_view chain, BackendChoice backend = {});
  void open_flat(const std::vector<float>& rgb, std::string_view chain);

  /// Runs the event loop until `done`. False only after a time that no sound run takes.
  [[nodiscard]] static bool eventually(const std::function<bool()>& done);
  /// Waits until the newest edit has been answered.
  void settle();

  /// What the canvas shows once it has settled.
  QImage screen();
  std::vector<int> middle_colour();
  /// Whether a visible label holds `text`.
  [[nodiscard]] bool says(const QString& text) const;

  /// The part of a step's card with that object name, or the first such control inside that part.
  template <class Control>
  Control& control(int step, const char* name) {
    QWidget* part = window_->chain_panel().cards().at(step)->findChild<QWidget*>(name);
    auto* found = qobject_cast<Control*>(part);
    if (found == nullptr && part != nullptr) found = part->findChild<Control*>();
    if (found == nullptr) throw Error(concat("step ", step, " has no control ", name));
    return *found;
  }

  static void turn_wheel(QWidget& widget, QPointF position, int notches);

  std::size_t gpu_memory_ = 0;
  Frame frame_;  ///< The newest.
  std::unique_ptr<MainWindow> window_;
};

inline std::vector<int> levels(int red, int green, int blue) { return {red, green, blue}; }

}  // namespace warplight
