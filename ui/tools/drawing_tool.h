#pragma once

#include <map>

#include "engine/editing/sketch.h"
#include "ui/tools/tool_bar.h"

class QCheckBox;

namespace warplight {

class NumberEditor;

/// Draws a mask, or heals, with a Sketch. Each move is an edit of the chain, and it follows the
/// document's selected mask.
class DrawingTool final : public ToolBar {
 public:
  DrawingTool(Document& document, Canvas& canvas);

  /// Null while it is not in use.
  [[nodiscard]] const SketchKind* kind() const { return is_active() ? kind_ : nullptr; }
  /// On a new mask of that kind.
  void start(const SketchKind& kind);

 private:
  std::optional<Chain> begin() override;
  void follow_edit() override;
  [[nodiscard]] Qt::CursorShape cursor_at(QPointF point, double reach) const override;
  void press(QPointF point, double reach) override;
  void drag(QPointF point) override;
  bool hover(QPointF point) override;
  bool key(const QKeyEvent& event, QPoint probed) override;
  void paint(QPainter& painter, const QTransform& to_canvas) const override;

  void add_options();
  void show_options();
  void take_up(const SketchKind& kind, const std::string& mask);
  void follow_selection();
  [[nodiscard]] std::optional<int> step_index() const;
  [[nodiscard]] Position position_of(QPointF point) const;
  [[nodiscard]] Brush& brush() {
    return brushes_.try_emplace(kind_, kind_->brush.value_or(Brush{})).first->second;
  }
  /// Makes the chain's step what the sketch has made of it.
  void commit();
  void set_value(std::string_view parameter, const Value& value);
  void remove_mask();

  const SketchKind* kind_ = nullptr;
  std::unique_ptr<Sketch> sketch_;
  std::string mask_;  ///< Empty until it has been drawn, and for healing.
  QTransform to_result_;
  std::optional<Position> pointer_;
  std::map<const SketchKind*, Brush> brushes_;

  NumberEditor* size_;
  NumberEditor* softness_;
  NumberEditor* feather_;
  QCheckBox* erase_;
  QCheckBox* invert_;
  QCheckBox* tint_;
  QPushButton* remove_ = nullptr;
};

}  // namespace warplight
