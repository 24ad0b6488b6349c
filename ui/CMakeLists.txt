add_library(warplight_ui STATIC
  background.cpp banner.cpp device_menu.cpp document.cpp edit_menu.cpp editor.cpp help_menu.cpp
  icons.cpp main_window.cpp repaint_hold.cpp status_bar.cpp theme.cpp thumbnail.cpp windowless.cpp
  workspaces.cpp
  canvas/canvas.cpp canvas/frame_time.cpp canvas/overlay.cpp canvas/scene.cpp canvas/surface.cpp
  chain/add_step_popup.cpp chain/adjust_panel.cpp chain/amount_slider.cpp chain/chain_panel.cpp
  chain/chain_tabs.cpp chain/chain_text_panel.cpp chain/code_editors.cpp chain/curve_editor.cpp
  chain/grid_editor.cpp chain/image_editor.cpp chain/input_histograms.cpp chain/number_editor.cpp
  chain/parameter_editor.cpp chain/preset_panel.cpp chain/raw_balance_editor.cpp chain/step_card.cpp chain/step_grip.cpp
  charts/candidates_drawing.cpp charts/chart.cpp charts/chart_file.cpp charts/drawing.cpp charts/live_drawing.cpp
  charts/phases_drawing.cpp charts/profile_drawings.cpp charts/steps_drawing.cpp
  charts/sweep_drawing.cpp charts/timeline_drawing.cpp charts/transfers_drawing.cpp
  code/check_panel.cpp code/code_checker.cpp code/code_editor.cpp code/code_pane.cpp
  code/code_watcher.cpp code/code_workspace.cpp
  files/batch_dialog.cpp files/batch_runner.cpp files/chain_keeper.cpp files/earlier_chains.cpp
  files/export_dialog.cpp files/exporter.cpp files/file_dialogs.cpp files/file_menu.cpp
  files/filmstrip.cpp files/opener.cpp files/output_dialog.cpp files/places.cpp files/recovery.cpp
  files/shoot_panel.cpp files/source_watcher.cpp
  inspect/comparer.cpp inspect/comparison_panel.cpp inspect/error_bars.cpp inspect/inspect_panel.cpp
  inspect/meter_panel.cpp inspect/pixel_panel.cpp inspect/tone_chart.cpp inspect/view_controls.cpp
  inspect/viewing.cpp
  measurements/measurement_model.cpp measurements/measurement_panel.cpp
  profile/cost_graph.cpp profile/profile_menu.cpp profile/profiler.cpp profile/profiler_panel.cpp
  profile/time_strip.cpp
  tools/corner_tool.cpp tools/crop_box.cpp tools/crop_tool.cpp tools/drawing_tool.cpp
  tools/tool_bar.cpp tools/toolbox.cpp tools/white_picker.cpp)
set_target_properties(warplight_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_link_libraries(warplight_ui
  PUBLIC warplight_render Qt6::Widgets
  PRIVATE Qt6::OpenGLWidgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6 QScintilla)

set(icons ${PROJECT_SOURCE_DIR}/resources/icons)
qt_add_resources(warplight_ui icons PREFIX /icons BASE ${icons} FILES ${icons}/warplight.png)
precompile(warplight_ui <QApplication> <QLabel> <QMenu> <QPainter> <QTimer> <QVBoxLayout>)
