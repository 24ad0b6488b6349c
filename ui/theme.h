#pragma once

#include <QString>

class QLabel;
class QScrollArea;
class QWidget;

namespace warplight {

/// Neutral and dark, so that nothing around the picture outshines or tints it. It also makes
/// numbers read as they do in a chain's text, whatever the machine's locale.
void apply_theme();

/// `role` picks its style: "title", "muted", "warning", "error" or "verdict". The text is never
/// markup.
QLabel* make_label(const char* role = "", const QString& text = {});

/// It takes the room that is left, and ends in an ellipsis where that is too little.
QLabel* make_elided_label(const char* role = "");
/// It scrolls only up and down, and its content never resizes it.
QScrollArea* make_scroll_area(QWidget* content);

}  // namespace warplight
