if(NOT WARPLIGHT_HAS_CUDA)
  add_library(warplight_kernels STATIC
    runtime/borrowing_absent.cpp runtime/device_absent.cpp runtime/diagnosis.cpp user/user_gpu_absent.cpp)
  target_link_libraries(warplight_kernels PUBLIC warplight_core)
  return()
endif()

add_library(warplight_kernels STATIC
  display/device_picture.cpp display/levels.cpp display/mipmaps.cu
  edges/bilateral.cu edges/canny.cu edges/denoise.cu
  geometry/lens.cu geometry/network_input.cu geometry/reframe.cu geometry/reorient.cu geometry/resize.cu
  geometry/resize_gather.cu geometry/rotate.cu geometry/rotate_bytes.cu geometry/warp.cu
  jpeg/decode.cu jpeg/encode.cu
  linear/box.cu linear/convolve.cu linear/smoothing.cu linear/stencil.cu linear/tensor_blur.cu
  linear/tensor_box.cu linear/tensor_convolve.cu linear/tensor_stencil.cu
  pointwise/byte_program.cu pointwise/camera_formats.cu pointwise/colour_program.cu
  pointwise/drawing.cu pointwise/gray_table.cu pointwise/program.cu
  probes/trial_kernels.cu probes/trials.cpp
  rank/by_planes.cu rank/median.cu rank/median_network.cu rank/morphology.cu
  rank/running_window.cu rank/sampled_morphology.cu rank/spreading.cu
  raw/mosaic.cu
  runtime/borrowing.cpp runtime/constant_ring.cpp runtime/cuda_backend.cpp runtime/device.cpp
  runtime/diagnosis.cpp runtime/memory_kernels.cu runtime/repack.cu runtime/span_recorder.cpp runtime/transfers.cpp
  statistics/components.cu statistics/distance.cu statistics/histograms.cu statistics/moments.cu
  statistics/noise.cu
  user/buffers.cu user/card_facts.cpp user/driver.cpp user/nvrtc.cpp user/raw_device.cpp
  user/user_launcher.cpp)
target_link_libraries(warplight_kernels PUBLIC warplight_core PRIVATE CUDA::cudart_static CUDA::nvtx3)

# A GeForce card computes doubles at 1/32 or 1/64 of its speed, so ptxas warns of any.
get_target_property(without_doubles warplight_kernels SOURCES)
list(FILTER without_doubles INCLUDE REGEX "\\.cu$")
# These use them once for a block, or for the rare pixel that core/ops/warps/estimate.h is unsure of.
list(REMOVE_ITEM without_doubles geometry/warp.cu statistics/histograms.cu statistics/moments.cu)
set_source_files_properties(${without_doubles} PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-double-precision-use)

list(JOIN CMAKE_CUDA_ARCHITECTURES ", sm_" architectures)
set_source_files_properties(runtime/device.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLIGHT_CUDA_ARCHITECTURES="sm_${architectures}")
# CUDAToolkit_BIN_DIR may hold only a link to nvcc, as conda's does, through which it finds no headers.
cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH toolkit_programs)
set_source_files_properties(user/nvrtc.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARPLIGHT_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\";WARPLIGHT_TOOLKIT_PROGRAMS=\"${toolkit_programs}\"")
