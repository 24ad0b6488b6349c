find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

pybind11_add_module(warplight_python NO_EXTRAS array.cpp module.cpp)
target_include_directories(warplight_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(warplight_python PRIVATE warplight_shared warplight_options)

# In the build folder, python/ can stand on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/warplight)
set_target_properties(warplight_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS warplight/*.py warplight/*.pyi warplight/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS warplight_python warplight_shared warplight-sandbox DESTINATION warplight)
endif()
