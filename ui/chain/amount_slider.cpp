#include "ui/chain/amount_slider.h"

#include <QMouseEvent>
#include <QPainter>

namespace warplight {
namespace {

constexpr double margin = 7;
constexpr double knob_radius = 5.5;
constexpr double track_height = 3;

}  // namespace

AmountSlider::AmountSlider() : QSlider(Qt::Horizontal) {}

double AmountSlider::x_of(int position) const {
  return margin +
         (width() - 2 * margin) * (position - minimum()) / std::max(maximum() - minimum(), 1);
}

void AmountSlider::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return event->ignore();
  const double to_knob = x_of(value()) - event->position().x();
  grip_ = std::abs(to_knob) <= margin ? to_knob : 0;
  mouseMoveEvent(event);
}

void AmountSlider::mouseMoveEvent(QMouseEvent* event) {
  if (!grip_) return;
  const double share = (event->position().x() + *grip_ - margin) / (width() - 2 * margin);
  setValue(minimum() + qRound(std::clamp(share, 0., 1.) * (maximum() - minimum())));
}

void AmountSlider::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setOpacity(isEnabled() ? 1 : 0.35);
  const double middle = height() / 2.;
  const auto part = [&](double from, double to) {
    return QRectF(from, middle - track_height / 2, to - from, track_height).normalized();
  };
  QLinearGradient track(margin, 0, width() - margin, 0);
  track.setColorAt(0, QColor(0x505050));
  for (std::size_t i = 0; i < ramp_.size(); ++i)
    track.setColorAt(static_cast<double>(i) / static_cast<double>(ramp_.size() - 1),
                     QColor(ramp_[i]));
  painter.fillRect(part(margin, width() - margin), track);
  if (ramp_.empty()) painter.fillRect(part(x_of(neutral_), x_of(value())), palette().highlight());
  if (neutral_ > minimum() && neutral_ < maximum())
    painter.fillRect(QRectF(x_of(neutral_) - 0.5, middle - 5, 1, 10), QColor(0x808080));
  painter.setPen(QPen(hasFocus() ? palette().highlight() : palette().window(), 2));
  painter.setBrush(QColor(value() == neutral_ ? 0xa0a0a0 : 0xf0f0f0));
  painter.drawEllipse(QPointF(x_of(value()), middle), knob_radius, knob_radius);
}

}  // namespace warplight
