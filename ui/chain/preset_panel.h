#pragma once

#include "ui/background.h"
#include "ui/banner.h"
#include "ui/document.h"

class QListWidget;
class QListWidgetItem;

namespace warplight {

/// The built-in presets and the user's own, each shown on the open image.
class PresetPanel : public QWidget {
 public:
  PresetPanel(Document& document, Banners& banners);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  void refresh();
  void draw_thumbnails();
  void use(const QListWidgetItem* item);
  void save();
  void remove();
  [[nodiscard]] bool confirms(const QString& question);

  Document& document_;
  Banners& banners_;
  QListWidget* list_;
  Background background_;
};

}  // namespace warplight
