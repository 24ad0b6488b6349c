#pragma once

#include <QCache>
#include <QListView>
#include <QStringListModel>

#include "ui/files/opener.h"

namespace warplight {

/// The folder's images as a row of thumbnails. Only those in view are read.
class Filmstrip : public QListView {
 public:
  Filmstrip(Opener& opener, const Document& document);

  /// It shows only where there are two images or more.
  void set_wanted(bool wanted);

 private:
  class Thumbnails : public QStringListModel {
   public:
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    /// Those that are still wanted are asked for again when they are painted.
    void drop_requests();

   private:
    void request(const QString& path);

    QCache<QString, QPixmap> pictures_{500};
    QSet<QString> requested_;
    Background background_;
  };

  void refresh();

  Opener& opener_;
  const Document& document_;
  Thumbnails thumbnails_;
  bool wanted_ = true;
};

}  // namespace warplight
