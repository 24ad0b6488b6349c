#pragma once

#include <QCache>
#include <QListView>
#include <QStringListModel>

#include "ui/files/opener.h"

namespace warplight {

/// The folder's images as a row of thumbnails, with their saved edits. Only those in view are read.
class Filmstrip : public QListView {
 public:
  Filmstrip(Opener& opener, const Document& document);

  /// In the folder's order. The open image stands in for an empty selection.
  [[nodiscard]] QStringList selected() const;
  /// Its edits have changed.
  void redraw(const QString& path) { thumbnails_.request(path); }

 private:
  class Thumbnails : public QStringListModel {
   public:
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    /// Those that are still wanted are asked for again when they are painted.
    void drop_requests();
    void request(const QString& path);

   private:
    QCache<QString, QPixmap> pictures_{500};
    QSet<QString> requested_;
    Background background_;
  };

  void refresh();

  Opener& opener_;
  const Document& document_;
  Thumbnails thumbnails_;
};

}  // namespace warplight
