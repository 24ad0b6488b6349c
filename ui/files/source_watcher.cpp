#include "ui/files/source_watcher.h"

#include <QFileInfo>

namespace warplight {

SourceWatcher::SourceWatcher(Document& document, Opener& opener, Banners& banners)
    : document_(document), opener_(opener), banners_(banners) {
  constexpr int pace_ms = 500;
  pace_.setInterval(pace_ms);
  connect(&pace_, &QTimer::timeout, this, &SourceWatcher::look);
  connect(&document, &Document::image_replaced, this, &SourceWatcher::watch);
}

SourceWatcher::Stamp SourceWatcher::stamp() const {
  const QFileInfo file(document_.source());
  return {file.lastModified(), file.size()};
}

QString SourceWatcher::present_path() const {
  return QFileInfo(QString("/proc/self/fd/%1").arg(file_.handle())).canonicalFilePath();
}

void SourceWatcher::watch() {
  banners_.source.say({});
  file_.close();
  file_.setFileName(document_.source());
  as_read_ = as_last_seen_ = stamp();
  const bool is_file = QFileInfo(document_.source()).isFile() && file_.open(QIODevice::ReadOnly);
  is_file ? pace_.start() : pace_.stop();
}

void SourceWatcher::look() {
  const Stamp now = stamp();
  if (std::exchange(as_last_seen_, now) == now) return;
  if (now == as_read_) return banners_.source.say({});
  const QString name = QFileInfo(document_.source()).fileName();
  if (QFileInfo::exists(document_.source())) {
    return banners_.source.say(
        name +
            " has changed since it was opened. The picture and any export are of the earlier one.",
        {{"Read it again", [this] { opener_.reload(); }}});
  }
  const QString path = present_path();
  if (path.isEmpty())
    return banners_.source.say(
        name + " has been removed. You can still export the picture, and save the chain.");
  const QString before = document_.source();
  // A program that saves by way of a backup's name puts a new file here in a moment.
  QTimer::singleShot(pace_.interval() / 2, this, [=, this] {
    if (document_.source() != before || QFileInfo::exists(before)) return;
    document_.move_source(path);
    as_last_seen_ = as_read_;
    banners_.source.say(name + " is now " + path + ". Its edits are saved beside it.");
  });
}

}  // namespace warplight
