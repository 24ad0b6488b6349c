add_library(warplight_ui STATIC
  banner.cpp canvas.cpp canvas_surface.cpp chain_panel.cpp curve_editor.cpp document.cpp editor.cpp
  file_dialogs.cpp file_jobs.cpp grid_editor.cpp input_histograms.cpp main_window.cpp
  frame_time.cpp number_editor.cpp parameter_editor.cpp profile_menu.cpp profiler.cpp
  profiler_panel.cpp status_bar.cpp step_card.cpp theme.cpp windowless.cpp
  charts/chart.cpp charts/chart_file.cpp charts/drawing.cpp charts/live_drawing.cpp
  charts/phases_drawing.cpp charts/profile_drawings.cpp charts/steps_drawing.cpp
  charts/sweep_drawing.cpp charts/timeline_drawing.cpp charts/transfers_drawing.cpp)
set_target_properties(warplight_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_link_libraries(warplight_ui
  PUBLIC warplight_render Qt6::Widgets
  PRIVATE Qt6::OpenGLWidgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
