#include "ui/profiler_panel.h"

#include <QBoxLayout>
#include <QLabel>

#include "engine/profile.h"
#include "ui/charts/phases_chart.h"
#include "ui/profiler.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {

ProfilerPanel::ProfilerPanel(const Profiler& profiler)
    : chart_(new PhasesChart), verdict_(make_label("verdict")), notes_(make_label("muted")) {
  auto* words = new QWidget;
  // Its text must not resize the dock, and with it the picture.
  words->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* column = new QVBoxLayout(words);
  column->setContentsMargins(0, 4, 0, 0);
  for (QLabel* label : {verdict_, notes_}) {
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    column->addWidget(label);
  }
  column->addStretch();

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(4, 4, 12, 0);
  row->setSpacing(16);
  row->addWidget(chart_, 3);
  row->addWidget(words, 2);

  connect(&profiler, &Profiler::finished, this, &ProfilerPanel::show_profile);
  connect(&profiler, &Profiler::outdated, this,
          [this] { show_outdated("Waiting for the edits to settle…"); });
  connect(&profiler, &Profiler::started, this, [this] { show_outdated("Measuring…"); });
  connect(&profiler, &Profiler::failed, this,
          [this](const QString& message) { show_outdated("Not measured: " + message); });
}

void ProfilerPanel::show_profile(const Profile& profile) {
  chart_->show_profile(profile);
  verdict_->setText(to_qt(profile.verdict));
  verdict_->setEnabled(true);
  QStringList notes;
  for (const std::string& note : profile.notes) notes.append(capitalised(note));
  notes_->setText(notes.join('\n'));
  notes_->setToolTip(notes_->text());
}

void ProfilerPanel::show_outdated(const QString& why) {
  chart_->fade();
  verdict_->setEnabled(false);
  notes_->setText(why);
  notes_->setToolTip({});
}

}  // namespace warplight
