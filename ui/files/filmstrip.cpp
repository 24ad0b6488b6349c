#include "ui/files/filmstrip.h"

#include <QFileInfo>
#include <QScrollBar>

#include "engine/files/image_file.h"
#include "ui/qt_text.h"
#include "ui/thumbnail.h"

namespace warplight {
namespace {

constexpr QSize picture_size{72, 48};
constexpr std::int64_t most_pixels = 200'000'000;

/// The selection shows as a frame round it, and does not tint it.
QIcon untinted(const QPixmap& picture) {
  QIcon icon(picture);
  icon.addPixmap(picture, QIcon::Selected);
  return icon;
}

}  // namespace

QVariant Filmstrip::Thumbnails::data(const QModelIndex& index, int role) const {
  const QString path = QStringListModel::data(index, Qt::EditRole).toString();
  if (role == Qt::EditRole) return path;
  if (role == Qt::ToolTipRole) return plain_tip(QFileInfo(path).fileName());
  if (role == Qt::AccessibleTextRole) return QFileInfo(path).fileName();
  if (role == Qt::SizeHintRole) return picture_size + QSize(8, 8);
  if (role != Qt::DecorationRole) return {};
  if (const QPixmap* picture = pictures_.object(path)) return untinted(*picture);
  // Being painted is the only sign that a view gives of what it needs.
  const_cast<Thumbnails*>(this)->request(path);
  return QIcon(blank_thumbnail(picture_size));
}

void Filmstrip::Thumbnails::request(const QString& path) {
  if (requested_.contains(path)) return;
  requested_.insert(path);
  const auto keep = [this, path](const QPixmap& picture) {
    requested_.remove(path);
    pictures_.insert(path, new QPixmap(picture));
    const QModelIndex place = index(static_cast<int>(stringList().indexOf(path)));
    if (place.isValid()) emit dataChanged(place, place, {Qt::DecorationRole});
  };
  background_.queue(
      [=](const Background::Task& task) {
        ImageReader reader(path.toStdString(), ImageReader::Reading::roughly);
        if (reader.shape().size.area() > most_pixels) throw Error("it is too large to glance at");
        task.report(
            [keep, picture = thumbnail_of(reader.decode_into(Image(reader.shape())),
                                          picture_size)] { keep(QPixmap::fromImage(picture)); });
      },
      [=](const QString& /*cause*/) { keep(blank_thumbnail(picture_size, "?")); });
}

void Filmstrip::Thumbnails::drop_requests() {
  background_.stop();
  requested_.clear();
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
  setFixedHeight(picture_size.height() + 8 + horizontalScrollBar()->sizeHint().height());
  hide();

  const auto open = [this](const QModelIndex& index) {
    const QString path = index.data(Qt::EditRole).toString();
    if (path != document_.source()) opener_.open(path);
  };
  connect(this, &QListView::clicked, this, open);
  connect(this, &QListView::activated, this, open);
  connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, [this] {
    thumbnails_.drop_requests();
    viewport()->update();
  });
  connect(&opener, &Opener::neighbours_changed, this, &Filmstrip::refresh);
  connect(&opener, &Opener::settled, this, &Filmstrip::refresh);
}

void Filmstrip::set_wanted(bool wanted) {
  wanted_ = wanted;
  refresh();
}

void Filmstrip::refresh() {
  const QStringList& paths = opener_.neighbours();
  if (paths != thumbnails_.stringList()) {
    thumbnails_.drop_requests();
    thumbnails_.setStringList(paths);
  }
  setVisible(wanted_ && paths.size() > 1);
  setCurrentIndex(thumbnails_.index(static_cast<int>(paths.indexOf(document_.source()))));
}

}  // namespace warplight
