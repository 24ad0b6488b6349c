#include "ui/inspect/tone_chart.h"

#include <QPainter>

#include "engine/comparison/words.h"
#include "render/look.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int levels = ToneCounts::levels;
constexpr int plot_height = 84;

}  // namespace

ToneChart::ToneChart() {
  setAccessibleName("Histogram");
  setToolTip("The result's samples at each level. Click to mark the clipped pixels.");
  setFixedHeight(plot_height + fontMetrics().height() + 4);
}

void ToneChart::show_tones(const ToneCounts& tones, bool colour, bool estimated) {
  tones_ = tones;
  colour_ = colour;
  estimated_ = estimated;
  describe();
}

void ToneChart::show_blown_in_source(double share) {
  in_source_ = share > 0 ? to_qt(concat(share_text(share), " blown in the source")) : QString();
  describe();
}

void ToneChart::describe() {
  QStringList warnings = {warning(ToneCounts::black), warning(ToneCounts::blown),
                          warning(ToneCounts::not_finite), in_source_};
  warnings.removeAll({});
  setAccessibleDescription(warnings.join(", "));
  update();
}

QString ToneChart::warning(ToneCounts::Slot slot) const {
  const std::uint32_t count = tones_.counts[slot];
  if (count == 0) return {};
  const std::array names = {" blown", " black", " not finite"};
  return to_qt(concat(estimated_ ? "≈" : "",
                      share_text(count / static_cast<double>(tones_.pixels())),
                      names.at(slot - ToneCounts::blown)));
}

/// Written pixel by pixel, because it is redrawn with every frame and filled paths are slower.
QImage ToneChart::columns(QSize size) const {
  // By which of red, green and blue reach that high.
  constexpr std::array<QRgb, 8> colours = {0x1b1b1b, 0xc8524a, 0x4fa85a, 0xb9ad58,
                                           0x4f7fd0, 0xa866b0, 0x58a8b0, 0x9a9a9a};
  // The ends are left out, since clipping would flatten all else.
  std::uint32_t tallest = 1;
  for (int slot = 0; slot < 3 * levels; ++slot) {
    if ((slot + 1) % levels > 1) tallest = std::max(tallest, tones_.counts[slot]);
  }
  QImage image(levels, size.height(), QImage::Format_RGB32);
  auto* pixels = reinterpret_cast<QRgb*>(image.bits());
  for (int level = 0; level < levels; ++level) {
    std::array<double, 3> heights{};
    for (int i = 0; i < 3; ++i) {
      heights[i] = size.height() *
                   std::sqrt(1. * tones_.counts[(colour_ ? i * levels : 0) + level] / tallest);
    }
    for (int y = 0; y < size.height(); ++y) {
      const auto bit = [&](int i) { return heights[i] > size.height() - 1 - y ? 1 << i : 0; };
      pixels[y * levels + level] = 0xff000000 | colours[bit(0) | bit(1) | bit(2)];
    }
  }
  return image;
}

void ToneChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect plot(0, 0, width(), plot_height);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(plot, columns(plot.size() * devicePixelRatioF()));
  const auto warn = [&](ToneCounts::Slot slot, Qt::Alignment place) {
    const Pixel colour = Look::mark_colours.at(slot - ToneCounts::blown);
    painter.setPen(QColor(qRound(colour.r), qRound(colour.g), qRound(colour.b)).lighter(140));
    painter.drawText(rect(), static_cast<int>(place), warning(slot));
  };
  warn(ToneCounts::black, Qt::AlignBottom | Qt::AlignLeft);
  warn(ToneCounts::blown, Qt::AlignBottom | Qt::AlignRight);
  const int corner = Qt::AlignTop | Qt::AlignRight;
  // Until an edit changes it, the count below says the same.
  const bool is_news =
      !in_source_.isEmpty() && !in_source_.startsWith(warning(ToneCounts::blown) + ' ');
  const QRect note = painter.boundingRect(plot.adjusted(0, 0, -4, 0), corner, in_source_);
  if (is_news) painter.fillRect(note.adjusted(-4, 0, 4, 0), QColor(0x1b, 0x1b, 0x1b, 215));
  if (is_news) painter.drawText(note, corner, in_source_);
  warn(ToneCounts::not_finite, Qt::AlignTop | Qt::AlignLeft);
}

}  // namespace warplight
