#include "ui/inspect/inspect_panel.h"

#include <QLabel>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/inspect/pixel_panel.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

InspectPanel::InspectPanel(Canvas& canvas, Comparer& comparer)
    : comparison_(new ComparisonPanel(comparer)), facts_(make_paragraph("muted")) {
  auto* content = new QWidget;
  QVBoxLayout* column = make_column(content, {comparison_, make_label("heading", "Image"), facts_});
  column->setContentsMargins(10, 10, 10, 8);
  column->addStretch();
  auto* probe = new QWidget;
  make_column(probe, {make_label("heading", "The pixel under the pointer"), new PixelPanel(canvas)})
      ->setContentsMargins(10, 0, 10, 8);
  make_column(this, {make_scroll_area(content), probe})->setStretch(0, 1);
  setMinimumWidth(270);
}

void InspectPanel::show_frame(const Frame& frame) {
  const std::string& profile = frame.colours->note;
  facts_->setText(to_qt(concat("Source: ", to_text(frame.edit.source.shape()), "\nResult: ",
                               to_text(frame.result), profile.empty() ? "" : "\n", profile)));
}

}  // namespace warplight
