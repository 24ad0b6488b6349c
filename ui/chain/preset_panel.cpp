#include "ui/chain/preset_panel.h"

#include <QAction>
#include <QInputDialog>
#include <QListWidget>
#include <QMessageBox>
#include <QMouseEvent>
#include <QPushButton>
#include <QVBoxLayout>

#include "engine/editing/look.h"
#include "engine/editing/preset_layer.h"
#include "engine/editing/pyramid.h"
#include "engine/files/chain_file.h"
#include "engine/files/presets.h"
#include "engine/files/step_files.h"
#include "engine/raw/developing.h"
#include "engine/run/chain_runner.h"
#include "ui/chain/number_editor.h"
#include "ui/files/places.h"
#include "ui/qt_text.h"
#include "ui/theme.h"
#include "ui/thumbnail.h"

namespace warplight {
namespace {

constexpr QSize picture_size{132, 88};
constexpr int sample_side = 320;

/// Empty for one that is built in.
QString path_of(const QListWidgetItem* item) {
  return item == nullptr ? QString() : item->data(Qt::UserRole).toString();
}

/// As the chain's comments have it. Empty for the item that stands for none.
std::string name_of(const QListWidgetItem& item) {
  return item.data(Qt::UserRole + 1).toString().toStdString();
}

Chain preset_chain(const std::string& name, const QString& path) {
  if (name.empty()) return {};
  return path.isEmpty() ? preset_named(name) : load_chain(path.toStdString());
}

const Parameter& strength_parameter() {
  static const Parameter strength{.name = "Strength",
                                  .help = "",
                                  .kind = ParameterKind::integer,
                                  .initial = "100",
                                  .range = {1, 100},
                                  .unit = "%"};
  return strength;
}

}  // namespace

PresetPanel::PresetPanel(Document& document, Banners& banners)
    : document_(document),
      banners_(banners),
      list_(new QListWidget),
      strength_(new NumberEditor(strength_parameter(), NumberEditor::Lines::one)) {
  list_->setMouseTracking(true);
  list_->setFrameShape(QFrame::NoFrame);
  list_->viewport()->installEventFilter(this);
  list_->setAccessibleName("Presets");
  list_->setViewMode(QListView::IconMode);
  list_->setMovement(QListView::Static);
  list_->setResizeMode(QListView::Adjust);
  list_->setIconSize(picture_size);
  list_->setGridSize(picture_size + QSize(10, 2 * fontMetrics().height()));
  auto* save = new QPushButton("Save as a preset…");
  save->setToolTip("This look, without its crop, healing, brushes and polygons");
  // A right-click picks a preset without using it.
  QAction* remove = list_->addAction("Delete this preset…");
  remove->setEnabled(false);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  make_column(this, {strength_, list_, save})->setContentsMargins(8, 8, 8, 8);
  setFocusProxy(list_);

  connect(list_, &QListWidget::itemClicked, this, &PresetPanel::use);
  connect(list_, &QListWidget::itemActivated, this, &PresetPanel::use);
  connect(list_, &QListWidget::currentItemChanged, remove,
          [remove](const QListWidgetItem* item) { remove->setEnabled(!path_of(item).isEmpty()); });
  connect(strength_, &NumberEditor::edited, this, [this](const Value& value) {
    const auto percent = static_cast<int>(std::get<double>(value));
    document_.change([&] { return with_preset_strength(document_.chain(), percent); },
                     QString("Preset at %1%").arg(percent), "strength");
  });
  connect(&document, &Document::edited, this, &PresetPanel::show_applied);
  connect(save, &QPushButton::clicked, this, &PresetPanel::save);
  connect(remove, &QAction::triggered, this, &PresetPanel::remove);
  connect(&document, &Document::image_replaced, this, &PresetPanel::refresh);
}

void PresetPanel::refresh() {
  background_.stop();
  preview(nullptr);
  if (!isVisible()) return;
  list_->clear();
  const QIcon blank(blank_thumbnail(picture_size));
  list_->addItem(new QListWidgetItem(blank, "No preset"));
  for (const Preset& preset : presets()) {
    auto* item = new QListWidgetItem(blank, capitalised(preset.name).replace('-', ' '), list_);
    item->setData(Qt::UserRole + 1, to_qt(preset.name));
    // A built-in preset's second line is a comment on what it is for.
    item->setToolTip(plain_tip(to_qt(split(preset.text, '\n').at(1)).mid(2)));
  }
  for (const QFileInfo& file : own_folder("presets").entryInfoList({"*.chain"}, QDir::Files)) {
    auto* item = new QListWidgetItem(blank, file.completeBaseName(), list_);
    item->setData(Qt::UserRole, file.filePath());
    item->setData(Qt::UserRole + 1, item->text().simplified());
    item->setToolTip(plain_tip(file.filePath() + "\nA right-click can delete it"));
  }
  show_applied();
  if (!document_.image().empty()) draw_thumbnails();
}

void PresetPanel::draw_thumbnails() {
  const auto small = std::make_shared<Image>();
  background_.queue([small, source = document_.image(),
                     own = without_preset(document_.chain())](const Background::Task& task) {
    *small = edited_copy(reduced_towards(source, sample_side, task.stop),
                         picture_shape(source).size, own, task.stop);
    small->metadata = source.metadata;
  });
  for (int row = 0; row < list_->count(); ++row) {
    QListWidgetItem* item = list_->item(row);
    background_.queue(
        [small, item, name = name_of(*item), path = path_of(item)](const Background::Task& task) {
          if (small->empty()) return;
          const Image result =
              ChainRunner(BackendKind::cpu)
                  .run(*small, StepFiles().load(preset_chain(name, path)), task.stop);
          task.report([item, picture = thumbnail_of(result, picture_size)] {
            item->setIcon(untinted(QPixmap::fromImage(picture)));
          });
        },
        // A crop, for one, does not fit the small copy.
        [item](const QString& /*cause*/) {
          item->setIcon(blank_thumbnail(picture_size, "No preview"));
        });
  }
}

void PresetPanel::show_applied() {
  preview(nullptr);
  const std::optional<AppliedPreset> applied = preset_in(document_.chain());
  strength_->show_value(applied ? applied->percent * 1. : 100.);
  strength_->setEnabled(applied.has_value());
  for (int row = 0; row < list_->count(); ++row) {
    if (name_of(*list_->item(row)) == (applied ? applied->name : "")) list_->setCurrentRow(row);
  }
}

Chain PresetPanel::chain_with(const QListWidgetItem& item) const {
  return with_preset(document_.chain(), name_of(item), preset_chain(name_of(item), path_of(&item)));
}

bool PresetPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Leave) preview(nullptr);
  if (const auto* mouse =
          event->type() == QEvent::MouseMove ? dynamic_cast<QMouseEvent*>(event) : nullptr) {
    const QListWidgetItem* item = list_->itemAt(mouse->position().toPoint());
    preview(item != list_->currentItem() ? item : nullptr);
  }
  return false;
}

void PresetPanel::preview(const QListWidgetItem* item) try {
  if (std::exchange(previewed_, item) == item) return;
  // A tool's preview is left alone.
  if (document_.has_preview() && document_.shown_chain() != preview_) return;
  if (item != nullptr) preview_ = chain_with(*item);
  document_.set_preview(item != nullptr ? std::optional(preview_) : std::nullopt);
} catch (const Error&) {
  document_.set_preview({});  // A click on it says why it cannot be read.
}

void PresetPanel::use(const QListWidgetItem* item) try {
  preview(nullptr);
  document_.set_chain(chain_with(*item),
                      name_of(*item).empty() ? item->text() : "Preset " + item->text());
} catch (const Error& error) {
  banners_.error.say(error.what());
}

bool PresetPanel::confirms(const QString& question) {
  QMessageBox box(QMessageBox::Question, "Presets", question, QMessageBox::Yes | QMessageBox::No,
                  this);
  box.setTextFormat(Qt::PlainText);
  return box.exec() == QMessageBox::Yes;
}

void PresetPanel::save() try {
  const QString name = QInputDialog::getText(this, "Save as a preset", "Name").trimmed();
  if (name.isEmpty()) return;
  if (name.contains('/') || name.startsWith('.')) {
    throw Error("its name is a file's, so it cannot hold a slash or start with a dot");
  }
  const QString path = own_folder("presets").filePath(name + ".chain");
  if (QFile::exists(path) && !confirms("Replace the preset " + name + "?")) return;
  save_chain(without_lens(look_of(document_.chain())), path.toStdString());
  refresh();
} catch (const Error& error) {
  banners_.error.say("The preset was not saved: " + QString(error.what()));
}

void PresetPanel::remove() {
  QFile file(path_of(list_->currentItem()));
  if (!confirms("Delete the preset " + list_->currentItem()->text() + "?")) return;
  if (!file.remove()) banners_.error.say("The preset was not deleted: " + file.errorString());
  refresh();
}

}  // namespace warplight
