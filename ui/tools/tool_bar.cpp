#include "ui/tools/tool_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/theme.h"

namespace warplight {

ToolBar::ToolBar(Document& document, Canvas& canvas)
    : document_(document),
      canvas_(canvas),
      rows_(new QVBoxLayout(this)),
      row_(new QHBoxLayout),
      hint_(make_elided_label()) {
  setProperty("role", "banner");
  rows_->setContentsMargins(12, 4, 4, 4);
  rows_->setSpacing(2);
  rows_->addLayout(row_);
  row_->addWidget(hint_, 1);
  connect(&document, &Document::edited, this, &ToolBar::follow_edit);
  hide();
}

QPushButton* ToolBar::add_button(const QString& text, const std::function<void()>& action) {
  auto* button = new QPushButton(text);
  connect(button, &QPushButton::clicked, this, action);
  row_->addWidget(button);
  return button;
}

void ToolBar::set_active(bool active) {
  if (std::exchange(active_, active) == active) return;
  // Another tool lets go of the canvas on hearing this.
  emit toggled(active);
  setVisible(active);
  canvas_.set_tool(active ? this : nullptr);
  canvas_.setFocus();
  document_.set_preview(active ? begin() : std::nullopt);
}

}  // namespace warplight
