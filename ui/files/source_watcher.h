#pragma once

#include <QDateTime>
#include <QFile>

#include "ui/files/opener.h"

namespace warplight {

/// Notices when the open image's file is renamed, changed or removed. It follows a rename, so that
/// the chain is saved beside the image, and offers to read a changed file again.
class SourceWatcher : public QObject {
 public:
  SourceWatcher(Document& document, Opener& opener, Banners& banners);

 private:
  /// It changes whenever the content does.
  using Stamp = std::pair<QDateTime, qint64>;

  void watch();
  void look();
  [[nodiscard]] Stamp stamp() const;
  [[nodiscard]] QString present_path() const;

  Document& document_;
  Opener& opener_;
  Banners& banners_;
  /// Held open, because the kernel then knows where it has gone.
  QFile file_;
  Stamp as_read_;
  Stamp as_last_seen_;
  /// Polling sees changes on a network's disks too, which send no events.
  QTimer pace_;
};

}  // namespace warplight
