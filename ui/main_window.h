#pragma once

#include <QMainWindow>

#include "render/renderer.h"
#include "render/sleep_watch.h"
#include "ui/chain/chain_tabs.h"
#include "ui/code/code_workspace.h"
#include "ui/files/batch_runner.h"
#include "ui/files/opener.h"
#include "ui/files/recovery.h"
#include "ui/files/shoot_panel.h"
#include "ui/files/source_watcher.h"
#include "ui/inspect/inspect_panel.h"
#include "ui/inspect/meter_panel.h"
#include "ui/inspect/viewing.h"
#include "ui/measurements/measurement_panel.h"
#include "ui/profile/cost_graph.h"
#include "ui/profile/profile_menu.h"
#include "ui/profile/profiler.h"
#include "ui/profile/profiler_panel.h"
#include "ui/profile/time_strip.h"
#include "ui/repaint_hold.h"
#include "ui/status_bar.h"
#include "ui/tools/toolbox.h"
#include "ui/workspaces.h"

namespace warplight {

/// Wires the document to the renderer, and the renderer to the views.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(const Processing& processing);
  ~MainWindow() override;

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] const Renderer& renderer() const { return renderer_; }
  [[nodiscard]] Opener& opener() { return opener_; }
  [[nodiscard]] Exporter& exporter() { return exporter_; }
  [[nodiscard]] Comparer& comparer() { return comparer_; }
  [[nodiscard]] Canvas& canvas() { return canvas_; }
  [[nodiscard]] ChainPanel& chain_panel() { return chain_tabs_.steps(); }
  [[nodiscard]] Profiler& profiler() { return profiler_; }
  [[nodiscard]] ProfileMenu& profile_menu() { return profile_menu_; }
  [[nodiscard]] ProfilerPanel& profiler_panel() { return profiler_panel_; }
  [[nodiscard]] CodeWorkspace& code() { return code_; }

  /// An image, a chain or a profile.
  void open_file(const QString& path);

 protected:
  void showEvent(QShowEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void lay_out();
  void add_menus();
  void wire_workspaces();
  void show_workspace();
  void follow_monitor();
  void wire_rendering();
  void wire_panels();
  void wire_files();
  void offer_recovery();
  void use_device(BackendChoice backend, int device);
  void render_afresh();
  void give_up_gpu(int device);
  void render(bool continuous);
  void show_frame(const Frame& frame);
  void show_notices(const Frame& frame);
  void show_failure(const RenderFailure& failure);

  // What refers to another comes after it, so that it goes first.
  Processing processing_;
  Document document_;
  Renderer renderer_{processing_};
  Background::Turns turns_;
  Profiler profiler_{processing_, turns_};
  Comparer comparer_{processing_, turns_};
  Banners banners_;
  ChainKeeper keeper_{document_, banners_};
  Exporter exporter_{processing_, document_, banners_};
  Opener opener_{document_, keeper_, exporter_, banners_};
  SourceWatcher watcher_{document_, opener_, banners_};
  BatchRunner batch_{exporter_, banners_};
  Recovery recovery_{document_, banners_};
  Canvas canvas_{renderer_.has_gl()};
  Viewing viewing_{canvas_, comparer_};
  Toolbox toolbox_{document_, canvas_, banners_};
  MeasurementPanel measurement_panel_{canvas_};
  MeterPanel meter_panel_;
  ChainTabs chain_tabs_{document_, banners_};
  InspectPanel inspect_panel_{canvas_, comparer_};
  CodeWorkspace code_{document_, viewing_, banners_, turns_};
  ProfilerPanel profiler_panel_{profiler_};
  ProfileMenu profile_menu_{profiler_, profiler_panel_, this};
  CostGraph cost_graph_{profiler_};
  TimeStrip* time_strip_ = new TimeStrip(profiler_);
  StatusBar status_bar_{time_strip_};
  ShootPanel shoot_panel_{opener_, document_, keeper_, banners_};
  Workspaces workspaces_{*this};
  RepaintHold repaint_{*this};
  SleepWatch sleep_watch_{[this] { render_afresh(); }};
  QToolBar* bar_ = nullptr;
  /// What hides the buttons that only one workspace has.
  QList<QAction*> editing_buttons_;
  QList<QAction*> comparing_buttons_;
  std::vector<std::string> reading_notices_;
  /// Since the image was opened. Until then, a chain that fails leaves no good picture to keep.
  bool has_picture_ = false;
  bool shows_bare_source_ = false;
};

}  // namespace warplight
