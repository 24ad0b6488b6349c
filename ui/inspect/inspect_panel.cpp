#include "ui/inspect/inspect_panel.h"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "cpu/tones.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

InspectPanel::InspectPanel(Canvas& canvas, Comparer& comparer)
    : tone_chart_(new ToneChart),
      comparison_(new ComparisonPanel(comparer)),
      facts_(make_paragraph("muted")) {
  auto* content = new QWidget;
  QVBoxLayout* column = make_column(
      content, {tone_chart_, new PixelPanel(canvas), make_label("heading", "Comparison"),
                comparison_, make_label("heading", "Image"), facts_});
  column->setContentsMargins(8, 8, 8, 8);
  column->addStretch();
  make_column(this, {make_scroll_area(content)});
  setMinimumWidth(270);
}

void InspectPanel::count_blown_in(const Image& source) {
  counted_source_ = source.owned().buffer;
  counting_.stop();
  tone_chart_->show_blown_in_source(0);
  // Floats keep what is above white.
  if (source.shape().format.depth == Depth::f32) return;
  counting_.queue([this, source](const Background::Task& task) {
    const ToneCounts tones = count_tones(source.rows(), task.stop);
    const double share = tones.counts[ToneCounts::blown] /
                         static_cast<double>(std::max<std::int64_t>(tones.pixels(), 1));
    task.report([this, share] { tone_chart_->show_blown_in_source(share); });
  });
}

void InspectPanel::show_frame(const Frame& frame) {
  if (counted_source_.lock() != frame.edit.source.owned().buffer) count_blown_in(frame.edit.source);
  if (frame.tones) {
    tone_chart_->show_tones(*frame.tones, frame.result.format.colour,
                            frame.shown != frame.result.size);
  }
  const std::string& profile = frame.colours->note;
  facts_->setText(to_qt(concat("Source: ", to_text(frame.edit.source.shape()), "\nResult: ",
                               to_text(frame.result), profile.empty() ? "" : "\n", profile)));
}

}  // namespace warplight
