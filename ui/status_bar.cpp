#include "ui/status_bar.h"

#include <QLabel>

#include "render/frame.h"
#include "ui/canvas/frame_time.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

StatusBar::StatusBar(QWidget* times)
    : times_(times),
      route_(make_label("muted")),
      reason_(make_elided_label("warning")),
      picture_(make_label("muted")),
      latency_(make_label("muted")),
      zoom_(make_label("muted")) {
  setSizeGripEnabled(false);
  setMinimumWidth(1);  // Longer text must not widen the window.
  setContentsMargins(8, 0, 8, 0);
  // Figures that change with every frame must not push their neighbours about.
  latency_->setMinimumWidth(fontMetrics().horizontalAdvance("·  edit to screen 0.000 ms"));
  zoom_->setMinimumWidth(fontMetrics().horizontalAdvance("·  25600%"));
  addPermanentWidget(times_);
  addPermanentWidget(route_);
  addPermanentWidget(reason_, 1);
  addPermanentWidget(picture_);
  addPermanentWidget(latency_);
  addPermanentWidget(zoom_);
}

void StatusBar::show_facts(bool facts) {
  times_->setVisible(!facts);
  show_texts();
}

void StatusBar::show_texts() {
  const std::size_t length = times_->isHidden() ? 1 : 0;
  route_->setText(route_texts_.at(length));
  picture_->setText(picture_texts_.at(length));
}

void StatusBar::show_frame(const Frame& frame) {
  const Route& route = frame.route;
  route_texts_ = {to_qt(route.path), to_qt(concat(route.processor, "  ·  ", route.path))};
  reason_->setText(route.reason.empty() ? "" : to_qt(concat(" ", route.reason)));
  reason_->setToolTip(plain_tip(to_qt(route.reason)));

  const std::string reduced = frame.shown != frame.result.size && !frame.detail
                                  ? ", shown reduced to " + to_text(frame.shown)
                                  : "";
  const Traffic& traffic = frame.traffic;
  picture_texts_ = {
      to_qt(to_text(frame.result.size) + reduced),
      to_qt(concat(to_text(frame.result), reduced, "  ·  uploads ", traffic.uploads))};
  show_texts();
  picture_->setToolTip(to_qt(concat(
      "Source: ", to_text(frame.edit.source.shape()), "\nSince it was opened: uploads ",
      traffic.uploads, ", downloads ", traffic.downloads, ", allocations ", traffic.allocations)));
}

void StatusBar::show_latency(const FrameTime& time) {
  latency_->setText("·  edit to screen " + ms_text(time.drawn_ms + time.display_ms));
  latency_->setToolTip(ms_text(time.display_ms) + " of it was waiting for the display");
}

void StatusBar::show_zoom(double zoom) {
  zoom_->setText(to_qt(concat("·  ", fixed_text(100 * zoom, zoom < 0.1 ? 1 : 0), "%")));
}

}  // namespace warplight
