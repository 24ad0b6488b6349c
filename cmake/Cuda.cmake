# Finds the CUDA Toolkit and picks one architecture. Sets WARPLIGHT_HAS_CUDA.

# The kernels are C++20, which nvcc has from release 12. Debian 12's own toolkit is older.
function(is_recent_nvcc result nvcc)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `problem` to why that nvcc cannot compile here, as with a C library that is newer than itself.
function(try_nvcc problem nvcc)
  set(${problem} "" PARENT_SCOPE)
  file(TIMESTAMP ${nvcc} changed)
  if(WARPLIGHT_WORKING_NVCC STREQUAL "${nvcc} ${changed}")
    return()
  endif()
  # CMake itself tries a host compiler that was asked for.
  if(CMAKE_CUDA_HOST_COMPILER OR DEFINED ENV{CUDAHOSTCXX})
    return()
  endif()
  set(trial ${CMAKE_BINARY_DIR}/CMakeFiles/nvcc_trial)
  file(WRITE ${trial}.cu "#include <cmath>\n__global__ void trial() {}\n")
  execute_process(COMMAND ${nvcc} -std=c++20 -c ${trial}.cu -o ${trial}.o
                  RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(failed)
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" line "${said}")
    set(${problem} "${nvcc} cannot compile on this system (${line})" PARENT_SCOPE)
  else()
    set(WARPLIGHT_WORKING_NVCC "${nvcc} ${changed}" CACHE INTERNAL "")
  endif()
endfunction()

set(WARPLIGHT_HAS_CUDA OFF)
# The scripts read this, to ask before a long build that would leave a card unused.
set(WARPLIGHT_MISSES_GPU OFF CACHE INTERNAL "")
if(WARPLIGHT_CUDA STREQUAL "OFF")
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(WARPLIGHT_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda /opt/cuda
               VALIDATOR is_recent_nvcc NO_CACHE)
  set(problem "No nvcc 12 or later is on PATH or in /usr/local/cuda")
  if(WARPLIGHT_NVCC)
    try_nvcc(problem ${WARPLIGHT_NVCC})
  endif()
  if(problem)
    execute_process(COMMAND nvidia-smi OUTPUT_VARIABLE driver ERROR_QUIET)
    set(cure "For the GPU, install the CUDA Toolkit from https://developer.nvidia.com/cuda-downloads")
    if(driver MATCHES "CUDA Version: ([0-9.]+)")
      set(WARPLIGHT_MISSES_GPU ON CACHE INTERNAL "")
      set(cure "This computer has NVIDIA's driver. To use its GPU, install a CUDA Toolkit from 12.0 on, \
and no newer than the driver's ${CMAKE_MATCH_1}, from https://developer.nvidia.com/cuda-toolkit-archive. \
Then run the same command again.")
    endif()
    if(NOT WARPLIGHT_CUDA STREQUAL "AUTO")
      message(FATAL_ERROR "The kernels were asked for. ${problem}. ${cure}")
    endif()
    message(NOTICE "${problem}, so Warplight is built for the CPU only. ${cure}")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${WARPLIGHT_NVCC})
endif()
set(WARPLIGHT_HAS_CUDA ON)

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
