#pragma once

#include "ui/files/filmstrip.h"

class QMenu;
class QPushButton;

namespace warplight {

/// The filmstrip, and what can be done to the images that are selected in it.
class ShootPanel : public QWidget {
  Q_OBJECT

 public:
  ShootPanel(Opener& opener, Document& document, ChainKeeper& keeper, Banners& banners);

  /// While the filmstrip is out of sight, it is the open image alone.
  [[nodiscard]] QStringList selected() const;
  void add_items(QMenu* edit, QMenu* view);
  /// It also needs two images or more, and not to have been switched off.
  void set_room(bool has_room);

 signals:
  void export_wanted();

 private:
  /// What an image's saved chain was. Nothing if it had none.
  using Replaced = std::vector<std::pair<QString, std::optional<Chain>>>;

  void copy_look();
  void paste_look();
  void take_back(const Replaced& replaced);
  void refresh();

  Opener& opener_;
  Document& document_;
  ChainKeeper& keeper_;
  Banners& banners_;
  Filmstrip* filmstrip_;
  QPushButton* paste_;
  QPushButton* export_;
  std::optional<Chain> look_;
  bool has_room_ = true;
  bool is_wanted_;
};

}  // namespace warplight
