#include "ui/main_window.h"

#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QVBoxLayout>
#include <QWindow>

#include "engine/profiling/reports.h"
#include "kernels/runtime/device.h"
#include "render/monitor_profile.h"
#include "ui/charts/chart.h"
#include "ui/device_menu.h"
#include "ui/edit_menu.h"
#include "ui/files/file_menu.h"

#include "engine/raw/developing.h"
#include "ui/files/places.h"
#include "ui/help_menu.h"
#include "ui/inspect/view_controls.h"
#include "ui/menus.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

QString dropped_file(const QDropEvent& event) {
  return event.mimeData()->urls().value(0).toLocalFile();
}

}  // namespace

MainWindow::MainWindow(const Processing& processing) : processing_(processing) {
  setAcceptDrops(true);
  lay_out();
  add_menus();
  wire_rendering();
  wire_panels();
  wire_files();
  wire_workspaces();
  follow_monitor();
  canvas_.setFocus();
}

MainWindow::~MainWindow() {
  on_fatal_cuda_error({});
  workspaces_.disconnect(this);
  document_.blockSignals(true);  // A control that loses the focus as it goes must not make an edit.
}

void MainWindow::lay_out() {
  setCentralWidget(new QWidget);
  QVBoxLayout* column =
      make_column(centralWidget(), {&banners_, &toolbox_, &measurement_panel_, &shoot_panel_});
  column->setSpacing(0);
  auto* stage = new QGridLayout;
  column->insertLayout(column->indexOf(&measurement_panel_), stage, 1);
  stage->addWidget(&canvas_, 0, 0);
  stage->addWidget(&banners_.passing, 0, 0, Qt::AlignTop);
  auto* editing = new QWidget;
  make_column(editing, {&meter_panel_, &chain_tabs_})->setStretch(1, 1);
  editing->setMinimumWidth(350);
  workspaces_.add("Edits", editing, {Activity::edit, Activity::code}, Qt::RightDockWidgetArea);
  workspaces_.add("Comparison", &inspect_panel_, {Activity::compare}, Qt::RightDockWidgetArea);
  workspaces_.add("Profiler", &profiler_panel_, {Activity::profile}, Qt::LeftDockWidgetArea, 0.7);
  workspaces_.add("Cost of each step", &cost_graph_, {Activity::profile}, Qt::BottomDockWidgetArea,
                  0.52);
  workspaces_.add("Code", &code_.pane(), {Activity::code}, Qt::LeftDockWidgetArea, 0.36);
  workspaces_.add("Checks and times", &code_.check_panel(), {Activity::code},
                  Qt::BottomDockWidgetArea, 0.45);
  setStatusBar(&status_bar_);
}

void MainWindow::add_menus() {
  bar_ = addToolBar("Tool bar");
  bar_->setObjectName("Tool bar");
  bar_->setMovable(false);
  bar_->setIconSize({18, 18});
  bar_->toggleViewAction()->setVisible(false);
  auto* file = new FileMenu(document_, opener_, keeper_, exporter_, batch_, shoot_panel_, this);
  auto* view = new QMenu("&View", this);
  auto* tools = new QMenu("&Tools", this);
  workspaces_.add_switches(view, bar_);
  view->addSeparator();
  bar_->addSeparator();
  add_to_bar(bar_, "Open", file->open_item(), Qt::ToolButtonIconOnly);
  auto* edit = new EditMenu(document_, opener_, exporter_, banners_, bar_, this);
  for (QMenu* menu : std::initializer_list<QMenu*>{file, edit, tools, view})
    menuBar()->addMenu(menu);
  bar_->addSeparator();
  editing_buttons_ = toolbox_.add_items(tools, bar_);
  editing_buttons_.append(bar_->addSeparator());
  chain_tabs_.sliders().offer_white_picker(toolbox_.white_picker_item());
  chain_panel().set_tools(toolbox_.items());
  comparing_buttons_ = add_view_controls(view, bar_, viewing_, comparer_, canvas_);
  auto* room = new QWidget;
  room->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar_->addWidget(room);
  edit->addSeparator();
  view->addSeparator();
  add_to_bar(bar_, "Search", chain_tabs_.add_items(edit, view), Qt::ToolButtonIconOnly);
  add_to_bar(bar_, "Export", file->export_item());
  add_item(view, "Canvas", {{"Alt+0"}}, [this] { canvas_.setFocus(); });
  edit->addSeparator();
  view->addSeparator();
  shoot_panel_.add_items(edit, view);
  workspaces_.restore(view);
  add_device_menu(menuBar(), renderer_, [this](BackendKind backend, int device) {
    const CudaStatus status = cuda_status(device);
    if (backend != BackendKind::cuda || status.usable()) return use_device(backend, device);
    banners_.error.say(
        to_qt(concat("That GPU cannot be used: ", status.problem, "; ", status.cure, ".")));
    render(false);  // Its frame puts the menu's mark back.
  });
  menuBar()->addMenu(&profile_menu_);
  add_help_menu(menuBar());
}

void MainWindow::wire_workspaces() {
  connect(&workspaces_, &Workspaces::changed, this, &MainWindow::show_workspace);
  connect(time_strip_, &TimeStrip::clicked, this, [this] { workspaces_.go_to(Activity::profile); });
  connect(&chain_tabs_, &ChainTabs::wanted, this,
          [this] { workspaces_.reveal(chain_tabs_.parentWidget()); });
  connect(&profiler_, &Profiler::profile_changed, this, [this] {
    if (!profiler_.opened().isEmpty()) workspaces_.reveal(&profiler_panel_);
  });
  connect(&code_, &CodeWorkspace::wanted, this, [this] { workspaces_.reveal(&code_.pane()); });
  connect(&toolbox_, &Toolbox::taken, this, [this] {
    viewing_.choose(&Viewing::Choices::mode, ViewMode::result);
    workspaces_.go_to(Activity::edit);
  });
  connect(&viewing_, &Viewing::chosen, this, [this] {
    const ViewMode mode = viewing_.choices().mode;
    if (mode != ViewMode::result) toolbox_.leave();
    if (mode >= ViewMode::pair) workspaces_.go_to(Activity::compare);
  });
  show_workspace();
}

void MainWindow::show_workspace() {
  const Activity activity = workspaces_.current();
  for (QAction* button : editing_buttons_) button->setVisible(activity == Activity::edit);
  for (QAction* button : comparing_buttons_) button->setVisible(activity == Activity::compare);
  bar_->setVisible(!workspaces_.is_bare());
  status_bar_.setVisible(!workspaces_.is_bare());
  status_bar_.show_facts(activity != Activity::edit);
  shoot_panel_.set_room(activity == Activity::edit && !workspaces_.is_bare());
  measurement_panel_.set_room(activity == Activity::edit && !workspaces_.is_bare());
  if (activity != Activity::edit) toolbox_.leave();
  if (activity == Activity::code) chain_tabs_.setCurrentWidget(&chain_panel());
  const bool compares = activity == Activity::compare;
  if ((viewing_.choices().mode >= ViewMode::pair) != compares)
    viewing_.choose(&Viewing::Choices::mode, compares ? ViewMode::pair : ViewMode::result);
  if (focusWidget() == nullptr || !focusWidget()->isVisible()) canvas_.setFocus();
}

void MainWindow::wire_rendering() {
  connect(&document_, &Document::shown_changed, this, &MainWindow::render);
  connect(&document_, &Document::edited, &comparer_, &Comparer::forget_steps);
  connect(&renderer_, &Renderer::frame_ready, this, &MainWindow::show_frame);
  connect(&renderer_, &Renderer::failed, this, &MainWindow::show_failure);
  // This arrives before the failure of whatever met the error, so a failed frame is overtaken.
  on_fatal_cuda_error([this](int device) {
    QMetaObject::invokeMethod(
        this,
        [this, device] {
          if (processing_.device.value_or(device) == device) give_up_gpu(device);
        },
        Qt::QueuedConnection);
  });
  connect(&canvas_, &Canvas::presented, &status_bar_, &StatusBar::show_latency);
  connect(&canvas_, &Canvas::view_changed, this, [this](const Viewport& viewport) {
    status_bar_.show_zoom(viewport.zoom);
    renderer_.look_at(viewport);
  });
}

void MainWindow::wire_panels() {
  connect(&canvas_, &Canvas::presented, &profiler_panel_, &ProfilerPanel::add_frame);
  connect(&profiler_, &Profiler::profile_changed, this, [this] {
    if (profiler_.is_of_the_picture()) chain_panel().show_profile(*profiler_.profile());
  });
  connect(&profiler_panel_.chart(), &Chart::picked, this,
          [this](int step) { cost_graph_.pick(step); });
  connect(&cost_graph_, &CostGraph::picked, this, [this](int step) {
    if (profiler_.is_current() && profiler_.opened().isEmpty()) chain_panel().pick(step);
  });
  connect(&profile_menu_, &ProfileMenu::saved, this,
          [this](const QString& path) { banners_.news.mention("Saved " + path); });
  connect(&profile_menu_, &ProfileMenu::failed, this,
          [this](const QString& cause) { banners_.error.say(cause); });
  connect(&inspect_panel_.comparison(), &ComparisonPanel::picked, this, [this](int step) {
    document_.show_up_to(step);
    chain_panel().pick(step);
  });
  connect(&inspect_panel_.comparison(), &ComparisonPanel::worst_wanted, this,
          [this] { viewing_.go_to_worst(); });
  connect(&meter_panel_.tone_chart(), &ToneChart::clicked, this,
          [this] { viewing_.choose(&Viewing::Choices::marks, !viewing_.choices().marks); });
}

void MainWindow::wire_files() {
  const auto name_window = [this] {
    const QString& source = document_.source();
    QString name = is_sample(source) ? "The built-in sample" : QFileInfo(source).fileName();
    // Qt would take a single [*] for the place of a mark.
    setWindowTitle(name.replace("[*]", "[*][*]") + " – Warplight");
  };
  connect(&document_, &Document::image_replaced, this, name_window);
  connect(&document_, &Document::source_moved, this, name_window);
  connect(&document_, &Document::refused, this, [this](const QString& why) {
    banners_.error.say("That edit was not made: " + why);
    // The next edit may renumber or rename what the message speaks of.
    connect(
        &document_, &Document::edited, this, [this] { banners_.error.say({}); },
        Qt::SingleShotConnection);
  });
  connect(&document_, &Document::image_replaced, this, [this] {
    has_picture_ = false;
    comparer_.forget_image();
    canvas_.fit();
  });
  connect(&opener_, &Opener::previewed, this,
          [this](const Shape& shape, const std::shared_ptr<const Pyramid>& picture) {
            if (opener_.is_opening() || !has_picture_) viewing_.show_preview(shape, picture);
          });
  connect(&opener_, &Opener::given_up, &viewing_, &Viewing::drop_preview);
  offer_recovery();
}

void MainWindow::offer_recovery() {
  recovery_.offer(
      [this](const QString& source, const Chain& chain, const std::function<void()>& done) {
        // If the image does not open, its edits are still on offer.
        connect(&opener_, &Opener::settled, this, &MainWindow::offer_recovery,
                Qt::SingleShotConnection);
        opener_.open(source, [=, this] {
          document_.set_chain(chain, "Restore the unsaved edits");
          done();
        });
      });
}

void MainWindow::use_device(BackendChoice backend, int device) {
  processing_.backend = backend;
  processing_.device = device;
  exporter_.set_device(backend, device);
  render_afresh();
}

void MainWindow::render_afresh() {
  renderer_.set_processing(processing_);
  if (!document_.image().empty()) render(false);
}

void MainWindow::give_up_gpu(int device) {
  const CudaStatus status = cuda_status(device);
  banners_.error.say(to_qt(concat("Your edits are kept, and now run on the CPU: ", status.problem,
                                  "; ", status.cure, ".")));
  const ComparedSides& sides_compared = comparer_.sides_compared();
  if (sides_compared.file.isEmpty() && sides_compared.backends[0] == BackendKind::cuda)
    comparer_.set_sides_compared({usual_pair(false), {}, sides_compared.channels});
  // Under `auto` the status bar keeps the cause.
  use_device(processing_.backend == BackendKind::cuda ? BackendChoice() : processing_.backend,
             device);
}

void MainWindow::render(bool continuous) {
  shows_bare_source_ = false;
  const bool starts_now = renderer_.idle();
  renderer_.request(document_.image(), document_.shown_chain(), continuous);
  repaint_.hold();
  if (starts_now) canvas_.expect_frame();
  profiler_.outdate();
  comparer_.outdate();
  if (const std::optional<int> step = document_.last_shown_step()) {
    const Step& last = document_.chain().at(*step);
    const std::string what =
        last.operation().makes_mask()
            ? concat("This is the mask @", last.text("as"))
            : concat("The picture stops after step ", *step + 1, " (", last.operation().name, ")");
    banners_.partial_view.say(to_qt(concat(what, ". An export has every step.")),
                              {{"Show every step", [this] { document_.show_up_to({}); }}});
  } else {
    banners_.partial_view.say({});
  }
}

void MainWindow::show_frame(const Frame& frame) {
  has_picture_ |= frame.edit.source.rows().data == document_.image().rows().data;
  viewing_.show_frame(frame, shows_bare_source_ ? "As opened, because the chain cannot run" : "");
  if (has_picture_ && !opener_.is_opening()) viewing_.drop_preview();
  repaint_.release();
  inspect_panel_.show_frame(frame);
  if (!document_.tints_mask()) meter_panel_.show_frame(frame);
  show_notices(frame);
  status_bar_.show_frame(frame);
  exporter_.set_device(processing_.backend, frame.route.device);
  // An overtaken frame's steps may no longer be the document's.
  if (!renderer_.idle() || frame.repeats || shows_bare_source_) return;
  code_.settle(frame.route.device);
  banners_.chain_error.say({});
  chain_panel().clear_errors();
  document_.has_preview() ? measurement_panel_.clear()
                          : measurement_panel_.show_frame(frame, document_.source());
  if (!document_.shows_own_steps()) return toolbox_.show_frame(frame);
  chain_panel().show_frame(frame);
  time_strip_->show_frame(frame);
  profiler_.schedule(frame, document_.source());
  comparer_.schedule(frame);
}

void MainWindow::show_notices(const Frame& frame) {
  const Edit& edit = frame.edit;
  std::vector<std::string> notices = reading_notices(edit.source);
  std::ranges::copy(reading_notices(edit.chain), std::back_inserter(notices));
  std::ranges::copy(lens_notices(edit.chain), std::back_inserter(notices));
  if (frame.has_stand_in) notices.emplace_back(stand_in_notice);
  // Once dismissed, they stay so.
  if (std::exchange(reading_notices_, notices) != notices)
    banners_.reading.say(to_qt(join(notices, "\n")));
}

void MainWindow::show_failure(const RenderFailure& failure) {
  const QString message = to_qt(failure.message);
  const bool has_card = failure.step && document_.shows_own_steps();
  has_card ? chain_panel().show_error(*failure.step, message) : chain_panel().clear_errors();
  measurement_panel_.clear();
  profiler_.give_up("the chain cannot run");
  comparer_.give_up("the chain cannot run");
  code_.settle(processing_.device.value_or(0));
  const bool is_said = (has_card && chain_panel().isVisible()) || code_.asks_for_trust();
  banners_.chain_error.say(is_said ? QString() : message);
  if (!has_picture_ && !std::exchange(shows_bare_source_, true))
    renderer_.request(document_.image(), {});
}

void MainWindow::open_file(const QString& path) {
  if (path.endsWith(".chain", Qt::CaseInsensitive)) return keeper_.load(path);
  is_profile_path(path.toStdString()) ? profile_menu_.open(path) : opener_.open(path);
}

void MainWindow::showEvent(QShowEvent* /*event*/) {
  connect(windowHandle(), &QWindow::screenChanged, this, &MainWindow::follow_monitor,
          Qt::UniqueConnection);
  follow_monitor();
}

void MainWindow::follow_monitor() {
  if (use_monitor_profile(profile_of_monitor(screen())) && !document_.image().empty())
    render(false);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (exporter_.is_busy()) {
    // The window must still be there to say so if the export fails.
    exporter_.after_exports([this] { close(); });
    banners_.news.say("Warplight will close when the export is done.");
    return event->ignore();
  }
  const bool drops_batch =
      !batch_.is_running() ||
      QMessageBox::question(this, "Export many", "Some images are still to do. Stop?") ==
          QMessageBox::Yes;
  event->setAccepted(drops_batch && keeper_.may_leave());
  if (!event->isAccepted()) return;
  recovery_.close();
  workspaces_.remember();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // Accepting a move would let the file manager delete the original.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  open_file(dropped_file(*event));
}

}  // namespace warplight
