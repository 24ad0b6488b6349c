# Finds the CUDA Toolkit and picks one architecture. Sets WARPLIGHT_HAS_CUDA.

set(WARPLIGHT_HAS_CUDA OFF)
if(NOT WARPLIGHT_CUDA STREQUAL "OFF")
  find_program(WARPLIGHT_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda /opt/cuda)
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(WARPLIGHT_HAS_CUDA ON)
  elseif(WARPLIGHT_NVCC)
    set(CMAKE_CUDA_COMPILER ${WARPLIGHT_NVCC})
    set(WARPLIGHT_HAS_CUDA ON)
  elseif(WARPLIGHT_CUDA STREQUAL "AUTO")
    message(NOTICE "nvcc was not found, so Warplight is built for the CPU only. For the GPU, "
                   "install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads")
  else()
    message(FATAL_ERROR "The kernels were asked for, but nvcc is not on PATH or in /usr/local/cuda")
  endif()
endif()

if(NOT WARPLIGHT_HAS_CUDA)
  return()
endif()

# CMake's "native" fails without a GPU. sm_75 is the oldest target, and its PTX runs on later cards.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capability ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES 75)
  if(capability MATCHES "^([0-9]+)\\.([0-9])" AND capability VERSION_GREATER 7.5)
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
message(STATUS "Kernels: CUDA ${CUDAToolkit_VERSION}, architecture ${CMAKE_CUDA_ARCHITECTURES}")
