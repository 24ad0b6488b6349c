#include "ui/chain/chain_text_panel.h"

#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QVBoxLayout>

#include "core/chain/chain_text.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

ChainTextPanel::ChainTextPanel(Document& document)
    : document_(document), text_(new QPlainTextEdit), error_(make_paragraph("error")) {
  constexpr int pause_ms = 300;
  text_->setAccessibleName("The chain as text");
  text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  text_->setPlaceholderText("A step a line, such as\nblur sigma=3");
  text_->setTabChangesFocus(true);
  text_->installEventFilter(this);
  error_->hide();
  make_column(this, {text_, error_})->setContentsMargins(8, 8, 8, 8);
  setFocusProxy(text_);
  pause_.setSingleShot(true);
  pause_.setInterval(pause_ms);
  connect(&pause_, &QTimer::timeout, this, &ChainTextPanel::take_text);
  connect(text_, &QPlainTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
  connect(&document, &Document::edited, this, &ChainTextPanel::follow_document);
}

bool ChainTextPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusOut && pause_.isActive()) take_text();
  return false;
}

void ChainTextPanel::follow_document() {
  if (!isVisible() || document_.chain() == written_) return;
  written_ = document_.chain();
  text_->setPlainText(to_qt(chain_lines(written_)));
  pause_.stop();
  mark({}, {});
}

void ChainTextPanel::take_text() {
  pause_.stop();
  const std::string typed = text_->toPlainText().toStdString();
  try {
    const Chain chain = parse_chain(typed);
    check_chain_limits(chain);
    written_ = document_.completed(chain);
  } catch (const ChainError& error) {
    return mark(error.what(), to_qt(typed.substr(0, error.offset())).size());
  } catch (const Error& error) {
    return mark(error.what(), {});
  }
  mark({}, {});
  document_.type_chain(written_);
}

void ChainTextPanel::mark(const QString& message, std::optional<int> position) {
  error_->setText(capitalised(message.toStdString()));
  document_.set_broken_text(!message.isEmpty());
  error_->setVisible(!message.isEmpty());
  if (!position) return text_->setExtraSelections({});
  const QString text = text_->toPlainText();
  const auto end = static_cast<int>(text.indexOf(QRegularExpression(R"([\s|]|$)"), *position));
  QTextEdit::ExtraSelection word{text_->textCursor(), {}};
  // Where something is missing, the sign before it is marked.
  word.cursor.setPosition(std::max(std::min(*position, end - 1), 0));
  word.cursor.setPosition(end, QTextCursor::KeepAnchor);
  word.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
  word.format.setUnderlineColor(error_colour);
  word.format.setBackground(error_colour.darker(300));
  text_->setExtraSelections({word});
}

}  // namespace warplight
