#include "ui/files/filmstrip.h"

#include <QFileInfo>
#include <QScrollBar>

#include "ui/qt_text.h"
#include "ui/thumbnail.h"

namespace warplight {
namespace {

constexpr QSize picture_size{108, 72};
constexpr QSize cell_size{116, 94};

}  // namespace

QVariant Filmstrip::Thumbnails::data(const QModelIndex& index, int role) const {
  const QString path = QStringListModel::data(index, Qt::EditRole).toString();
  if (role == Qt::EditRole) return path;
  if (role == Qt::ToolTipRole) return plain_tip(QFileInfo(path).fileName());
  if (role == Qt::DisplayRole) return QFileInfo(path).fileName();
  if (role == Qt::SizeHintRole) return cell_size;
  if (role != Qt::DecorationRole) return {};
  if (const QPixmap* picture = pictures_.object(path)) return untinted(*picture);
  // Being painted is the only sign that a view gives of what it needs.
  if (!requested_.contains(path)) const_cast<Thumbnails*>(this)->request(path);
  return QIcon(blank_thumbnail(picture_size));
}

void Filmstrip::Thumbnails::request(const QString& path) {
  requested_.insert(path);
  const auto keep = [this, path](const QPixmap& picture) {
    requested_.remove(path);
    pictures_.insert(path, new QPixmap(picture));
    const QModelIndex place = index(static_cast<int>(stringList().indexOf(path)));
    if (place.isValid()) emit dataChanged(place, place, {Qt::DecorationRole});
  };
  background_.queue(
      [=](const Background::Task& task) {
        task.report(
            [keep, picture = thumbnail_of_file(path.toStdString(), picture_size, task.stop)] {
              keep(QPixmap::fromImage(picture));
            });
      },
      [=](const QString& /*cause*/) { keep(blank_thumbnail(picture_size, "?")); });
}

void Filmstrip::Thumbnails::drop_requests() {
  background_.stop();
  for (const QString& path : std::exchange(requested_, {})) pictures_.remove(path);
}

Filmstrip::Filmstrip(Opener& opener, const Document& document)
    : opener_(opener), document_(document) {
  setAccessibleName("Images in this folder");
  setProperty("role", "filmstrip");
  setModel(&thumbnails_);
  setViewMode(IconMode);
  setMovement(Static);
  setWrapping(false);
  setUniformItemSizes(true);
  setIconSize(picture_size);
  setEditTriggers(NoEditTriggers);
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::TabFocus);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSelectionMode(ExtendedSelection);
  setTextElideMode(Qt::ElideMiddle);
  setToolTip("Ctrl or Shift and a click select several");
  setFixedHeight(cell_size.height() + horizontalScrollBar()->sizeHint().height());

  const auto open = [this](const QModelIndex& index) {
    const QString path = index.data(Qt::EditRole).toString();
    if (path != document_.source()) opener_.open(path);
  };
  connect(this, &QListView::clicked, this, [this, open](const QModelIndex& index) {
    if (selectedIndexes() == QModelIndexList{index}) open(index);
  });
  connect(&document, &Document::saved, this, [this] {
    if (opener_.neighbours().contains(document_.source())) redraw(document_.source());
  });
  connect(this, &QListView::activated, this, open);
  connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, [this] {
    thumbnails_.drop_requests();
    viewport()->update();
  });
  connect(&opener, &Opener::neighbours_changed, this, &Filmstrip::refresh);
  connect(&opener, &Opener::settled, this, &Filmstrip::refresh);
}

QStringList Filmstrip::selected() const {
  QModelIndexList indexes = selectedIndexes();
  std::sort(indexes.begin(), indexes.end());
  QStringList paths;
  for (const QModelIndex& index : indexes) paths.append(index.data(Qt::EditRole).toString());
  return paths.isEmpty() ? QStringList(document_.source()) : paths;
}

void Filmstrip::refresh() {
  const QStringList& paths = opener_.neighbours();
  if (paths != thumbnails_.stringList()) {
    thumbnails_.drop_requests();
    thumbnails_.setStringList(paths);
  }
  const QModelIndex open = thumbnails_.index(static_cast<int>(paths.indexOf(document_.source())));
  // Several that were selected while it was on its way stay so.
  if (!selectionModel()->isSelected(open))
    selectionModel()->setCurrentIndex(open, QItemSelectionModel::ClearAndSelect);
}

}  // namespace warplight
