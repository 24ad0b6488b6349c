#include "ui/theme.h"

#include <QApplication>
#include <QLabel>
#include <QLocale>
#include <QPainter>
#include <QPalette>
#include <QScrollArea>

namespace warplight {
namespace {

constexpr const char* style_sheet = R"(
  QMainWindow::separator { background: #121212; width: 1px; height: 1px; }
  QLabel[role="title"] { background: #202020; color: #9c9c9c; font-weight: bold; padding: 5px; }
  QStatusBar { background: #202020; border-top: 1px solid #121212; }
  QStatusBar::item { border: none; }
  QFrame[role="card"] { background: #323232; border: 1px solid #3c3c3c; border-radius: 6px; }
  QFrame[role="card"][failed="true"] { border-color: #e8826b; }
  QFrame[role="card"][picked="true"] { border-color: #4f8fc0; }
  QTabBar::tab { background: none; color: #9c9c9c; border: none; padding: 4px 9px; }
  QTabBar::tab:hover { color: #dadada; }
  QTabBar::tab:selected { color: #dadada; border-bottom: 2px solid #4f8fc0; }
  QTabBar::tab:selected:focus { background: #3c3c3c; }
  QFrame[role="banner"] { background: #323232; }
  QLabel[role="muted"] { color: #9c9c9c; }
  QLabel[role="warning"] { color: #e6b455; }
  QLabel[role="error"] { color: #f09a86; }
  QLabel[role="verdict"] { font-size: 13px; }
  QLabel[role="verdict"]:disabled { color: #767676; }
)";

class ElidedLabel final : public QLabel {
 public:
  ElidedLabel() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).drawText(rect(), Qt::AlignVCenter,
                            fontMetrics().elidedText(text(), Qt::ElideRight, width()));
  }
};

QPalette dark_palette() {
  QPalette palette(QColor("#404040"), QColor("#282828"));
  palette.setColor(QPalette::Base, QColor("#1b1b1b"));
  palette.setColor(QPalette::AlternateBase, QColor("#242424"));
  palette.setColor(QPalette::ToolTipBase, QColor("#1b1b1b"));
  palette.setColor(QPalette::Highlight, QColor("#4f8fc0"));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Disabled, QPalette::Highlight, QColor("#505050"));
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, QColor("#dadada"));
    palette.setColor(QPalette::Disabled, role, QColor("#767676"));
  }
  return palette;
}

}  // namespace

void apply_theme() {
  QLocale::setDefault(QLocale::c());
  QApplication::setStyle("Fusion");
  QApplication::setPalette(dark_palette());
  qApp->setStyleSheet(style_sheet);
}

QLabel* make_label(const char* role, const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QLabel* make_elided_label(const char* role) {
  auto* label = new ElidedLabel;
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QScrollArea* make_scroll_area(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  return area;
}

}  // namespace warplight
