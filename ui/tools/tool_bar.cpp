#include "ui/tools/tool_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "ui/theme.h"

namespace warplight {

ToolBar::ToolBar(Document& document, Canvas& canvas)
    : document_(document), canvas_(canvas), row_(new QHBoxLayout(this)), hint_(make_paragraph()) {
  setProperty("role", "banner");
  row_->setContentsMargins(12, 4, 4, 4);
  row_->addWidget(hint_, 1);
  connect(&document, &Document::edited, this, [this] { set_active(false); });
  hide();
}

void ToolBar::add_button(const QString& text, const std::function<void()>& action) {
  auto* button = new QPushButton(text);
  connect(button, &QPushButton::clicked, this, action);
  row_->addWidget(button);
}

void ToolBar::set_active(bool active) {
  if (std::exchange(active_, active) == active) return;
  // Another tool lets go of the canvas on hearing this.
  emit toggled(active);
  setVisible(active);
  canvas_.set_tool(active ? this : nullptr);
  canvas_.setFocus();
  document_.set_preview(active ? std::optional(begin()) : std::nullopt);
}

}  // namespace warplight
