#include "ui/main_window.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QFileInfo>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QVBoxLayout>

#include "engine/chain_file.h"
#include "engine/profiling/reports.h"
#include "ui/charts/chart.h"
#include "ui/file_dialogs.h"
#include "ui/menus.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace warplight {
namespace {

constexpr QSize preferred_size{1440, 900};
constexpr double zoom_step = 2;

QString dropped_file(const QDropEvent& event) {
  return event.mimeData()->urls().value(0).toLocalFile();
}

QDockWidget* make_dock(const QString& title, QWidget* panel, bool titled = true) {
  auto* dock = new QDockWidget(title);
  dock->setFeatures(QDockWidget::DockWidgetClosable);
  dock->setTitleBarWidget(titled ? make_label("title", title) : new QWidget);
  dock->setWidget(panel);
  return dock;
}

}  // namespace

MainWindow::MainWindow(const Processing& processing)
    : renderer_(processing), profiler_(processing), file_jobs_(processing) {
  setAcceptDrops(true);
  lay_out();
  add_menus();
  wire_rendering();
  wire_profiler();
  wire_files();
  resize(preferred_size.boundedTo(screen()->availableSize() * 0.95));
}

void MainWindow::lay_out() {
  auto* middle = new QWidget;
  auto* column = new QVBoxLayout(middle);
  column->setContentsMargins({});
  column->setSpacing(0);
  for (Banner* banner : {&render_error_, &file_error_, &file_news_}) column->addWidget(banner);
  column->addWidget(&canvas_, 1);
  setCentralWidget(middle);
  addDockWidget(Qt::LeftDockWidgetArea, make_dock("Chain", &chain_panel_));
  addDockWidget(Qt::BottomDockWidgetArea, make_dock("Profiler", &profiler_panel_, false));
  setStatusBar(&status_bar_);
}

void MainWindow::add_menus() {
  QMenu* file = menuBar()->addMenu("&File");
  add_item(file, "&Open…", {QKeySequence::Open},
           [this] { open_image(ask_image_to_open(this, document_.source())); });
  add_item(file, "&Export…", {{"Ctrl+E"}},
           [this] { export_image(ask_where_to_export(this, document_.source())); });
  file->addSeparator();
  add_item(file, "&Quit", {{"Ctrl+Q"}}, [this] { close(); });

  QMenu* preset_menu = menuBar()->addMenu("Pre&sets");
  for (const Preset& preset : presets()) {
    add_item(preset_menu, capitalised(preset.name), {},
             [this, name = preset.name] { document_.set_chain(preset_named(name)); });
  }

  QMenu* view = menuBar()->addMenu("&View");
  add_item(view, "&Fit", {{"Ctrl+0"}}, [this] { canvas_.fit(); });
  add_item(view, "&100%", {{"Ctrl+1"}}, [this] { canvas_.zoom_to(1); });
  add_item(view, "Zoom &in", {{"Ctrl++"}, {"Ctrl+="}}, [this] { canvas_.zoom_by(zoom_step); });
  add_item(view, "Zoom &out", {{"Ctrl+-"}}, [this] { canvas_.zoom_by(1 / zoom_step); });
  view->addSeparator();
  for (const auto* dock : findChildren<QDockWidget*>()) view->addAction(dock->toggleViewAction());
  menuBar()->addMenu(&profile_menu_);
}

void MainWindow::wire_rendering() {
  connect(&document_, &Document::edited, this, [this] {
    profiler_.outdate();
    renderer_.request(document_.image(), document_.chain());
  });
  connect(&renderer_, &Renderer::frame_ready, this, &MainWindow::show_frame);
  connect(&renderer_, &Renderer::failed, this, &MainWindow::show_failure);
  connect(&canvas_, &Canvas::presented, &status_bar_, &StatusBar::show_latency);
  connect(&canvas_, &Canvas::view_changed, this, [this](const Viewport& viewport) {
    status_bar_.show_zoom(viewport.zoom);
    renderer_.look_at(viewport);
  });
}

void MainWindow::wire_profiler() {
  connect(&canvas_, &Canvas::presented, &profiler_panel_, &ProfilerPanel::add_frame);
  connect(&profiler_, &Profiler::profile_changed, this, [this] {
    if (profiler_.is_of_the_picture()) chain_panel_.show_profile(*profiler_.profile());
  });
  connect(&profiler_panel_.chart(), &Chart::picked, this, [this](int step) {
    if (profiler_.is_current() && profiler_.opened().isEmpty()) chain_panel_.pick(step);
  });
  connect(&profile_menu_, &ProfileMenu::saved, this,
          [this](const QString& path) { file_news_.say("Saved " + path); });
  connect(&profile_menu_, &ProfileMenu::failed, &file_error_, &Banner::say);
}

void MainWindow::wire_files() {
  connect(&document_, &Document::image_replaced, this, [this] {
    setWindowTitle(QFileInfo(document_.source()).fileName() + " – Warplight");
    canvas_.fit();
  });
  connect(&file_jobs_, &FileJobs::opened, this, [this](const Image& image, const QString& path) {
    file_news_.say({});
    document_.set_image(image, path);
  });
  connect(&file_jobs_, &FileJobs::exported, this,
          [this](const QString& path, const QStringList& notices) {
            file_news_.say((QStringList("Exported " + path) + notices).join('\n'));
          });
  connect(&file_jobs_, &FileJobs::failed, this, [this](const QString& message) {
    file_news_.say({});
    file_error_.say(message);
  });
}

void MainWindow::show_frame(const Frame& frame) {
  device_ = frame.route.device;
  canvas_.show_frame(frame);
  status_bar_.show_frame(frame);
  // An overtaken frame's steps may no longer be the document's.
  if (!renderer_.idle() || frame.repeats) return;
  render_error_.say({});
  chain_panel_.clear_errors();
  chain_panel_.show_frame(frame);
  profiler_.schedule(frame, document_.source());
}

void MainWindow::show_failure(const RenderFailure& failure) {
  const QString message = to_qt(failure.message);
  if (failure.step) {
    chain_panel_.show_error(*failure.step, message);
  } else {
    chain_panel_.clear_errors();
  }
  profiler_.give_up("the chain cannot run");
  render_error_.say(failure.step && chain_panel_.isVisible() ? QString() : message);
}

void MainWindow::open_image(const QString& path) {
  if (path.isEmpty()) return;
  file_error_.say({});
  if (is_profile_path(path.toStdString())) return profile_menu_.open(path);
  file_news_.say("Opening " + path + "…");
  file_jobs_.open(path);
}

void MainWindow::export_image(const QString& path) {
  if (path.isEmpty()) return;
  file_error_.say({});
  file_news_.say("Exporting " + path + "…");
  file_jobs_.export_to(path, document_.image(), document_.chain(), device_);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // Accepting a move would let the file manager delete the original.
  event->setDropAction(Qt::CopyAction);
  event->accept();
  open_image(dropped_file(*event));
}

}  // namespace warplight
