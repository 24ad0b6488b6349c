#pragma once

#include <QFrame>

#include "ui/canvas/canvas.h"
#include "ui/document.h"

class QHBoxLayout;
class QLabel;

namespace warplight {

/// A tool's bar above the canvas. While it shows, the tool has the canvas, and a preview stands in
/// for the chain. Any edit ends it.
class ToolBar : public QFrame, protected Tool {
  Q_OBJECT

 public:
  [[nodiscard]] bool is_active() const { return active_; }
  void set_active(bool active);
  /// Of the preview, once it is on the canvas.
  virtual void show_frame(const Frame& /*frame*/) {}

 signals:
  void toggled(bool active);

 protected:
  ToolBar(Document& document, Canvas& canvas);

  /// Returns the preview.
  virtual Chain begin() = 0;
  void add_button(const QString& text, const std::function<void()>& action);

  Document& document_;
  Canvas& canvas_;
  QHBoxLayout* row_;
  QLabel* hint_;

 private:
  bool active_ = false;
};

}  // namespace warplight
