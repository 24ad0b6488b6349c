#pragma once

#include "ui/banner.h"
#include "ui/tools/tool_bar.h"

namespace warplight {

/// Sets the white balance from a spot that should be gray. It shows what that step is given, so
/// that the steps after it cannot mislead.
class WhitePicker final : public ToolBar {
 public:
  WhitePicker(Document& document, Canvas& canvas, Banners& banners);

  void show_frame(const Frame& /*frame*/) override { is_shown_ = true; }

 private:
  std::optional<Chain> begin() override;
  [[nodiscard]] Qt::CursorShape cursor_at(QPointF /*point*/, double /*reach*/) const override {
    return is_shown_ ? Qt::CrossCursor : Qt::BusyCursor;
  }
  void press(QPointF point, double reach) override;
  bool key(const QKeyEvent& event, QPoint probed) override;

  Banners& banners_;
  bool is_shown_ = false;
};

}  // namespace warplight
