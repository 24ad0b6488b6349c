#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/document.h"

class QLabel;
class QPlainTextEdit;

namespace warplight {

/// The whole chain as text. What is typed takes effect after a pause, unless it has an error, which
/// is marked where it is.
class ChainTextPanel : public QWidget {
 public:
  explicit ChainTextPanel(Document& document);

 protected:
  void showEvent(QShowEvent* /*event*/) override { follow_document(); }
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void follow_document();
  void take_text();
  void mark(const QString& message, std::optional<int> position);

  Document& document_;
  QPlainTextEdit* text_;
  QLabel* error_;
  Chain written_;  ///< What the text last stood for.
  QTimer pause_;
};

}  // namespace warplight
