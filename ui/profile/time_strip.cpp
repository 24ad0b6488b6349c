#include "ui/profile/time_strip.h"

#include <QPainter>

#include "ui/charts/colours.h"
#include "ui/profile/profiler.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

constexpr int bars_width = 90;
constexpr int swatch = 8;
constexpr int gap = 8;

int width_of(const QFontMetrics& metrics, const char* name) {
  return swatch + 4 + metrics.horizontalAdvance(name + QString(" 0.000 ms")) + gap;
}

}  // namespace

QString TimeStrip::Part::text() const { return name + (' ' + (ms ? ms_text(*ms) : "…")); }

TimeStrip::TimeStrip(const Profiler& profiler)
    : profiler_(profiler),
      parts_{{{"GPU upload", colour_of(SpanKind::upload)},
              {"kernels", colour_of(SpanKind::kernel)},
              {"download", colour_of(SpanKind::download)},
              {"CPU", ChartColour::cpu}}} {
  setAccessibleName("Times");
  setToolTip("What these edits cost on the whole picture. Click to see where the time goes  (F4)");
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  describe();
  connect(&profiler, &Profiler::profile_changed, this, &TimeStrip::follow_profile);
  connect(&profiler, &Profiler::status_changed, this, qOverload<>(&QWidget::update));
}

std::span<const TimeStrip::Part> TimeStrip::shown() const {
  return std::span(parts_).subspan(has_gpu_ ? upload : cpu);
}

void TimeStrip::describe() {
  QStringList texts;
  for (const Part& part : shown()) texts.append(part.text());
  setText(texts.join(", "));
}

void TimeStrip::show_frame(const Frame& frame) {
  const Buffer& source = frame.edit.source.owned().buffer;
  if (std::exchange(source_, source).lock() != source) {
    for (Part& part : parts_) part.ms.reset();
  }
  const bool on_gpu = frame.route.backend == BackendKind::cuda;
  has_gpu_ |= on_gpu;
  for (Part& part : parts_) part.is_live = false;
  const auto take = [&](Slot slot, SpanKind kind) {
    if (frame.timeline.count(kind) == 0) return;
    parts_.at(slot).ms = frame.timeline.total_ms(kind);
    parts_.at(slot).is_live = true;
  };
  take(on_gpu ? kernels : cpu, SpanKind::kernel);
  if (on_gpu) take(upload, SpanKind::upload);
  describe();
}

void TimeStrip::follow_profile() {
  if (!profiler_.is_of_the_picture()) return;
  const Profile& profile = *profiler_.profile();
  const Run* gpu = profile.run(BackendKind::cuda);
  has_gpu_ = gpu != nullptr;
  for (const auto& [slot, kind] : {std::pair(upload, SpanKind::upload),
                                   {kernels, SpanKind::kernel},
                                   {download, SpanKind::download}})
    parts_.at(slot).ms = has_gpu_ ? std::optional(total_ms(gpu->phases, kind)) : std::nullopt;
  if (&profile.runs.back() != gpu) parts_.at(cpu).ms = profile.runs.back().wall.median;
  describe();
}

QSize TimeStrip::sizeHint() const {
  // Figures that change with every frame must not push their neighbours about.
  int width = bars_width + gap;
  for (const Part& part : shown()) width += width_of(fontMetrics(), part.name);
  return {width, fontMetrics().height() + 4};
}

void TimeStrip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (hasFocus()) painter.fillRect(rect(), palette().button());
  const auto row_of = [this](const Part& part) { return &part == &parts_.back() ? 1 : 0; };
  std::array<double, 2> totals{};
  for (const Part& part : shown()) totals.at(row_of(part)) += part.ms.value_or(0);
  const double per_ms = bars_width / std::max({totals[0], totals[1], 1e-9});
  const double middle = height() / 2.;
  std::array<double, 2> ends{};
  int x = bars_width + gap;
  for (const Part& part : shown()) {
    painter.setOpacity(part.is_live || profiler_.is_of_the_picture() ? 1 : 0.5);
    double& end = ends.at(row_of(part));
    const double length = part.ms ? std::max(*part.ms * per_ms, 1.) : 0;
    painter.fillRect(
        QRectF(std::exchange(end, end + length), middle - 6 + 7 * row_of(part), length, 5),
        part.colour);
    painter.fillRect(QRectF(x, middle - swatch / 2., swatch, swatch), part.colour);
    painter.drawText(rect().adjusted(x + swatch + 4, 0, 0, 0), Qt::AlignVCenter, part.text());
    x += width_of(fontMetrics(), part.name);
  }
}

}  // namespace warplight
