#pragma once

#include <QColor>
#include <QString>

class QLabel;
class QScrollArea;
class QToolButton;
class QVBoxLayout;
class QWidget;

namespace warplight {

constexpr QColor error_colour{0xf0, 0x9a, 0x86};
constexpr QColor warning_colour{0xe6, 0xb4, 0x55};

/// Neutral and dark, so that nothing around the picture outshines or tints it. It also makes
/// numbers read as they do in a chain's text, whatever the machine's locale.
void apply_theme();

/// `role` picks its style: "heading", "muted", "warning", "error" or "verdict". The text is never
/// markup.
QLabel* make_label(const char* role = "", const QString& text = {});

/// It wraps, can be selected, and never widens its panel.
QLabel* make_paragraph(const char* role = "", const QString& text = {});
/// It takes the room that is left, and ends in an ellipsis where that is too little.
QLabel* make_elided_label(const char* role = "");
/// It scrolls only up and down, and its content never resizes it.
QScrollArea* make_scroll_area(QWidget* content);
/// A small flat button that shows only a sign. `purpose` names it.
QToolButton* make_sign_button(const QString& sign, const QString& purpose);
/// Without margins.
QVBoxLayout* make_column(QWidget* parent, std::initializer_list<QWidget*> widgets);

}  // namespace warplight
