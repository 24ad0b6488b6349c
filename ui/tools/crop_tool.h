#pragma once

#include "engine/editing/framing.h"
#include "ui/tools/crop_box.h"
#include "ui/tools/tool_bar.h"

class QComboBox;
class QDoubleSpinBox;

namespace warplight {

/// Crops and straightens by handles. Nothing changes in the chain until it is applied.
class CropTool final : public ToolBar {
 public:
  CropTool(Document& document, Canvas& canvas);

  void show_frame(const Frame& frame) override;
  void finish() override;

 private:
  enum class Grip { sides, inside, turn };

  std::optional<Chain> begin() override;
  [[nodiscard]] Qt::CursorShape cursor_at(QPointF point, double reach) const override;
  void press(QPointF point, double reach) override;
  void drag(QPointF point) override;
  bool key(const QKeyEvent& event, QPoint probed) override;
  void paint(QPainter& painter, const QTransform& to_canvas) const override;

  [[nodiscard]] QPoint sides_near(QPointF point, double reach) const;
  [[nodiscard]] bool turns_at(QPointF point, double reach) const;
  [[nodiscard]] double bearing_of(QPointF point) const;
  void turn_to(double degrees);
  void use_aspect();

  QComboBox* aspect_;
  QDoubleSpinBox* angle_;
  FramedChain chain_{{}};
  std::optional<CropBox> box_;  ///< Once the preview has given its size.
  Grip grip_ = Grip::inside;
  QPoint sides_;
  QPointF held_;  ///< From the box's centre.
  double held_degrees_ = 0;
};

}  // namespace warplight
