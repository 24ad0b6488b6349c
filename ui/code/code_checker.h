#pragma once

#include <QTimer>

#include "engine/checking/code_check.h"
#include "engine/code/diagnostics.h"
#include "engine/editing/pyramid.h"
#include "engine/files/step_files.h"
#include "ui/background.h"
#include "ui/document.h"

namespace warplight {

/// Checks and times the code of one step in the background, and again whenever it changes.
class CodeChecker : public QObject {
  Q_OBJECT

 public:
  CodeChecker(const Document& document, Background::Turns& turns);

  /// Of the last check that ended. Null if that failed, or there is no code.
  [[nodiscard]] const CodeReport* report() const { return report_ ? &*report_ : nullptr; }
  [[nodiscard]] bool is_current() const { return is_current_; }
  /// What it is doing, or why there is no report.
  [[nodiscard]] const QString& status() const { return status_; }
  [[nodiscard]] const QString& sanitizer_text() const { return sanitizer_text_; }
  /// The step that it checks.
  [[nodiscard]] std::optional<int> step() const { return step_; }

  /// Stops, because the chain or its code has changed.
  void outdate();
  /// Checks that step on that GPU soon. Nothing is checked while no step is given.
  void schedule(std::optional<int> step, int device);
  void sweep(const std::vector<std::string>& sweeps);
  void run_sanitizer();

 signals:
  void changed();
  /// There are none once the code compiles.
  void compiled(const std::vector<warplight::Diagnostic>& errors);
  /// Null for none.
  void marked(const std::shared_ptr<const warplight::Pyramid>& picture);

 private:
  using Work = std::function<void(const Background::Task&, const CheckOptions&)>;

  void start(const std::vector<std::string>& sweeps, const Work& work);
  void set_status(const QString& status);

  const Document& document_;
  std::optional<int> step_;
  int device_ = 0;
  std::optional<CodeReport> report_;
  bool is_current_ = false;
  QString status_;
  QString sanitizer_text_;
  QTimer settling_;
  StepFiles files_;  ///< It belongs to the background's thread.
  Background background_;
};

}  // namespace warplight
