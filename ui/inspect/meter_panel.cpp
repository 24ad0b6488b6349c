#include "ui/inspect/meter_panel.h"

#include <QLabel>
#include <QVBoxLayout>

#include "cpu/tones.h"
#include "engine/files/metadata/camera.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

MeterPanel::MeterPanel()
    : tone_chart_(new ToneChart),
      gear_(make_elided_label("muted")),
      exposure_(make_elided_label("muted")) {
  QVBoxLayout* column = make_column(this, {tone_chart_, exposure_, gear_});
  column->setContentsMargins(10, 6, 10, 0);
  column->setSpacing(0);
}

void MeterPanel::show_source(const Image& source) {
  const Shooting shooting = source.metadata ? shooting_of(source.metadata->exif) : Shooting{};
  for (const auto& [label, text] :
       {std::pair(gear_, shooting.gear), {exposure_, shooting.exposure}}) {
    label->setText(to_qt(text));
    label->setToolTip(plain_tip(to_qt(text)));
    label->setVisible(!text.empty());
  }
  counted_source_ = source.owned().buffer;
  counting_.stop();
  tone_chart_->show_blown_in_source(0);
  // Floats and a camera RAW keep what is above white.
  if (source.shape().format.depth == Depth::f32 || source.shape().format.is_raw()) return;
  counting_.queue([this, source](const Background::Task& task) {
    const ToneCounts tones = count_tones(source.rows(), task.stop);
    const double share = tones.counts[ToneCounts::blown] /
                         static_cast<double>(std::max<std::int64_t>(tones.pixels(), 1));
    task.report([this, share] { tone_chart_->show_blown_in_source(share); });
  });
}

void MeterPanel::show_frame(const Frame& frame) {
  if (counted_source_.lock() != frame.edit.source.owned().buffer) show_source(frame.edit.source);
  if (frame.tones)
    tone_chart_->show_tones(*frame.tones, frame.result.format.colour,
                            frame.shown != frame.result.size);
}

}  // namespace warplight
