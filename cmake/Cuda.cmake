# Finds the CUDA Toolkit and picks one architecture. Sets WARPLIGHT_HAS_CUDA.

# The kernels are C++20, which nvcc has from release 12. Debian 12's own toolkit is older.
function(is_recent_nvcc result nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(WARPLIGHT_HAS_CUDA OFF)
if(NOT WARPLIGHT_CUDA STREQUAL "OFF")
  find_program(WARPLIGHT_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda /opt/cuda
               VALIDATOR is_recent_nvcc NO_CACHE)
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(WARPLIGHT_HAS_CUDA ON)
  elseif(WARPLIGHT_NVCC)
    set(CMAKE_CUDA_COMPILER ${WARPLIGHT_NVCC})
    set(WARPLIGHT_HAS_CUDA ON)
  elseif(WARPLIGHT_CUDA STREQUAL "AUTO")
    message(NOTICE "nvcc 12 or later was not found, so Warplight is built for the CPU only. For the GPU, "
                   "install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads")
  else()
    message(FATAL_ERROR "The kernels were asked for, but no nvcc 12 or later is on PATH or in /usr/local/cuda")
  endif()
endif()

if(NOT WARPLIGHT_HAS_CUDA)
  return()
endif()

# CMake's "native" fails without a GPU. sm_75 is the oldest target, and its PTX runs on later cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capability ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCH "^[0-9]+\\.[0-9]" capability "${capability}")
  string(REPLACE "." "" card "${capability}")
  set(CMAKE_CUDA_ARCHITECTURES 75)
  if(card GREATER 75 AND known MATCHES "compute_${card}\n")
    set(CMAKE_CUDA_ARCHITECTURES ${card})
  endif()
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
message(STATUS "Kernels: CUDA ${CUDAToolkit_VERSION}, architecture ${CMAKE_CUDA_ARCHITECTURES}")
