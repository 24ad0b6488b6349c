#include "ui/files/chain_keeper.h"

#include <QApplication>
#include <QMessageBox>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "ui/files/earlier_chains.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

/// The editor never showed any other text, so its owner has not chosen to replace it.
QString keep_if_unseen(const fs::path& path, const std::string& seen) {
  if (!is_there(path)) return {};
  const std::string text = read_file(path, std::numeric_limits<std::size_t>::max());
  if (text == seen) return {};
  std::string copy = path.string() + ".bak";
  for (int number = 2; is_there(copy); ++number) copy = concat(path.string(), '.', number, ".bak");
  write_file(copy, text);
  return to_qt("The file held a chain that was not opened here. That is now " + copy);
}

}  // namespace

void commit_typing() {
  if (QWidget* control = QApplication::focusWidget()) {
    control->clearFocus();
    control->setFocus();
  }
}

ChainKeeper::ChainKeeper(Document& document, Banners& banners)
    : document_(document), banners_(banners) {
  constexpr int pause_ms = 800;
  pause_.setSingleShot(true);
  pause_.setInterval(pause_ms);
  connect(&pause_, &QTimer::timeout, this, &ChainKeeper::save_edits);
  connect(&document, &Document::edited, &pause_, qOverload<>(&QTimer::start));
  connect(&document, &Document::chain_discarded, this, &ChainKeeper::keep_earlier);
  connect(&document, &Document::source_moved, this,
          [this](const QString& from) { move_earlier_chains(from, document_.source()); });
}

std::optional<Chain> ChainKeeper::saved_for(const QString& source) try {
  const fs::path path = saved_chain_path(source);
  seen_.clear();
  found_.reset();
  cannot_save_beside_ = false;
  wants_file_ = is_there(path);
  if (!wants_file_) return std::nullopt;
  found_ = load_chain(path);
  seen_ = read_file(path, max_chain_bytes);
  return found_;
} catch (const Error& error) {
  banners_.error.say("The saved chain was not restored: " + QString(error.what()));
  return std::nullopt;
}

void ChainKeeper::keep_earlier(const Chain& chain) try {
  keep_earlier_chain(document_.source(), chain);
} catch (const Error& error) {
  banners_.error.say("No copy of the earlier edits could be kept: " + QString(error.what()));
}

bool ChainKeeper::write(bool removes) try {
  const fs::path path = saved_chain_path(document_.source());
  const QString notice = keep_if_unseen(path, seen_);
  if (!notice.isEmpty() || std::exchange(cannot_save_beside_, false)) banners_.error.say(notice);
  if (found_) keep_earlier(*std::exchange(found_, std::nullopt));
  if (removes && notice.isEmpty() && QFile::remove(to_qt(path.string()))) {
    seen_.clear();
  } else {
    seen_ = save_chain(document_.chain(), path);
  }
  document_.mark_saved();
  return true;
} catch (const Error& error) {
  cannot_save_beside_ = true;
  banners_.error.say("The chain was not saved: " + QString(error.what()) +
                     ". File > Save the chain as can put it elsewhere.");
  return false;
}

bool ChainKeeper::save_edits() {
  const QUndoStack& history = document_.history();
  // A chain also counts as modified when its image is renamed.
  if (!document_.is_modified() || (history.count() == 0 && seen_.empty())) return true;
  return write(!wants_file_ && history.index() == 0 &&
               document_.chain() == document_.completed({}));
}

bool ChainKeeper::save() {
  commit_typing();
  wants_file_ = true;
  if (!write(false)) return false;
  banners_.news.mention(
      to_qt(concat("Saved ", saved_chain_path(document_.source()).string(),
                   document_.has_broken_text() ? ", without the text that has an error" : "")));
  return true;
}

void ChainKeeper::save_as(const QString& path) try {
  if (path.isEmpty()) return;
  if (is_same_file(path, document_.source())) throw Error("that is the image itself");
  const std::string text = save_chain(document_.chain(), path.toStdString());
  const fs::path beside = saved_chain_path(document_.source());
  const bool is_beside = is_same_place(path.toStdString(), beside);
  if (is_beside) seen_ = text;
  // Where nothing can be saved beside the image, this is as saved as the edits can be.
  if (is_beside || cannot_save_beside_ ||
      !QFileInfo(to_qt(beside.parent_path().string())).isWritable())
    document_.mark_saved();
  banners_.error.say({});
  banners_.news.mention("Saved " + path);
} catch (const Error& error) {
  banners_.error.say("The chain was not saved: " + QString(error.what()));
}

void ChainKeeper::load(const QString& path) try {
  if (path.isEmpty()) return;
  document_.set_chain(load_chain(path.toStdString()), "Load " + QFileInfo(path).fileName());
} catch (const Error& error) {
  banners_.error.say(error.what());
}

bool ChainKeeper::may_leave() {
  commit_typing();
  emit document_.leaving();
  const auto discards = [&](const QString& title, const QString& text) {
    return QMessageBox::question(banners_.window(), title, text,
                                 QMessageBox::Discard | QMessageBox::Cancel) ==
           QMessageBox::Discard;
  };
  if (document_.has_broken_text() &&
      !discards("Text with an error",
                "What was typed under Text has an error, so it is not part of the chain."))
    return false;
  if (document_.has_unsaved_code() &&
      !discards("Unsaved code", "What was typed under Code could not be saved to its file."))
    return false;
  if (save_edits()) return true;
  QMessageBox question(
      QMessageBox::Warning, "Unsaved edits",
      "The edits to " + QFileInfo(document_.source()).fileName() + " cannot be saved beside it.",
      QMessageBox::Discard | QMessageBox::Cancel, banners_.window());
  question.setTextFormat(Qt::PlainText);
  question.setInformativeText("Cancel, and File > Save the chain as can put them elsewhere.");
  question.setDefaultButton(QMessageBox::Cancel);
  if (question.exec() != QMessageBox::Discard) return false;
  keep_earlier(document_.chain());
  return true;
}

}  // namespace warplight
