#pragma once

#include <QTabWidget>

#include "ui/banner.h"
#include "ui/chain/chain_panel.h"

class QMenu;

namespace warplight {

/// The four ways to the chain: its steps, its text, the presets and the history.
class ChainTabs : public QTabWidget {
 public:
  ChainTabs(Document& document, Banners& banners);

  [[nodiscard]] ChainPanel& steps() const { return *steps_; }
  [[nodiscard]] QSize sizeHint() const override { return {345, 400}; }
  /// Gives each tab a key, and Add step too.
  void add_items(QMenu* edit, QMenu* view);

 private:
  void go_to(int tab);

  ChainPanel* steps_;
};

}  // namespace warplight
