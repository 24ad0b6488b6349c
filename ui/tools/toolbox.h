#pragma once

#include "ui/tools/corner_tool.h"
#include "ui/tools/crop_tool.h"
#include "ui/tools/drawing_tool.h"
#include "ui/tools/white_picker.h"

class QMenu;
class QToolBar;

namespace warplight {

/// The tools that work on the canvas, one at a time, with their bars and their menu.
class Toolbox : public QWidget {
  Q_OBJECT

 public:
  Toolbox(Document& document, Canvas& canvas, Banners& banners);

  /// Returns what hides its buttons on the bar.
  QList<QAction*> add_items(QMenu* menu, QToolBar* bar);
  /// Those that start a tool. Each has its purpose as its status tip.
  [[nodiscard]] const QList<QAction*>& items() const { return items_; }
  [[nodiscard]] QAction* white_picker_item() const { return items_.back(); }

  /// A crop or corners that have not been applied yet are applied.
  void leave();
  void show_frame(const Frame& frame);

 signals:
  /// A tool has taken the canvas.
  void taken();

 private:
  [[nodiscard]] std::array<ToolBar*, 4> tools() {
    return {&crop_, &corners_, &white_picker_, &drawing_};
  }
  void finish_framing();
  void show_which();

  Document& document_;
  CropTool crop_;
  CornerTool corners_;
  WhitePicker white_picker_;
  DrawingTool drawing_;
  QList<QAction*> items_;  ///< The crop, each kind of sketch, the corners and the picker.
};

}  // namespace warplight
