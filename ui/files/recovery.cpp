#include "ui/files/recovery.h"

#include <QClipboard>
#include <QDateTime>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStyleHints>
#include <QUuid>
#include <filesystem>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

/// A crash loses no more than this of editing.
constexpr int pace_ms = 500;

}  // namespace

Recovery::Recovery(Document& document, Banners& banners)
    : document_(document),
      banners_(banners),
      path_(own_folder("recovery").filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(path_ + ".lock") {
  lock_.tryLock();
  pace_.setSingleShot(true);
  pace_.setInterval(pace_ms);
  connect(&pace_, &QTimer::timeout, this, &Recovery::write);
  connect(&document, &Document::saved, this, &Recovery::write);
  connect(&document, &Document::edited, this, [this] {
    if (pace_.isActive()) return;
    write();  // This very edit may be what hangs the window.
    pace_.start();
  });
}

void Recovery::write() {
  const QJsonObject journal = {
      {"image", document_.source()},
      {"chain", to_qt(chain_document(with_absolute_paths(document_.chain())))}};
  background_.queue(
      [this, journal, needed = document_.is_modified()](const Background::Task& /*task*/) {
        if (needed)
          return write_file(path_.toStdString(), QJsonDocument(journal).toJson().toStdString());
        QFile::remove(path_);
      },
      [this](const QString& cause) {
        disconnect(&document_, &Document::edited, this, nullptr);
        banners_.error.say("Unsaved edits would not survive a crash: " + cause);
      });
}

void Recovery::close() {
  pace_.stop();
  background_.stop();
  background_.wait();
  QFile::remove(path_);
}

void Recovery::offer(const Restore& restore) {
  offered_.reset();
  for (const QFileInfo& file :
       own_folder("recovery").entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    auto lock = std::make_unique<QLockFile>(file.filePath() + ".lock");
    lock->setStaleLockTime(0);  // Only its process's death makes a lock stale.
    if (!lock->tryLock()) continue;
    try {
      const QJsonDocument journal = QJsonDocument::fromJson(
          QByteArray::fromStdString(read_file(file.filePath().toStdString(), 4 * max_chain_bytes)));
      const QString source = journal["image"].toString();
      if (source.isEmpty()) continue;
      const Chain chain = parse_chain(journal["chain"].toString().toStdString());
      const auto discard = [this, restore, path = file.filePath()] {
        QFile::remove(path);
        // The next one's Discard would lie under the second half of a double click.
        QTimer::singleShot(QGuiApplication::styleHints()->mouseDoubleClickInterval(), this,
                           [this, restore] { offer(restore); });
      };
      // The journal becomes this editor's own, which needs no room on the disk.
      const auto adopt = [this, restore, path = file.filePath()] {
        background_.wait();
        std::error_code still_on_offer;
        std::filesystem::rename(path.toStdString(), path_.toStdString(), still_on_offer);
        write();
        offer(restore);
      };
      const auto copy = [this, restore, chain] {
        QGuiApplication::clipboard()->setText(to_qt(chain_line(chain)));
        banners_.news.mention("Copied the chain");
        offer(restore);
      };
      offered_ = std::move(lock);
      const QString time = file.lastModified().toString("yyyy-MM-dd 'at' HH:mm:ss");
      return banners_.recovery.say(
          "Warplight ended with unsaved edits to " + source + ", from " + time + ".",
          {{"Restore", [=] { restore(source, chain, adopt); }},
           {"Copy the chain", copy},
           {"Discard", discard}});
    } catch (const Error&) {
      continue;  // It stays for the release that can read it.
    }
  }
}

}  // namespace warplight
