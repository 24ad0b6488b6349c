#include "ui/files/chain_keeper.h"

#include <QApplication>
#include <QMessageBox>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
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

std::optional<Chain> ChainKeeper::saved_for(const QString& source) try {
  const fs::path path = saved_chain_path(source);
  seen_.clear();
  cannot_save_beside_ = false;
  if (!is_there(path)) return std::nullopt;
  Chain chain = load_chain(path);
  seen_ = read_file(path, max_chain_bytes);
  return chain;
} catch (const Error& error) {
  banners_.error.say("The saved chain was not restored: " + QString(error.what()));
  return std::nullopt;
}

bool ChainKeeper::save() try {
  commit_typing();
  const fs::path path = saved_chain_path(document_.source());
  const QString notice = keep_if_unseen(path, seen_);
  seen_ = save_chain(document_.chain(), path);
  document_.mark_saved();
  banners_.error.say(notice);
  banners_.news.mention(
      to_qt(concat("Saved ", path.string(),
                   document_.has_broken_text() ? ", without the text that has an error" : "")));
  return true;
} catch (const Error& error) {
  cannot_save_beside_ = true;
  banners_.error.say("The chain was not saved: " + QString(error.what()) +
                     ". File > Save the chain as can put it elsewhere.");
  return false;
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
  if (document_.has_broken_text() &&
      QMessageBox::question(
          banners_.window(), "Text with an error",
          "What was typed under Text has an error, so it is not part of the chain.",
          QMessageBox::Discard | QMessageBox::Cancel) != QMessageBox::Discard) {
    return false;
  }
  if (!document_.is_modified()) return true;
  QMessageBox question(QMessageBox::Question, "Unsaved edits",
                       "Save the edits to " + QFileInfo(document_.source()).fileName() + "?",
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel,
                       banners_.window());
  question.setTextFormat(Qt::PlainText);
  question.setInformativeText("They are saved as a chain. The image itself is never changed.");
  question.setDefaultButton(QMessageBox::Save);
  const int answer = question.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

}  // namespace warplight
