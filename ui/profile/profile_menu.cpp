#include "ui/profile/profile_menu.h"

#include <QFileDialog>

#include "engine/files/file_bytes.h"
#include "ui/charts/chart_file.h"
#include "ui/files/file_dialogs.h"
#include "ui/menus.h"
#include "ui/profile/profiler.h"
#include "ui/profile/profiler_panel.h"

namespace warplight {

ProfileMenu::ProfileMenu(Profiler& profiler, ProfilerPanel& panel, QWidget* parent)
    : QMenu("&Profile", parent), profiler_(profiler), panel_(panel) {
  add_item(this, "&Measure now", {{"F5"}}, [this] { profiler_.measure(); });
  add_item(this, "Measure on several &images…", {}, [this] {
    profiler_.measure_files(
        QFileDialog::getOpenFileNames(parentWidget(), "Measure the chain on these images"));
  });
  add_switch(this, "Measure after every &edit", {}, true,
             [this](bool on) { profiler_.set_automatic(on); });
  addSeparator();
  add_item(this, "&Open a saved profile…", {}, [this] {
    open(QFileDialog::getOpenFileName(parentWidget(), "Open a profile", {}, "Profiles (*.json)"));
  });
  const auto add_saving = [this](const QString& text, const QString& filter, const QString& name,
                                 Form form) {
    QAction* item = add_item(
        this, text, {}, [=, this] { save(ask_where_to_save(parentWidget(), filter, name), form); });
    item->setEnabled(false);
    connect(&profiler_, &Profiler::status_changed, item,
            [=, this] { item->setEnabled(profiler_.is_current()); });
  };
  add_saving("&Save the profile…", "Profiles (*.json)", "profile.json", Form::profile);
  add_saving("Export a &table…", "CSV (*.csv)", "profile.csv", Form::table);
  add_saving("Export a t&race…", "Traces for Perfetto (*.trace.json)", "profile.trace.json",
             Form::trace);
  add_saving("Export the &chart…", "Charts (*.png *.pdf)", "profile.png", Form::chart);
}

void ProfileMenu::open(const QString& path) try {
  if (!path.isEmpty()) profiler_.open(path);
} catch (const Error& error) {
  emit failed(error.what());
}

void ProfileMenu::save(const QString& path, Form form) try {
  if (path.isEmpty()) return;
  const Profile& profile = *profiler_.profile();
  const std::string file = path.toStdString();
  switch (form) {
    case Form::profile:
      write_file(file, profile_json(profile));
      break;
    case Form::table:
      write_file(file, profile_csv(profile, {ProfileView::steps, ProfileView::sweep,
                                             ProfileView::transfers}));
      break;
    case Form::trace:
      write_file(file, profile_trace_events(profile));
      break;
    case Form::chart:
      save_charts(profile, {panel_.view().value_or(ProfileView::phases)}, file);
      break;
  }
  emit saved(path);
} catch (const Error& error) {
  emit failed(error.what());
}

}  // namespace warplight
