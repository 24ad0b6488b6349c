#include "ui/chain/add_step_popup.h"

#include <QApplication>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScreen>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "ui/keys.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

/// Null for a group.
const Operation* operation_of(const QTreeWidgetItem* item) {
  if (item == nullptr || item->parent() == nullptr) return nullptr;
  return &operations().at(item->data(0, Qt::UserRole).toInt());
}

/// 0 is no match, and a match in the name counts for most.
int match(const Operation& operation, const QString& typed) {
  const QString name = to_qt(operation.name).replace('-', ' ');
  if (name == typed) return 4;
  if (name.contains(typed)) return name.startsWith(typed) ? 3 : 2;
  QString words = to_qt(concat(operation.help, " ", title_of(operation.group), " "));
  for (const Parameter& parameter : operation.parameters) words += to_qt(parameter.name) + ' ';
  words += name;
  return std::ranges::all_of(
             typed.split(' '),
             [&](const QString& word) { return words.contains(word, Qt::CaseInsensitive); })
             ? 1
             : 0;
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
    auto* group = new QTreeWidgetItem(list_, {to_qt(title)});
    group->setFlags(Qt::NoItemFlags | Qt::ItemIsEnabled);
    group->setForeground(0, palette().highlight());
    for (int i = 0; i < std::ssize(operations()); ++i) {
      const Operation& operation = operations()[i];
      if (title_of(operation.group) != title) continue;
      auto* item = new QTreeWidgetItem(group, {capitalised(operation.name), to_qt(operation.help)});
      item->setData(0, Qt::UserRole, i);
      item->setForeground(1, QColor(185, 185, 185));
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
    if (const Operation* operation = operation_of(item))
      meaning_->setText(to_qt(operation->meaning));
  });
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
      const int found = match(*operation_of(group->child(j)), wanted);
      group->child(j)->setHidden(found == 0);
      if (found > 0) group->setHidden(false);
      if (found > best_match) best = group->child(j);
      best_match = std::max(best_match, found);
    }
  }
  list_->setCurrentItem(best);
  if (best == nullptr) meaning_->setText("No operation matches. Try a shorter word.");
}

void AddStepPopup::choose() {
  const Operation* operation = operation_of(list_->currentItem());
  if (operation == nullptr) return;
  hide();
  emit chosen(*operation);
}

bool AddStepPopup::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto* key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
  if (key == nullptr) return false;
  if (is_enter(*key)) choose();
  const int down = arrow_of(*key).y();
  for (QTreeWidgetItem* item = list_->currentItem(); item != nullptr && down != 0;) {
    item = down > 0 ? list_->itemBelow(item) : list_->itemAbove(item);
    if (operation_of(item) == nullptr) continue;
    list_->setCurrentItem(item);
    break;
  }
  return is_enter(*key) || down != 0;
}

}  // namespace warplight
