#pragma once

#include <QWidget>

#include "engine/code/diagnostics.h"
#include "ui/code/code_watcher.h"

class QComboBox;
class QLabel;

namespace warplight {

class CodeEditor;

/// Shows the code of one step. Trusted code can be edited, and what is typed takes effect at the
/// next pause. Other code is shown with its headers, and a question.
class CodePane : public QWidget {
  Q_OBJECT

 public:
  CodePane(Document& document, CodeWatcher& watcher);

  /// The index of the step on show.
  [[nodiscard]] std::optional<int> step() const { return step_; }
  void choose(int step);
  void show_errors(const std::vector<Diagnostic>& errors);

 signals:
  void step_chosen();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  /// What was typed for a file that could not be written.
  struct Unsaved {
    std::string text;
    QString note;
  };

  QWidget* make_question();
  QWidget* make_offers();
  void follow_document();
  void list_steps();
  void show_code();
  void take_text();
  void save_to_file(const Step& step, const std::string& typed);
  void open_kernel();

  Document& document_;
  CodeWatcher& watcher_;
  QComboBox* steps_;
  QLabel* note_;
  QWidget* question_;
  QWidget* offers_;
  CodeEditor* editor_;
  std::optional<int> step_;
  std::string shown_place_;  ///< Where the text on show is kept.
  std::string shown_text_;   ///< What that held when it was last read or written.
  std::map<std::string, Unsaved> unsaved_;
  QString image_;
  QTimer pause_;
};

}  // namespace warplight
