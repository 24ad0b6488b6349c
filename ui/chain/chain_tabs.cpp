#include "ui/chain/chain_tabs.h"

#include <QTabBar>
#include <QUndoView>

#include "ui/chain/chain_text_panel.h"
#include "ui/chain/preset_panel.h"
#include "ui/menus.h"

namespace warplight {

ChainTabs::ChainTabs(Document& document, Banners& banners)
    : sliders_(new AdjustPanel(document)), steps_(new ChainPanel(document)) {
  auto* history = new QUndoView(&document.history());
  history->setAccessibleName("History");
  history->setEmptyLabel("Before these edits");
  history->setFrameShape(QFrame::NoFrame);
  tabBar()->setAccessibleName("Ways to the chain");
  tabBar()->setDrawBase(false);
  tabBar()->setUsesScrollButtons(false);
  auto* text = new ChainTextPanel(document);
  auto* presets = new PresetPanel(document, banners);
  addTab(sliders_, "Adjust");
  addTab(presets, "Presets");
  addTab(steps_, "Steps");
  addTab(text, "Text");
  addTab(history, "History");
  by_key_ = {steps_, text, presets, history, sliders_};
  // A new mask is there to be adjusted.
  connect(&document, &Document::selection_changed, this, [this, &document] {
    if (document.tints_mask()) setCurrentWidget(sliders_);
  });
}

void ChainTabs::go_to(QWidget* tab) {
  emit wanted();
  setCurrentWidget(tab);
  tab->setFocus();
}

QAction* ChainTabs::add_items(QMenu* edit, QMenu* view) {
  for (std::size_t i = 0; i < by_key_.size(); ++i) {
    QWidget* tab = by_key_[i];
    add_item(view, tabText(indexOf(tab)), {{"Alt+" + QString::number(i + 1)}},
             [this, tab] { go_to(tab); });
  }
  return add_item(edit, "Search for a tool, or &add a step…", {{"A"}, {"Ctrl+K"}}, [this] {
    go_to(steps_);
    steps_->offer_steps();
  });
}

}  // namespace warplight
