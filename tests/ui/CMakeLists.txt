find_program(XVFB_RUN xvfb-run)

add_executable(warplight_window_tests
  main.cpp window_test.cpp
  canvas_test.cpp chain_panel_test.cpp code_test.cpp curve_editor_test.cpp direct_path_test.cpp
  edits_test.cpp files_test.cpp lost_work_test.cpp finish_test.cpp missing_gpu_test.cpp profiler_test.cpp
  drawing_test.cpp raw_test.cpp shoot_test.cpp sleep_watch_test.cpp
  tools_test.cpp views_test.cpp vision_test.cpp workspaces_test.cpp)
target_link_libraries(warplight_window_tests PRIVATE
  warplight_ui warplight_test_support Qt6::OpenGLWidgets Qt6::Test xcb)
if(WARPLIGHT_HAS_CUDA)
  target_sources(warplight_window_tests PRIVATE fatal_error_test.cpp hybrid_test.cpp unsuitable_gpu_test.cpp)
  target_link_libraries(warplight_window_tests PRIVATE warplight_cuda_faults)
endif()

target_compile_options(warplight_window_tests PRIVATE $<$<CONFIG:Release>:-O1>)
precompile(warplight_window_tests <gtest/gtest.h> <random> <QApplication> <QMainWindow> <QTest>)

# They mostly wait for timers, so the shards overlap well. Each has a display of its own, and
# xvfb-run looks for a free one from a different number on, so that no two race for it.
set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME window_${shard} COMMAND
    ${XVFB_RUN} -n ${shard}00 -a -s "-screen 0 1600x1000x24" $<TARGET_FILE:warplight_window_tests>)
  set_tests_properties(window_${shard} PROPERTIES
    ENVIRONMENT "QT_QPA_PLATFORM=xcb;GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
endforeach()

# Only the tests of what is drawn can fare differently under Wayland, or without OpenGL.
add_test(NAME window_under_wayland COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/under_weston
  $<TARGET_FILE:warplight_window_tests> --gtest_filter=Canvas*:Views*:Texture*:Hybrid*)
add_test(NAME window_without_gl COMMAND warplight_window_tests --gtest_filter=Canvas*:Views*)
set_tests_properties(window_without_gl PROPERTIES
  ENVIRONMENT QT_QPA_PLATFORM=offscreen:configfile=${CMAKE_CURRENT_SOURCE_DIR}/offscreen.json)
