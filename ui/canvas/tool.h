#pragma once

#include <QPointF>
#include <QTransform>

class QKeyEvent;
class QPainter;

namespace warplight {

/// Takes the canvas's left button for a while. Points are in the picture's pixels, and `reach` is
/// how many of them count as near.
class Tool {
 public:
  static constexpr double reach_on_canvas = 10;

  Tool() = default;
  Tool(const Tool&) = delete;
  Tool& operator=(const Tool&) = delete;
  virtual ~Tool() = default;

  [[nodiscard]] virtual Qt::CursorShape cursor_at(QPointF point, double reach) const = 0;
  virtual void press(QPointF point, double reach) = 0;
  virtual void drag(QPointF /*point*/) {}
  /// Returns whether what it paints has changed.
  virtual bool hover(QPointF /*point*/) { return false; }
  /// Returns whether it took the key. `probed` is the pixel that the inspector shows.
  virtual bool key(const QKeyEvent& event, QPoint probed) = 0;
  virtual void paint(QPainter& /*painter*/, const QTransform& /*to_canvas*/) const {}
};

}  // namespace warplight
