#include "ui/theme.h"

#include <QApplication>
#include <QIcon>
#include <QLabel>
#include <QLocale>
#include <QPainter>
#include <QPalette>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

namespace warplight {
namespace {

constexpr const char* style_sheet = R"(
  QMainWindow::separator { background: #121212; width: 1px; height: 1px; }
  QDockWidget { color: #9c9c9c; }
  QDockWidget::title { background: #202020; padding: 4px 8px; }
  QToolBar { background: #282828; border: none; border-bottom: 1px solid #121212; spacing: 1px; padding: 2px 4px; }
  QToolBar::separator { background: #404040; width: 1px; margin: 4px 5px; }
  QToolBar QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px 4px; }
  QToolBar QToolButton:hover { background: #3c3c3c; }
  QToolBar QToolButton:checked { background: #34506a; color: white; }
  QToolBar QToolButton:focus { border-color: #4f8fc0; }
  QLabel[role="heading"] { color: #9c9c9c; font-weight: bold; border-top: 1px solid #3c3c3c; padding-top: 6px; qproperty-indent: 0; }
  QStatusBar { background: #202020; border-top: 1px solid #121212; }
  QStatusBar::item { border: none; }
  QFrame[role="card"] { background: #323232; border: 1px solid #3c3c3c; border-radius: 6px; }
  QFrame[role="card"][failed="true"] { border-color: #e8826b; }
  QFrame[role="card"][picked="true"] { border-color: #4f8fc0; }
  QTabBar::tab { background: none; color: #9c9c9c; border: none; padding: 4px 9px; }
  QTabBar::tab:hover { color: #dadada; }
  QTabBar::tab:selected { color: #dadada; border-bottom: 2px solid #4f8fc0; }
  QTabBar::tab:selected:focus { background: #3c3c3c; }
  QListView[role="filmstrip"]::item:selected { background: #4f8fc0; color: black; }
  QTabWidget::pane { border: none; }
  QFrame[role="banner"] { background: #323232; border-bottom: 1px solid #121212; }
  QLabel[role="muted"] { color: #9c9c9c; }
  QLabel[role="warning"] { color: #e6b455; }
  QLabel[role="error"] { color: #f09a86; }
  QLabel[role="verdict"] { font-size: 15px; color: #f0f0f0; }
  QToolBar QToolButton[role="workspace"] { border: none; border-radius: 0; padding: 5px 9px; color: #9c9c9c; font-weight: bold; }
  QToolBar QToolButton[role="workspace"]:checked { background: none; color: white; border-bottom: 2px solid #4f8fc0; }
  QToolBar QToolButton[role="workspace"]:focus { background: #3c3c3c; }
  QToolButton[role="section"] { border: none; color: #c8c8c8; font-weight: bold; padding: 3px 0; }
  QToolButton[role="section"]:hover, QToolButton[role="section"]:focus { color: white; background: #343434; }
  QAbstractSpinBox[role="amount"] { background: none; background-color: transparent; border: 1px solid transparent; border-radius: 3px; }
  QAbstractSpinBox[role="amount"]:hover, QAbstractSpinBox[role="amount"]:focus { background: #1b1b1b; border-color: #4f8fc0; }
  QCheckBox::indicator:unchecked { border: 1px solid #767676; border-radius: 2px; background: #1b1b1b; }
  QListView[role="filmstrip"] { background: #202020; }
  QLabel[role="verdict"]:disabled, QLabel[role="muted"]:disabled { color: #767676; }
)";

class ElidedLabel final : public QLabel {
 public:
  ElidedLabel() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter(this).drawText(rect(), static_cast<int>(alignment() | Qt::AlignVCenter),
                            fontMetrics().elidedText(text(), Qt::ElideRight, width()));
  }
};

QPalette dark_palette() {
  QPalette palette(QColor("#404040"), QColor("#282828"));
  palette.setColor(QPalette::Base, QColor("#1b1b1b"));
  palette.setColor(QPalette::AlternateBase, QColor("#242424"));
  palette.setColor(QPalette::ToolTipBase, QColor("#1b1b1b"));
  palette.setColor(QPalette::PlaceholderText, QColor("#8a8a8a"));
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
  QApplication::setWindowIcon(QIcon(":/icons/warplight.png"));
  QApplication::setPalette(dark_palette());
  qApp->setStyleSheet(style_sheet);
}

QLabel* make_label(const char* role, const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QLabel* make_paragraph(const char* role, const QString& text) {
  QLabel* label = make_label(role, text);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(1);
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
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

QToolButton* make_sign_button(const QString& sign, const QString& purpose) {
  auto* button = new QToolButton;
  button->setText(sign);
  button->setObjectName(purpose);
  button->setToolTip(purpose);
  button->setAccessibleName(purpose);
  button->setAutoRaise(true);
  button->setFixedSize(22, 22);
  return button;
}

QVBoxLayout* make_column(QWidget* parent, std::initializer_list<QWidget*> widgets) {
  auto* column = new QVBoxLayout(parent);
  column->setContentsMargins({});
  for (QWidget* widget : widgets) column->addWidget(widget);
  return column;
}

}  // namespace warplight
