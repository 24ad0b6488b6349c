#include "ui/profile/profiler_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>

#include "ui/charts/chart.h"
#include "ui/charts/live_drawing.h"
#include "ui/charts/profile_drawings.h"
#include "ui/profile/profiler.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

constexpr std::array<std::optional<ProfileView>, 6> tab_views = {
    ProfileView::phases, ProfileView::steps, ProfileView::timeline,
    std::nullopt,        ProfileView::sweep, ProfileView::transfers};

/// Redrawing the chart with every frame would slow the frames that it is about.
constexpr int live_pace_ms = 100;

void show_lines(QLabel& label, const std::vector<std::string>& lines) {
  label.setText(to_qt(join(lines, "\n")));
  label.setVisible(!lines.empty());
}

}  // namespace

ProfilerPanel::ProfilerPanel(Profiler& profiler)
    : profiler_(profiler),
      chart_(new Chart),
      tabs_(new QTabBar),
      traces_(new QComboBox),
      sweeps_(new QComboBox),
      status_(make_elided_label("muted")),
      progress_(new QProgressBar),
      button_(new QPushButton),
      verdict_(make_paragraph("verdict")),
      warnings_(make_paragraph("warning")),
      notes_(make_paragraph("muted")) {
  QVBoxLayout* column = make_column(this, {verdict_, warnings_});
  column->setContentsMargins(12, 10, 8, 0);
  column->addLayout(make_header());
  column->addWidget(make_scroll_area(chart_), 7);
  notes_->setAlignment(Qt::AlignTop);
  column->addWidget(make_scroll_area(notes_), 1);

  live_pace_.setSingleShot(true);
  live_pace_.setInterval(live_pace_ms);
  connect(&live_pace_, &QTimer::timeout, this, &ProfilerPanel::draw);
  connect(&profiler, &Profiler::profile_changed, this, &ProfilerPanel::show_profile);
  connect(&profiler, &Profiler::status_changed, this, &ProfilerPanel::show_status);
  connect(&profiler, &Profiler::progressed, this,
          [this](double share) { progress_->setValue(qRound(100 * share)); });
  fill_choices();
  look();
  show_status();
}

QLayout* ProfilerPanel::make_header() {
  for (const std::optional<ProfileView>& view : tab_views) {
    tabs_->addTab(view ? capitalised(profile_view_names.at(static_cast<std::size_t>(*view)))
                       : "Live");
  }
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);
  tabs_->setAccessibleName("Profiler view");
  traces_->setAccessibleName("Run");
  sweeps_->setAccessibleName("Sweep over");
  progress_->setAccessibleName("Profiling");
  progress_->setTextVisible(false);
  progress_->setFixedSize(80, 8);
  connect(tabs_, &QTabBar::currentChanged, this, &ProfilerPanel::look);
  connect(button_, &QPushButton::clicked, this,
          [this] { profiler_.is_measuring() ? profiler_.cancel() : profiler_.measure(); });

  auto* row = new QHBoxLayout;
  row->setSpacing(8);
  row->addWidget(tabs_);
  for (QComboBox* choice : {traces_, sweeps_}) {
    choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(choice, &QComboBox::activated, this, &ProfilerPanel::look);
    row->addWidget(choice);
  }
  row->addWidget(status_, 1);
  row->addWidget(progress_);
  row->addWidget(button_);
  return row;
}

std::optional<ProfileView> ProfilerPanel::view() const {
  return tab_views.at(tabs_->currentIndex());
}

void ProfilerPanel::look() {
  traces_->setVisible(view() == ProfileView::timeline && traces_->count() > 1);
  sweeps_->setVisible(view() == ProfileView::sweep && profiler_.opened().isEmpty());
  profiler_.look_at(view().value_or(ProfileView::phases),
                    sweeps_->currentData().toString().toStdString());
  draw();
}

void ProfilerPanel::fill_choices() {
  const QString trace = traces_->currentText();
  traces_->clear();
  if (const Profile* profile = profiler_.profile()) {
    for (const Trace& each : profile->traces) traces_->addItem(to_qt(each.name));
  }
  traces_->setCurrentText(trace);

  const QString sweep = sweeps_->currentText();
  sweeps_->clear();
  for (const std::string& over : sweeps_for(profiler_.chain())) {
    const std::vector<std::string_view> parts = split(over, '.');
    const auto step = read_number(parts.front());
    sweeps_->addItem(
        step ? to_qt(concat(*step, ". ",
                            profiler_.chain().at(std::lround(*step) - 1).operation().name, " ",
                            parts.back()))
             : "Over " + to_qt(over),
        to_qt(over));
  }
  sweeps_->setCurrentText(sweep);
}

void ProfilerPanel::show_profile() {
  const Profile& profile = *profiler_.profile();
  verdict_->setText(to_qt(profile.verdict).replace(". ", ".\n"));
  show_lines(*warnings_, profile.warnings);
  std::vector<std::string> notes = profile.notes;
  const Machine& machine = profile.machine;
  notes.push_back(concat(machine.gpu,
                         machine.gpu.empty() ? "" : ", driver for CUDA " + machine.driver + "; ",
                         machine.cpu, ", ", machine.threads, " threads; ", machine.build));
  if (!profiler_.opened().isEmpty()) {
    notes.insert(notes.begin(), concat(profile.images.front().name, ", ",
                                       profile.images.front().shape, ": ", profile.chain));
  }
  show_lines(*notes_, notes);
  fill_choices();
  look();
}

void ProfilerPanel::show_status() {
  const bool opened = !profiler_.opened().isEmpty();
  status_->setText(opened ? "Saved profile " + profiler_.opened() : profiler_.status());
  progress_->setVisible(profiler_.is_measuring());
  button_->setText(opened ? "Close it" : profiler_.is_measuring() ? "Cancel" : "Measure");
  verdict_->setEnabled(profiler_.is_current());
  if (view() && !profiler_.is_current()) chart_->fade();
}

void ProfilerPanel::add_frame(const FrameTime& frame) {
  frames_.push_back(frame);
  if (frames_.size() > live_frames) frames_.pop_front();
  if (!view() && !live_pace_.isActive()) live_pace_.start();
}

void ProfilerPanel::draw() {
  const Profile* profile = profiler_.profile();
  if (!view()) return chart_->draw(live_drawing(frames_));
  if (profile == nullptr) return chart_->draw({});
  const bool other_sweep =
      view() == ProfileView::sweep && sweeps_->isVisibleTo(this) &&
      (!profile->sweep || to_qt(profile->sweep->over) != sweeps_->currentData());
  const bool awaited = other_sweep || (view() == ProfileView::transfers &&
                                       profile->transfers.empty() && profiler_.is_measuring());
  if (awaited) {
    chart_->draw({.caption = "Not measured yet."});
  } else if (view() == ProfileView::timeline && !profile->traces.empty()) {
    chart_->draw(timeline_drawing({&profile->traces.at(traces_->currentIndex()), 1}));
  } else {
    chart_->draw(drawing_of(*profile, *view()));
  }
  if (!profiler_.is_current()) chart_->fade();
}

}  // namespace warplight
