#pragma once

#include <QString>
#include <string_view>

#include "core/text.h"

namespace warplight {

inline QString to_qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString capitalised(std::string_view text) {
  const QString words = to_qt(text);
  return words.left(1).toUpper() + words.mid(1);
}

/// Qt would take a tooltip that looks like markup for markup.
inline QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped();
}

inline QString ms_text(double ms) { return to_qt(figure_text(ms)) + " ms"; }

}  // namespace warplight
