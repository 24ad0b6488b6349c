#include "ui/canvas/overlay.h"

#include <QPainter>

#include "engine/comparison/levels.h"
#include "engine/comparison/words.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

// How wide a pixel is, in the window's own units, when each of these appears.
constexpr double zoom_for_grid = 16;
constexpr double zoom_for_values = 56;

constexpr int margin = 10;
constexpr QColor plate{0, 0, 0, 185};
constexpr QColor ink{235, 235, 235};

class OverlayPainter {
 public:
  OverlayPainter(QPainter& painter, const Scene& scene)
      : painter_(painter), scene_(scene), ratio_(painter.device()->devicePixelRatioF()) {}

  void paint(std::optional<QPoint> probed) {
    const std::vector<Pane> panes = scene_.panes();
    for (const Pane& pane : panes) {
      painter_.save();
      painter_.setClipRect(logical(pane.clip));
      const double zoom = pane.zoom() / ratio_;
      if (zoom >= zoom_for_grid) grid(pane);
      if (zoom >= zoom_for_values) values(pane);
      if (zoom >= zoom_for_grid && probed)
        frame(logical(pane.place_of(QRect(*probed, QSize(1, 1)))));
      label(pane, &pane != &panes.front());
      if (pane.side->look.heat) legend(pane, *pane.side->look.heat);
      painter_.restore();
    }
    if (scene_.is_split(Split::wipe)) wipe(logical(panes.back().clip));
  }

 private:
  [[nodiscard]] QRectF logical(const QRectF& rect) const {
    return {rect.topLeft() / ratio_, rect.size() / ratio_};
  }

  /// A box that would hide the worst pixel steps past it, towards the middle.
  [[nodiscard]] QRectF clear_of_worst(const Pane& pane, const QRectF& box) const {
    constexpr int slack = 4;
    if (!pane.side->worst) return box;
    const QPointF worst = logical(pane.place_of(QRect(*pane.side->worst, QSize(1, 1)))).center();
    const QRectF covered = box.adjusted(-slack, -slack, slack, slack);
    if (!covered.contains(worst)) return box;
    const bool at_the_top = box.center().y() < logical(pane.clip).center().y();
    return box.translated(0, at_the_top ? covered.height() : -covered.height());
  }

  void label(const Pane& pane, bool on_the_right) {
    const QString& text = pane.side->label;
    if (text.isEmpty()) return;
    const QRectF room = logical(pane.clip).adjusted(margin, margin, -margin, -margin);
    const QFontMetrics metrics = painter_.fontMetrics();
    const int padding = 2 * margin;
    const QString shown = metrics.elidedText(text, Qt::ElideMiddle, qRound(room.width()) - padding);
    QRectF box(room.topLeft(),
               QSize(metrics.horizontalAdvance(shown) + padding, metrics.height() + 8));
    if (on_the_right) box.moveRight(room.right());
    box = clear_of_worst(pane, box);
    painter_.fillRect(box, plate);
    painter_.setPen(pane.side->look.stale || !pane.side->has_true_pixels ? warning_colour : ink);
    painter_.drawText(box, Qt::AlignCenter, shown);
  }

  void wipe(const QRectF& right_side) {
    const double x = right_side.left();
    const QRectF grip(x - 11, right_side.bottom() - 28 - margin, 22, 28);
    painter_.fillRect(QRectF(x - 1, 0, 2, right_side.height()), ink);
    painter_.fillRect(grip, ink);
    painter_.setPen(Qt::black);
    painter_.drawText(grip, Qt::AlignCenter, "↔");
  }

  void legend(const Pane& pane, const HeatScale& scale) {
    constexpr int width = 256;
    const int line = painter_.fontMetrics().height();
    const double height = 2 * line + 24;
    const QRectF box = clear_of_worst(
        pane, {margin, logical(pane.clip).bottom() - height - margin, width + 2 * margin, height});
    const QRectF text = box.adjusted(margin, 4, -margin, -4);
    painter_.fillRect(box, plate);
    const float low = scale.is_signed ? -scale.top() : 0;
    for (int x = 0; x <= width; x += 2) {
      const float error = std::lerp(low, scale.top(), static_cast<float>(x) / width);
      const Pixel colour = scale.colour_of({error, error, error, error});
      painter_.fillRect(QRectF(text.left() + x - 1, text.top() + line + 3, 2, 10),
                        QColor(qRound(colour.r), qRound(colour.g), qRound(colour.b)));
    }
    painter_.setPen(ink);
    painter_.drawText(
        text, Qt::AlignTop,
        scale.is_signed ? "Signed error in levels; 0 is black" : "Error in levels; 0 is black");
    painter_.drawText(text, Qt::AlignBottom, scale.is_signed ? to_qt(level_text(low)) : "> 0");
    painter_.drawText(text, Qt::AlignBottom | Qt::AlignHCenter,
                      to_qt(level_text((low + scale.top()) / 2)));
    painter_.drawText(text, Qt::AlignBottom | Qt::AlignRight,
                      "≥ " + to_qt(level_text(scale.top())));
  }

  void grid(const Pane& pane) {
    const Rect seen = pane.visible();
    const QColor line(128, 128, 128, 90);
    for (int x = seen.x; x < seen.right(); ++x) {
      QRectF column = pane.place_of(QRect(x, seen.y, 1, seen.height));
      column.setWidth(1);
      painter_.fillRect(logical(column), line);
    }
    for (int y = seen.y; y < seen.bottom(); ++y) {
      QRectF row = pane.place_of(QRect(seen.x, y, seen.width, 1));
      row.setHeight(1);
      painter_.fillRect(logical(row), line);
    }
  }

  void values(const Pane& pane) {
    const Rect seen = pane.visible();
    const Image samples = pane.side->look.stale ? Image() : read_samples(*pane.side, seen);
    if (samples.empty()) return;
    const QImage colours = to_raster(samples, pane.side->look);
    const Format format = pane.side->shape.format;
    const QFont usual = painter_.font();
    QFont font = usual;
    font.setPixelSize(std::min(qRound(pane.zoom() / ratio_ / 6.5), 20));
    painter_.setFont(font);
    for_each_pixel(samples.shape().bounds(), [&](int x, int y) {
      const Pixel pixel = load_pixel(samples.rows(), x, y);
      QStringList lines;
      for (int i = 0; i < real_channels(format); ++i) {
        lines.append(sample_text(pixel.channel(stored_channel(format, i))));
      }
      painter_.setPen(qGray(colours.pixel(x, y)) > 120 ? Qt::black : Qt::white);
      painter_.drawText(logical(pane.place_of(QRect(seen.x + x, seen.y + y, 1, 1))),
                        Qt::AlignCenter, lines.join('\n'));
    });
    painter_.setFont(usual);
  }

  void frame(const QRectF& cell) {
    painter_.setPen(QPen(Qt::black, 1));
    painter_.drawRect(cell.adjusted(-1, -1, 1, 1));
    painter_.setPen(QPen(Qt::white, 1));
    painter_.drawRect(cell);
  }

  QPainter& painter_;
  const Scene& scene_;
  double ratio_;
};

}  // namespace

bool has_overlay(const Scene& scene, double pixel_ratio) {
  return std::ranges::any_of(scene.panes(), [&](const Pane& pane) {
    return !pane.side->label.isEmpty() || pane.zoom() / pixel_ratio >= zoom_for_grid;
  });
}

void paint_overlay(QPainter& painter, const Scene& scene, std::optional<QPoint> probed) {
  OverlayPainter(painter, scene).paint(probed);
}

void paint_mark(QPainter& painter, const QPolygonF& outline) {
  constexpr double ring_radius = 18;
  const QRectF box = outline.boundingRect();
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  for (const QPen& pen : {QPen(QColor(0, 0, 0, 160), 4), QPen(warning_colour, 2)}) {
    painter.setPen(pen);
    painter.drawPolygon(outline);
    if (std::max(box.width(), box.height()) < ring_radius)
      painter.drawEllipse(box.center(), ring_radius, ring_radius);
  }
  painter.restore();
}

QString sample_text(double sample) {
  if (!std::isfinite(sample)) return to_qt(level_text(sample));
  return QString::number(sample + 0, 'g', 5);
}

}  // namespace warplight
