pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)

add_library(warplight_render STATIC
  alpha_mipmaps.cpp device_presenter.cpp display.cpp draft_presenter.cpp gl_context.cpp gl_status.cpp
  interop_advice.cpp layered_presenter.cpp look.cpp monitor_profile.cpp picture_shader.cpp
  presenter.cpp render_worker.cpp renderer.cpp sleep_watch.cpp texture.cpp
  texture_screen.cpp view.cpp)
if(WARPLIGHT_HAS_CUDA)
  target_sources(warplight_render PRIVATE interop.cpp)
  target_link_libraries(warplight_render PRIVATE CUDA::cudart_static CUDA::nvtx3)
else()
  target_sources(warplight_render PRIVATE interop_absent.cpp)
endif()
set_target_properties(warplight_render PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_link_libraries(warplight_render
  PUBLIC warplight_engine Qt6::Gui Qt6::OpenGL
  PRIVATE PkgConfig::XCB)

set(shaders ${PROJECT_SOURCE_DIR}/resources/shaders)
qt_add_resources(warplight_render shaders PREFIX /shaders BASE ${shaders}
  FILES ${shaders}/picture.vert ${shaders}/picture.frag ${shaders}/halve.frag)
precompile(warplight_render <QImage> <QObject> <QOpenGLExtraFunctions>)
