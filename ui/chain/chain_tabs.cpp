#include "ui/chain/chain_tabs.h"

#include <QTabBar>
#include <QUndoView>

#include "ui/chain/chain_text_panel.h"
#include "ui/chain/preset_panel.h"
#include "ui/menus.h"

namespace warplight {

ChainTabs::ChainTabs(Document& document, Banners& banners) : steps_(new ChainPanel(document)) {
  auto* history = new QUndoView(&document.history());
  history->setAccessibleName("History");
  history->setEmptyLabel("As opened");
  history->setFrameShape(QFrame::NoFrame);
  tabBar()->setAccessibleName("Ways to the chain");
  tabBar()->setDrawBase(false);
  addTab(steps_, "Steps");
  addTab(new ChainTextPanel(document), "Text");
  addTab(new PresetPanel(document, banners), "Presets");
  addTab(history, "History");
}

void ChainTabs::go_to(int tab) {
  parentWidget()->show();
  parentWidget()->raise();
  setCurrentIndex(tab);
  currentWidget()->setFocus();
}

void ChainTabs::add_items(QMenu* edit, QMenu* view) {
  add_item(edit, "&Add a step…", {{"A"}, {"Ctrl+K"}}, [this] {
    go_to(0);
    steps_->offer_steps();
  });
  for (int tab = 0; tab < count(); ++tab) {
    add_item(view, tabText(tab), {{"Alt+" + QString::number(tab + 1)}},
             [this, tab] { go_to(tab); });
  }
}

}  // namespace warplight
