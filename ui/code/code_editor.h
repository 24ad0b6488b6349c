#pragma once

#include <Qsci/qsciscintilla.h>

namespace warplight {

/// C++ with its highlighting and line numbers, in the window's colours.
class CodeEditor : public QsciScintilla {
 public:
  CodeEditor();

  /// It is one step of the editor's own history, and the cursor stays where it was.
  void replace_text(const QString& text);
  /// Each stands under its line, which counts from 1.
  void show_errors(const std::multimap<int, QString>& errors);
};

}  // namespace warplight
