#pragma once

#include "engine/editing/corners.h"
#include "ui/tools/tool_bar.h"

namespace warplight {

/// Places the four corners of a `perspective` step, on the picture that it is given.
class CornerTool final : public ToolBar {
 public:
  CornerTool(Document& document, Canvas& canvas);

  void finish() override;
  void show_frame(const Frame& frame) override;

 private:
  std::optional<Chain> begin() override;
  [[nodiscard]] Qt::CursorShape cursor_at(QPointF point, double reach) const override;
  void press(QPointF point, double reach) override;
  void drag(QPointF point) override;
  bool key(const QKeyEvent& event, QPoint probed) override;
  void paint(QPainter& painter, const QTransform& to_canvas) const override;

  /// In pixels from the picture's corner. It is empty until the picture is shown.
  [[nodiscard]] QPolygonF outline() const;
  /// Unless the shape would then fold.
  void move_held(QPointF to);

  std::optional<CorneredChain> chain_;
  std::optional<Grid> corners_;
  int held_ = 0;
  QPointF grip_;  ///< From the pointer to the corner that it holds.
};

}  // namespace warplight
