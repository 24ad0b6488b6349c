#include "ui/profile/time_strip.h"

#include <QPainter>

#include "ui/charts/colours.h"
#include "ui/profile/profiler.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int bars_width = 90;
constexpr int swatch = 8;
constexpr int gap = 12;

}  // namespace

TimeStrip::TimeStrip(const Profiler& profiler) : profiler_(profiler) {
  setAccessibleName("Times");
  setToolTip("What these edits cost on the whole picture. Click to see where the time goes  (F4)");
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  setText("Measuring what these edits cost…");
  connect(&profiler, &Profiler::profile_changed, this, &TimeStrip::follow_profile);
  connect(&profiler, &Profiler::status_changed, this, qOverload<>(&QWidget::update));
}

void TimeStrip::follow_profile() {
  if (!profiler_.is_of_the_picture()) return;
  parts_.clear();
  for (const Run& run : profiler_.profile()->runs) {
    if (run.backend != BackendKind::cuda) {
      parts_.push_back({to_qt(concat(processor_of(run.backend), ' ')) + ms_text(run.wall.median),
                        ChartColour::cpu, run.wall.median, false});
      continue;
    }
    for (const auto& [name, kind] : {std::pair("GPU upload ", SpanKind::upload),
                                     {"kernels ", SpanKind::kernel},
                                     {"download ", SpanKind::download}}) {
      const double ms = total_ms(run.phases, kind);
      parts_.push_back({name + ms_text(ms), colour_of(kind), ms, true});
    }
  }
  QStringList texts;
  for (const Part& part : parts_) texts.append(part.text);
  setText(texts.join(", "));
}

QSize TimeStrip::sizeHint() const {
  int width = parts_.empty() ? fontMetrics().horizontalAdvance(text()) + gap : bars_width + gap;
  for (const Part& part : parts_)
    width += swatch + 4 + fontMetrics().horizontalAdvance(part.text) + gap;
  return {width, fontMetrics().height() + 4};
}

void TimeStrip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (hasFocus()) painter.fillRect(rect(), palette().button());
  painter.setOpacity(profiler_.is_of_the_picture() ? 1 : 0.5);
  if (parts_.empty()) return painter.drawText(rect(), Qt::AlignVCenter, text());
  std::array<double, 2> totals{};
  for (const Part& part : parts_) totals.at(part.on_gpu ? 0 : 1) += part.ms;
  const double per_ms = bars_width / std::max({totals[0], totals[1], 1e-9});
  const double middle = height() / 2.;
  std::array<double, 2> ends{};
  int x = bars_width + gap;
  for (const Part& part : parts_) {
    double& end = ends.at(part.on_gpu ? 0 : 1);
    const double length = std::max(part.ms * per_ms, 1.);
    painter.fillRect(
        QRectF(std::exchange(end, end + length), part.on_gpu ? middle - 6 : middle + 1, length, 5),
        part.colour);
    painter.fillRect(QRectF(x, middle - swatch / 2., swatch, swatch), part.colour);
    x += swatch + 4;
    painter.drawText(rect().adjusted(x, 0, 0, 0), Qt::AlignVCenter, part.text);
    x += fontMetrics().horizontalAdvance(part.text) + gap;
  }
}

}  // namespace warplight
