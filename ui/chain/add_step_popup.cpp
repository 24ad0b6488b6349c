#include "ui/chain/add_step_popup.h"

#include <QAction>
#include <QApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScreen>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "engine/editing/vocabulary.h"
#include "ui/keys.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// What an entry holds besides its title and its help. Its index is among the operations, or else
/// among the tools.
enum Role {
  index_role = Qt::UserRole,
  is_tool_role,
  name_role,
  synonyms_role,
  words_role,
  meaning_role
};

bool is_entry(const QTreeWidgetItem* item) { return item != nullptr && item->parent() != nullptr; }

/// 0 is no match, and a match in the name counts for most.
int match(const QTreeWidgetItem& entry, const QString& typed) {
  const auto text = [&](int role) {
    return entry.data(0, role).toString().toLower().replace('-', ' ');
  };
  const auto has_all = [&](const QString& words) {
    return std::ranges::all_of(typed.split(' '),
                               [&](const QString& word) { return words.contains(word); });
  };
  const QString name = text(name_role);
  if (name == typed) return 6;
  if (name.contains(typed)) return name.startsWith(typed) ? 5 : 4;
  if (has_all(text(Qt::DisplayRole))) return 3;
  if (has_all(text(synonyms_role))) return 2;
  return has_all(text(words_role) + ' ' + text(synonyms_role)) ? 1 : 0;
}

QTreeWidgetItem* make_group(const QString& title, const QPalette& palette) {
  auto* group = new QTreeWidgetItem({title});
  group->setFlags(Qt::ItemIsEnabled);
  group->setForeground(0, palette.highlight());
  return group;
}

QTreeWidgetItem* add_entry(QTreeWidgetItem* group, const QString& title, const QString& help,
                           int index) {
  auto* entry = new QTreeWidgetItem(group, {title, help});
  entry->setData(0, index_role, index);
  entry->setForeground(1, QColor(185, 185, 185));
  return entry;
}

void add_operation(QTreeWidgetItem* group, int index) {
  const Operation& operation = operations().at(index);
  QTreeWidgetItem* entry =
      add_entry(group, to_qt(title_of(operation)), to_qt(operation.help), index);
  QString words =
      to_qt(concat(operation.name, " ", operation.help, " ", title_of(operation.group)));
  for (const Parameter& parameter : operation.parameters) words += ' ' + to_qt(parameter.name);
  entry->setData(0, name_role, to_qt(operation.name));
  entry->setData(0, synonyms_role, to_qt(synonyms_of(operation)));
  entry->setData(0, words_role, words);
  entry->setData(0, meaning_role, to_qt(operation.meaning));
}

}  // namespace

AddStepPopup::AddStepPopup(QWidget* parent)
    : QFrame(parent, Qt::Popup),
      search_(new QLineEdit),
      list_(new QTreeWidget),
      meaning_(make_paragraph("muted")) {
  setFrameShape(StyledPanel);
  search_->setPlaceholderText("Search by name or purpose");
  search_->setAccessibleName("Search the operations");
  search_->installEventFilter(this);
  list_->setAccessibleName("Operations");
  list_->setColumnCount(2);
  list_->setHeaderHidden(true);
  list_->setRootIsDecorated(false);
  list_->setItemsExpandable(false);
  list_->setIndentation(10);
  list_->setFocusPolicy(Qt::NoFocus);
  list_->setMouseTracking(true);
  list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  for (const std::string_view title : group_titles) {
    QTreeWidgetItem* group = make_group(to_qt(title), palette());
    list_->addTopLevelItem(group);
    for (int i = 0; i < std::ssize(operations()); ++i) {
      if (title_of(operations()[i].group) == title) add_operation(group, i);
    }
  }
  list_->expandAll();
  meaning_->setAlignment(Qt::AlignTop);
  meaning_->setMinimumHeight(4 * fontMetrics().lineSpacing());
  make_column(this, {search_, list_, meaning_})->setContentsMargins(8, 8, 8, 8);

  connect(search_, &QLineEdit::textChanged, this, &AddStepPopup::search);
  connect(list_, &QTreeWidget::itemClicked, this, &AddStepPopup::choose);
  connect(list_, &QTreeWidget::itemEntered, this,
          [this](QTreeWidgetItem* item) { list_->setCurrentItem(item); });
  connect(list_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
    if (is_entry(item)) meaning_->setText(item->data(0, meaning_role).toString());
  });
}

void AddStepPopup::offer_tools(const QList<QAction*>& tools) {
  tools_ = tools;
  QTreeWidgetItem* group = make_group("On the picture", palette());
  list_->insertTopLevelItem(0, group);
  for (int i = 0; i < tools.size(); ++i) {
    const QString name = tools[i]->text().remove('&');
    QTreeWidgetItem* entry = add_entry(group, name, tools[i]->statusTip(), i);
    entry->setData(0, is_tool_role, true);
    entry->setData(0, synonyms_role, tools[i]->statusTip());
    entry->setData(0, meaning_role, "Its key is " + tools[i]->shortcut().toString() + '.');
  }
  group->setExpanded(true);
}

void AddStepPopup::show_under(const QWidget& anchor) {
  search_->clear();
  search({});
  const QRect room = anchor.screen()->availableGeometry();
  QRect place(anchor.mapToGlobal(anchor.rect().bottomLeft()),
              QSize(list_->header()->sectionSize(0) +
                        std::as_const<QAbstractItemView>(*list_).sizeHintForColumn(1) + 60,
                    560)
                  .boundedTo(room.size()));
  place.moveBottomRight(
      {std::min(place.right(), room.right()), std::min(place.bottom(), room.bottom())});
  setGeometry(place);
  show();
  search_->setFocus();
}

void AddStepPopup::search(const QString& typed) {
  const QString wanted = typed.toLower().replace('-', ' ').simplified();
  QTreeWidgetItem* best = nullptr;
  int best_match = 0;
  for (int i = 0; i < list_->topLevelItemCount(); ++i) {
    QTreeWidgetItem* group = list_->topLevelItem(i);
    group->setHidden(true);
    for (int j = 0; j < group->childCount(); ++j) {
      const int found = match(*group->child(j), wanted);
      group->child(j)->setHidden(found == 0);
      if (found > 0) group->setHidden(false);
      if (found > best_match) best = group->child(j);
      best_match = std::max(best_match, found);
    }
  }
  list_->setCurrentItem(best);
  if (best == nullptr) meaning_->setText("Nothing matches. Try a shorter word.");
}

void AddStepPopup::choose() {
  const QTreeWidgetItem* entry = list_->currentItem();
  if (!is_entry(entry)) return;
  hide();
  const int index = entry->data(0, index_role).toInt();
  if (!entry->data(0, is_tool_role).toBool()) {
    emit chosen(operations().at(index));
  } else if (!tools_.at(index)->isChecked()) {
    tools_.at(index)->trigger();
  }
}

bool AddStepPopup::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto* key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
  if (key == nullptr) return false;
  if (is_enter(*key)) choose();
  const int down = arrow_of(*key).y();
  for (QTreeWidgetItem* item = list_->currentItem(); item != nullptr && down != 0;) {
    item = down > 0 ? list_->itemBelow(item) : list_->itemAbove(item);
    if (!is_entry(item)) continue;
    list_->setCurrentItem(item);
    break;
  }
  return is_enter(*key) || down != 0;
}

}  // namespace warplight
