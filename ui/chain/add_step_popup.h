#pragma once

#include <QFrame>

#include "core/chain/operation.h"

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace warplight {

/// Every operation by its group and with its help, under a box that searches them.
class AddStepPopup : public QFrame {
  Q_OBJECT

 public:
  explicit AddStepPopup(QWidget* parent);

  /// Ways to draw on the picture, which the search finds by their text and their status tips.
  void offer_tools(const QList<QAction*>& tools);
  void show_under(const QWidget& anchor);

 signals:
  void chosen(const warplight::Operation& operation);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void search(const QString& typed);
  void choose();

  QLineEdit* search_;
  QTreeWidget* list_;
  QLabel* meaning_;
  QList<QAction*> tools_;
};

}  // namespace warplight
