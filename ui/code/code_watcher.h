#pragma once

#include <QTimer>
#include <set>

#include "engine/code/source.h"
#include "ui/document.h"

namespace warplight {

/// A step's code as the window last read it.
struct CodeState {
  std::optional<CodeSource> source;
  std::string problem;  ///< Why it cannot be read.
  bool is_trusted = false;
};

/// Knows which of the document's code is trusted, and notices when a file of it is saved.
class CodeWatcher : public QObject {
  Q_OBJECT

 public:
  explicit CodeWatcher(Document& document);

  [[nodiscard]] const CodeState& state_of(const Step& step);
  /// The first that is switched on, and whose code could run if it were trusted.
  [[nodiscard]] std::optional<int> untrusted_step();

  /// The user has agreed to the code as it was last read. Whatever is saved to its file then runs
  /// too, until another image is opened.
  void allow(const Step& step);
  /// The user has typed what the step holds, or what its file now holds.
  void accept_typing(const Step& step);
  /// The chain's step at `index`, with only such values as its code now has sliders for. Code that
  /// is being typed passes through many states, so a value comes back when its slider does.
  [[nodiscard]] Step fitted_to_code(int index, Step step);

 signals:
  /// A file has changed, or code has become trusted.
  void changed();
  void failed(const QString& why);

 private:
  using Stamps = std::map<std::filesystem::path, std::filesystem::file_time_type>;
  struct Known {
    CodeState state;
    Stamps stamps;
  };

  struct Fitted {
    SliderValues chosen;  ///< By the user.
    SliderValues left;    ///< What the step was left with, when it was last fitted.
  };

  void remember(const Step& step);
  void look();
  void announce();

  Document& document_;
  std::map<std::string, Known> known_;
  std::set<std::string> followed_;  ///< Keys of `known_`.
  std::map<int, Fitted> fitted_;
  QString image_;
  QTimer pace_;
};

}  // namespace warplight
