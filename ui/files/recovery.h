#pragma once

#include <QLockFile>

#include "ui/background.h"
#include "ui/banner.h"
#include "ui/document.h"

namespace warplight {

/// Keeps a journal of unsaved edits, and offers back those of an editor that did not close. A lock
/// beside each journal tells a crashed editor's from a running one's.
class Recovery : public QObject {
 public:
  /// It is to open the image with that chain, and then to call `done`.
  using Restore =
      std::function<void(const QString& source, const Chain& chain, std::function<void()> done)>;

  Recovery(Document& document, Banners& banners);

  /// Offers the newest, and the others in turn.
  void offer(const Restore& restore);
  /// The edits have been saved or given up.
  void close();

 private:
  void write();

  Document& document_;
  Banners& banners_;
  QString path_;
  QLockFile lock_;
  std::unique_ptr<QLockFile> offered_;
  QTimer pace_;
  Background background_;
};

}  // namespace warplight
