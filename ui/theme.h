#pragma once

#include <QString>

class QLabel;

namespace warplight {

/// Neutral and dark, so that nothing around the picture outshines or tints it. It also makes
/// numbers read as they do in a chain's text, whatever the machine's locale.
void apply_theme();

/// `role` picks its style: "title", "muted", "warning", "error" or "verdict". The text is never
/// markup.
QLabel* make_label(const char* role = "", const QString& text = {});

}  // namespace warplight
