cmake_minimum_required(VERSION 3.25)
project(Warplight VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(WARPLIGHT_TESTS "Build the tests and the benchmark" ON)
option(WARPLIGHT_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(WARPLIGHT_CUDA AUTO CACHE STRING "Compile the kernels: AUTO (if nvcc is found), ON or OFF")
set(WARPLIGHT_SANITIZERS "" CACHE STRING "The compiler's -fsanitize list")

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Cuda.cmake)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

# One target a folder. Each links only those before it.
foreach(folder core cpu kernels sandbox engine render ui app)
  add_subdirectory(${folder})
endforeach()

include(cmake/Install.cmake)

if(WARPLIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
