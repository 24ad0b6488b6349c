#include "ui/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <map>

namespace warplight {
namespace {

/// Lines through points, and ellipses by their centre and their two radii.
struct Glyph {
  std::vector<QList<QPointF>> lines;
  std::vector<std::array<double, 4>> ellipses = {};
};

const std::map<QString, Glyph>& glyphs() {
  static const std::map<QString, Glyph> all = {
      {"Open", {{{{2, 13}, {2, 3}, {6, 3}, {8, 5}, {14, 5}, {14, 13}, {2, 13}}}}},
      {"Export",
       {{{{8, 10}, {8, 2}}, {{5, 5}, {8, 2}, {11, 5}}, {{2, 9}, {2, 14}, {14, 14}, {14, 9}}}}},
      {"Undo",
       {{{{6, 2}, {2, 6}, {6, 10}},
         {{2, 6}, {11, 6}, {13, 7}, {14, 9.5}, {13, 12}, {11, 13}, {8, 13}}}}},
      {"Redo",
       {{{{10, 2}, {14, 6}, {10, 10}},
         {{14, 6}, {5, 6}, {3, 7}, {2, 9.5}, {3, 12}, {5, 13}, {8, 13}}}}},
      {"Search", {{{{10.5, 10.5}, {14, 14}}}, {{7, 7, 4.5, 4.5}}}},
      {"Crop", {{{{4, 1}, {4, 12}, {15, 12}}, {{1, 4}, {12, 4}, {12, 15}}}}},
      {"Heal", {{{{8, 5}, {8, 11}}, {{5, 8}, {11, 8}}}, {{8, 8, 6, 6}}}},
      {"Gradient",
       {{{{2, 2}, {14, 2}}, {{2, 4}, {14, 4}}, {{2, 8}, {14, 8}}, {{2, 14}, {14, 14}}}}},
      {"Ellipse", {{}, {{8, 8, 7, 5}, {8, 8, 0.6, 0.6}}}},
      {"Polygon", {{{{2, 6}, {9, 2}, {14, 7}, {12, 14}, {4, 13}, {2, 6}}}}},
      {"Brush", {{{{14, 2}, {7, 9}}, {{2, 14}, {3, 10}, {6, 8.5}, {7.5, 10}, {6, 13}, {2, 14}}}}},
      {"Range", {{}, {{8, 5, 3.5, 3.5}, {5, 10.5, 3.5, 3.5}, {11, 10.5, 3.5, 3.5}}}},
      {"Pick gray", {{{{2, 14}, {3, 11}, {12, 2}, {14, 4}, {5, 13}, {2, 14}}, {{8, 3}, {13, 8}}}}},
      {"Before/After", {{{{2, 3}, {14, 3}, {14, 13}, {2, 13}, {2, 3}}, {{8, 1}, {8, 15}}}}},
      {"Folded", {{{{6, 4}, {10, 8}, {6, 12}}}}},
      {"Unfolded", {{{{4, 6}, {8, 10}, {12, 6}}}}}};
  return all;
}

class GlyphEngine final : public QIconEngine {
 public:
  explicit GlyphEngine(const Glyph& glyph) : glyph_(glyph) {}

  [[nodiscard]] QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
             QIcon::State /*state*/) override {
    constexpr double grid = 16;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(rect.topLeft());
    painter->scale(rect.width() / grid, rect.height() / grid);
    painter->setPen(QPen(QColor(mode == QIcon::Disabled ? 0x6a6a6a : 0xdadada), 1.3, Qt::SolidLine,
                         Qt::RoundCap, Qt::RoundJoin));
    for (const QList<QPointF>& line : glyph_.lines) painter->drawPolyline(line);
    for (const auto& [x, y, across, down] : glyph_.ellipses)
      painter->drawEllipse(QPointF(x, y), across, down);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }

 private:
  const Glyph& glyph_;
};

}  // namespace

QIcon icon_of(const QString& name) {
  return glyphs().contains(name) ? QIcon(new GlyphEngine(glyphs().at(name))) : QIcon();
}

}  // namespace warplight
