#pragma once

#include "ui/background.h"
#include "ui/banner.h"
#include "ui/document.h"

class QListWidget;
class QListWidgetItem;

namespace warplight {

class NumberEditor;

/// The built-in presets and the user's own, each shown on the open image. One at a time lies on top
/// of its other edits.
class PresetPanel : public QWidget {
 public:
  PresetPanel(Document& document, Banners& banners);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }
  void hideEvent(QHideEvent* /*event*/) override { preview(nullptr); }
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();
  void draw_thumbnails();
  /// The document's chain with that preset, or with none for the first item.
  [[nodiscard]] Chain chain_with(const QListWidgetItem& item) const;
  /// Null ends it.
  void preview(const QListWidgetItem* item);
  void use(const QListWidgetItem* item);
  void show_applied();
  void save();
  void remove();
  [[nodiscard]] bool confirms(const QString& question);

  Document& document_;
  Banners& banners_;
  QListWidget* list_;
  NumberEditor* strength_;
  const QListWidgetItem* previewed_ = nullptr;
  Chain preview_;
  Background background_;
};

}  // namespace warplight
