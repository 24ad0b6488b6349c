#include "ui/files/shoot_panel.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "engine/editing/look.h"
#include "engine/files/chain_file.h"
#include "ui/files/earlier_chains.h"
#include "ui/files/places.h"
#include "ui/menus.h"
#include "ui/qt_text.h"

namespace warplight {

ShootPanel::ShootPanel(Opener& opener, Document& document, ChainKeeper& keeper, Banners& banners)
    : opener_(opener),
      document_(document),
      keeper_(keeper),
      banners_(banners),
      filmstrip_(new Filmstrip(opener, document)),
      paste_(new QPushButton),
      export_(new QPushButton),
      is_wanted_(settings().value("thumbnails", true).toBool()) {
  auto* copy = new QPushButton("Copy this look");
  copy->setToolTip("The open picture's edits, without its crop, healing, brushes and polygons");
  paste_->setToolTip("First copy a look. Ctrl or Shift and a click select several pictures");
  export_->setToolTip("Each with its own edits");
  auto* buttons = new QVBoxLayout;
  buttons->setContentsMargins(6, 4, 6, 4);
  buttons->setSpacing(4);
  for (QPushButton* button : {copy, paste_, export_}) {
    button->setFocusPolicy(Qt::TabFocus);
    buttons->addWidget(button);
  }
  copy->setMinimumWidth(fontMetrics().horizontalAdvance("Paste on 000 pictures") + 16);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(filmstrip_, 1);
  row->addLayout(buttons);

  connect(copy, &QPushButton::clicked, this, &ShootPanel::copy_look);
  connect(paste_, &QPushButton::clicked, this, &ShootPanel::paste_look);
  connect(export_, &QPushButton::clicked, this, &ShootPanel::export_wanted);
  connect(filmstrip_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &ShootPanel::refresh);
  connect(&opener, &Opener::neighbours_changed, this, &ShootPanel::refresh);
  refresh();
}

void ShootPanel::add_items(QMenu* edit, QMenu* view) {
  add_item(edit, "Copy this loo&k", {{"Ctrl+Alt+C"}}, [this] { copy_look(); });
  add_item(edit, "Paste the look on the &selected pictures", {{"Ctrl+Alt+V"}},
           [this] { paste_look(); });
  add_item(edit, "Select every picture in the &folder", {{"Ctrl+A"}},
           [this] { filmstrip_->selectAll(); });
  add_switch(view, "Filmstrip", {{"F6"}}, is_wanted_, [this](bool on) {
    settings().setValue("thumbnails", is_wanted_ = on);
    refresh();
  });
}

QStringList ShootPanel::selected() const {
  return isHidden() ? QStringList(document_.source()) : filmstrip_->selected();
}

void ShootPanel::set_room(bool has_room) {
  has_room_ = has_room;
  refresh();
}

void ShootPanel::refresh() {
  setVisible(has_room_ && is_wanted_ && opener_.neighbours().size() > 1);
  const QString pictures = to_qt(counted(selected().size(), "picture"));
  paste_->setText("Paste on " + pictures);
  paste_->setEnabled(look_.has_value());
  export_->setText("Export " + pictures + "…");
}

void ShootPanel::copy_look() {
  commit_typing();
  look_ = look_of(with_absolute_paths(document_.chain()));
  banners_.news.mention(
      "Copied this look. Select pictures with Ctrl or Shift and a click, and paste it on them.");
  refresh();
}

void ShootPanel::paste_look() {
  if (!look_) return banners_.news.mention("No look has been copied yet.");
  Replaced replaced;
  QStringList failures;
  const QStringList paths = selected();
  for (const QString& path : paths) try {
      if (path == document_.source()) {
        if (look_of(with_absolute_paths(document_.chain())) != *look_)
          document_.set_chain(with_look(document_.chain(), *look_), "Paste the look");
        // It may have been opened with that look, and so have no file yet.
        if (!look_->empty() && !keeper_.save())
          failures.append(QFileInfo(path).fileName() + " could not be saved");
        continue;
      }
      const std::filesystem::path file = saved_chain_path(path);
      const bool is_there = QFileInfo::exists(to_qt(file.string()));
      const Chain own = is_there ? load_chain(file) : Chain();
      const Chain pasted = with_look(own, *look_);
      if (pasted == own) continue;
      keep_earlier_chain(path, own);
      save_chain(pasted, file);
      replaced.emplace_back(path, is_there ? std::optional(own) : std::nullopt);
      filmstrip_->redraw(path);
    } catch (const Error& error) {
      failures.append(QFileInfo(path).fileName() + " was left as it is: " + error.what());
    }
  if (!failures.isEmpty()) banners_.error.say(failures.join('\n'));
  const QString done =
      to_qt(concat("Pasted the look on ", counted(paths.size() - failures.size(), "picture"), "."));
  if (replaced.empty()) return banners_.news.mention(done);
  // Opening another image dismisses the offer, so none of these is open by then.
  banners_.news.say(done + " Each keeps what it had under File > Go back to earlier edits.",
                    {{"Undo on the others", [this, replaced] { take_back(replaced); }}});
}

void ShootPanel::take_back(const Replaced& replaced) try {
  for (const auto& [path, own] : replaced) {
    if (own) save_chain(*own, saved_chain_path(path));
    if (!own) QFile::remove(to_qt(saved_chain_path(path).string()));
    filmstrip_->redraw(path);
  }
} catch (const Error& error) {
  banners_.error.say(error.what());
}

}  // namespace warplight
