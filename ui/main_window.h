#pragma once

#include <QMainWindow>

#include "render/renderer.h"
#include "ui/banner.h"
#include "ui/canvas.h"
#include "ui/chain_panel.h"
#include "ui/document.h"
#include "ui/file_jobs.h"
#include "ui/profile_menu.h"
#include "ui/profiler.h"
#include "ui/profiler_panel.h"
#include "ui/status_bar.h"

namespace warplight {

/// Wires the document to the renderer, and the renderer to the views.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(const Processing& processing);

  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] const Renderer& renderer() const { return renderer_; }
  [[nodiscard]] Canvas& canvas() { return canvas_; }
  [[nodiscard]] ChainPanel& chain_panel() { return chain_panel_; }
  [[nodiscard]] Profiler& profiler() { return profiler_; }
  [[nodiscard]] ProfileMenu& profile_menu() { return profile_menu_; }
  [[nodiscard]] ProfilerPanel& profiler_panel() { return profiler_panel_; }

  void open_image(const QString& path);
  void export_image(const QString& path);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void lay_out();
  void add_menus();
  void wire_rendering();
  void wire_profiler();
  void wire_files();
  void show_frame(const Frame& frame);
  void show_failure(const RenderFailure& failure);

  // Widgets come last so that they go first: they refer to the models, and to the textures.
  Document document_;
  Renderer renderer_;
  Profiler profiler_;
  FileJobs file_jobs_;
  int device_ = 0;
  Canvas canvas_{renderer_.has_gl()};
  ChainPanel chain_panel_{document_};
  ProfilerPanel profiler_panel_{profiler_};
  ProfileMenu profile_menu_{profiler_, profiler_panel_, this};
  StatusBar status_bar_;
  Banner render_error_{"error"};
  Banner file_error_{"error"};
  Banner file_news_{"news"};
};

}  // namespace warplight
