#include "ui/banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/theme.h"

namespace warplight {

Banner::Banner(const char* role) : text_(make_label(role)) {
  setProperty("role", "banner");
  text_->setObjectName(role);
  text_->setWordWrap(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* dismiss = new QToolButton;
  dismiss->setText("×");
  dismiss->setToolTip("Dismiss");
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, [this] { say({}); });

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 4, 4, 4);
  row->addWidget(text_, 1);
  row->addWidget(dismiss);
  hide();
}

void Banner::say(const QString& message) {
  text_->setText(message);
  setVisible(!message.isEmpty());
}

}  // namespace warplight
