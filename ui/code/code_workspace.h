#pragma once

#include "ui/banner.h"
#include "ui/code/check_panel.h"
#include "ui/code/code_pane.h"

namespace warplight {

class Viewing;

/// Wires the code's pane, its checks and its question about trust to one another.
class CodeWorkspace : public QObject {
  Q_OBJECT

 public:
  CodeWorkspace(Document& document, Viewing& viewing, Banners& banners, Background::Turns& turns);

  [[nodiscard]] CodePane& pane() { return pane_; }
  [[nodiscard]] CheckPanel& check_panel() { return check_panel_; }
  [[nodiscard]] CodeChecker& checker() { return checker_; }
  [[nodiscard]] bool asks_for_trust() { return watcher_.untrusted_step().has_value(); }

  /// As the user has on the command line.
  void trust_all();
  /// The newest edit has had its frame or its failure, on that GPU.
  void settle(int device);

 signals:
  /// The pane should come into sight.
  void wanted();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void ask_for_trust();
  void show_step(int step);
  void schedule_check();

  Document& document_;
  Banners& banners_;
  CodeWatcher watcher_{document_};
  CodeChecker checker_;
  CodePane pane_{document_, watcher_};
  CheckPanel check_panel_{document_, checker_};
  std::optional<int> settled_on_;
  std::optional<int> asked_about_;
};

}  // namespace warplight
