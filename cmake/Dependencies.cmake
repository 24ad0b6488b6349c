# Every library is the distribution's. scripts/packages.txt names Debian's packages.

find_package(TBB REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp)
pkg_check_modules(FILE_LIBRARIES REQUIRED IMPORTED_TARGET
  glib-2.0 lcms2 lensfun libavif libheif libraw_r libwebp libwebpmux libxxhash OpenEXR pugixml zlib)

# Debian ships OpenCV's CMake files only in the package that pulls in every module.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)
add_library(OpenCV::imgproc INTERFACE IMPORTED)
target_include_directories(OpenCV::imgproc INTERFACE ${OPENCV_INCLUDE_DIR})
target_link_libraries(OpenCV::imgproc INTERFACE ${OPENCV_IMGPROC} ${OPENCV_CORE})

# The rest is only the program's.
set(OpenGL_GL_PREFERENCE GLVND)
set(qt_modules Gui OpenGL OpenGLWidgets PrintSupport Widgets)
if(WARPLIGHT_PROGRAM STREQUAL "AUTO")
  find_package(Qt6 6.4 QUIET COMPONENTS ${qt_modules})
elseif(WARPLIGHT_PROGRAM)
  find_package(Qt6 6.4 REQUIRED COMPONENTS ${qt_modules})
endif()
if(NOT Qt6_FOUND)
  message(NOTICE "Without Qt 6.4, only the library is built.")
  return()
endif()
find_package(QCustomPlotQt6 REQUIRED)
find_package(CLI11 REQUIRED)

# QScintilla has no CMake files. Its headers lie among Qt's.
find_library(QSCINTILLA qscintilla2_qt6 REQUIRED)
add_library(QScintilla INTERFACE IMPORTED)
target_link_libraries(QScintilla INTERFACE ${QSCINTILLA} Qt6::Widgets)
