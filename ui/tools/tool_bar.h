#pragma once

#include <QFrame>

#include "ui/canvas/canvas.h"
#include "ui/document.h"

class QHBoxLayout;
class QLabel;
class QPushButton;
class QVBoxLayout;

namespace warplight {

/// A tool's bar above the canvas. While it shows, the tool has the canvas.
class ToolBar : public QFrame, protected Tool {
  Q_OBJECT

 public:
  [[nodiscard]] bool is_active() const { return active_; }
  void set_active(bool active);
  /// Ends it, and keeps what it has made so far.
  virtual void finish() { set_active(false); }
  /// Of the preview, once it is on the canvas.
  virtual void show_frame(const Frame& /*frame*/) {}

 signals:
  void toggled(bool active);

 protected:
  ToolBar(Document& document, Canvas& canvas);

  /// Returns the preview that is to stand in for the chain, if it has one.
  virtual std::optional<Chain> begin() = 0;
  /// An edit would leave a preview out of date.
  virtual void follow_edit() { set_active(false); }
  QPushButton* add_button(const QString& text, const std::function<void()>& action);

  Document& document_;
  Canvas& canvas_;
  QVBoxLayout* rows_;
  QHBoxLayout* row_;  ///< The first of them.
  QLabel* hint_;

 private:
  bool active_ = false;
};

}  // namespace warplight
