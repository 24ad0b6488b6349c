add_library(warplight_library STATIC
  chain.cpp channel_order.cpp checking.cpp device_run.cpp host_run.cpp image.cpp recipe.cpp
  runtime.cpp views.cpp)
target_include_directories(warplight_library PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(warplight_library PUBLIC warplight_engine PRIVATE PkgConfig::FILE_LIBRARIES)

# libwarplight holds every folder up to this one. The program and the Python package link it. The
# tests link the archives, so that they can change the CUDA runtime's answers.
add_library(warplight_shared SHARED)
foreach(part core cpu kernels sandbox engine library)
  target_sources(warplight_shared PRIVATE $<TARGET_OBJECTS:warplight_${part}>)
endforeach()
add_library(Warplight::Warplight ALIAS warplight_shared)
set_target_properties(warplight_shared PROPERTIES
  OUTPUT_NAME warplight EXPORT_NAME Warplight LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT SKBUILD)
  set_target_properties(warplight_shared PROPERTIES
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
target_compile_features(warplight_shared INTERFACE cxx_std_17)
target_include_directories(warplight_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(warplight_shared PRIVATE warplight_library)
target_link_options(warplight_shared PRIVATE LINKER:-Bsymbolic-functions,--as-needed,--no-undefined)
