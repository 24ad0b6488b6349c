#pragma once

#include <QWidget>
#include <array>

class QLabel;

namespace warplight {

class Canvas;

/// The probed pixel's place, each side's samples, and their difference.
class PixelPanel : public QWidget {
 public:
  explicit PixelPanel(Canvas& canvas);

 private:
  using Row = std::array<QLabel*, 5>;  ///< A name, and four channels.

  void refresh();

  Canvas& canvas_;
  std::array<Row, 4> rows_{};  ///< The heading, two sides and the difference.
};

}  // namespace warplight
