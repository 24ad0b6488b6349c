#pragma once

#include <QTabWidget>

#include "ui/banner.h"
#include "ui/chain/adjust_panel.h"
#include "ui/chain/chain_panel.h"

class QMenu;

namespace warplight {

/// The ways to the chain: sliders, presets, its steps, its text and the history.
class ChainTabs : public QTabWidget {
  Q_OBJECT

 public:
  ChainTabs(Document& document, Banners& banners);

  [[nodiscard]] AdjustPanel& sliders() const { return *sliders_; }
  [[nodiscard]] ChainPanel& steps() const { return *steps_; }

  /// Gives each tab a key, and the search too, which it returns.
  QAction* add_items(QMenu* edit, QMenu* view);

 signals:
  /// A key has asked for a tab, which may be out of sight.
  void wanted();

 private:
  void go_to(QWidget* tab);

  AdjustPanel* sliders_;
  ChainPanel* steps_;
  std::vector<QWidget*> by_key_;
};

}  // namespace warplight
