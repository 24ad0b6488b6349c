#include "ui/inspect/view_controls.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QToolBar>

#include "ui/menus.h"
#include "ui/qt_text.h"

namespace warplight {
namespace {

using Choices = Viewing::Choices;

constexpr double zoom_step = 2;

QString pair_title(const ComparedSides& sides_compared) {
  if (!sides_compared.file.isEmpty()) return "Result/File";
  if (sides_compared.backends == usual_pair(true)) return "CPU/GPU";
  return to_qt(
      concat(name_of(sides_compared.backends[0]), "/", name_of(sides_compared.backends[1])));
}

QList<QAction*> add_modes(QMenu* menu, QToolBar* bar, Viewing& viewing, Comparer& comparer) {
  auto* group = new QActionGroup(menu);
  QList<QAction*> comparing;
  for (const auto& [text, key] : {std::pair("Result", "R"), std::pair("Before/After", "B"),
                                  std::pair("CPU/GPU", "C"), std::pair("Difference", "D")}) {
    const auto mode = static_cast<ViewMode>(group->actions().size());
    QAction* item = add_switch(menu, text, {{key}}, mode == ViewMode::result, [&, mode] {
      const bool ends = mode == ViewMode::before_after && viewing.choices().mode == mode;
      viewing.choose(&Choices::mode, ends ? ViewMode::result : mode);
    });
    QAction* button = add_to_bar(bar, text, group->addAction(item));
    if (mode != ViewMode::before_after) comparing.append(button);
  }
  const auto name_pair = [&, pair = group->actions().at(static_cast<int>(ViewMode::pair))] {
    pair->setText(pair_title(comparer.sides_compared()));
    pair->setIconText(pair->text());
  };
  name_pair();
  QObject::connect(&comparer, &Comparer::changed, menu, name_pair);
  QObject::connect(&viewing, &Viewing::chosen, menu, [&, group] {
    group->actions().at(static_cast<int>(viewing.choices().mode))->setChecked(true);
  });
  return comparing;
}

template <class Choose>
QComboBox* make_choice(const QString& name, const QStringList& items, Choose choose) {
  auto* box = new QComboBox;
  box->setObjectName(name);
  box->setAccessibleName(name);
  box->setToolTip(name);
  box->addItems(items);
  // Its letters would take the views' keys.
  box->setFocusPolicy(Qt::TabFocus);
  QObject::connect(box, &QComboBox::activated, box, choose);
  return box;
}

void add_options(QToolBar* bar, Viewing& viewing) {
  QComboBox* split = make_choice("Split", {"Wipe", "Side by side", "Flicker (F)"}, [&](int index) {
    viewing.choose(&Choices::split, static_cast<Split>(index));
  });
  QStringList gains = {"Gain: fit"};
  for (int gain = 1; gain <= 1 << 16; gain *= 4) gains.append("Gain ×" + QString::number(gain));
  QComboBox* gain = make_choice("Gain", gains, [&](int index) {
    viewing.choose(&Choices::gain,
                   index == 0 ? std::nullopt : std::optional(std::ldexp(1.F, 2 * (index - 1))));
  });
  QComboBox* channel =
      make_choice("Channel", {"All channels", "Red", "Green", "Blue", "Alpha"},
                  [&](int index) { viewing.choose(&Choices::channel, index - 1); });
  auto* is_signed = new QCheckBox("Signed");
  is_signed->setObjectName("Signed");
  QObject::connect(is_signed, &QCheckBox::clicked, bar,
                   [&](bool on) { viewing.choose(&Choices::is_signed, on); });

  const std::array items = {bar->addWidget(split), bar->addWidget(gain), bar->addWidget(channel),
                            bar->addWidget(is_signed)};
  const auto refresh = [&viewing, items, split] {
    const ViewMode mode = viewing.choices().mode;
    for (QAction* item : items) item->setVisible(mode == ViewMode::difference);
    items.front()->setVisible(mode == ViewMode::before_after || mode == ViewMode::pair);
    split->setCurrentIndex(static_cast<int>(viewing.choices().split));
  };
  refresh();
  QObject::connect(&viewing, &Viewing::chosen, bar, refresh);
}

}  // namespace

QList<QAction*> add_view_controls(QMenu* menu, QToolBar* bar, Viewing& viewing, Comparer& comparer,
                                  Canvas& canvas) {
  QList<QAction*> comparing = add_modes(menu, bar, viewing, comparer);
  add_options(bar, viewing);
  menu->addSeparator();
  add_item(menu, "Flicker between the two", {{"F"}}, [&] { viewing.flicker(); });
  add_item(menu, "Go to the worst pixel", {{"W"}}, [&] { viewing.go_to_worst(); });
  QAction* marks = add_switch(menu, "Mark clipped and non-finite pixels", {{"M"}}, false,
                              [&](bool on) { viewing.choose(&Choices::marks, on); });
  QObject::connect(&viewing, &Viewing::chosen, marks,
                   [&, marks] { marks->setChecked(viewing.choices().marks); });
  menu->addSeparator();
  add_item(menu, "&Fit", {{"Ctrl+0"}}, [&] { canvas.fit(); });
  add_item(menu, "&100%", {{"Ctrl+1"}}, [&] { canvas.zoom_to(1); });
  add_item(menu, "Zoom &in", {{"Ctrl++"}, {"Ctrl+="}}, [&] { canvas.zoom_by(zoom_step); });
  add_item(menu, "Zoom &out", {{"Ctrl+-"}}, [&] { canvas.zoom_by(1 / zoom_step); });
  return comparing;
}

}  // namespace warplight
