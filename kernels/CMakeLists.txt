if(NOT WARPLIGHT_HAS_CUDA)
  add_library(warplight_kernels STATIC device_absent.cpp diagnosis.cpp)
  target_link_libraries(warplight_kernels PUBLIC warplight_core)
  return()
endif()

add_library(warplight_kernels STATIC
  constant_ring.cpp cuda_backend.cpp device.cpp diagnosis.cpp span_recorder.cpp transfers.cpp
  trials.cpp memory_kernels.cu trial_kernels.cu byte_program.cu program.cu
  bilateral.cu box.cu by_pixel.cu canny.cu convolve.cu histograms.cu median.cu median_network.cu
  morphology.cu resize.cu resize_gather.cu rotate.cu running_window.cu smoothing.cu spreading.cu stencil.cu
  tensor_blur.cu tone_counter.cu)
target_link_libraries(warplight_kernels PUBLIC warplight_core CUDA::cudart_static CUDA::nvtx3)

list(JOIN CMAKE_CUDA_ARCHITECTURES ", sm_" architectures)
set_source_files_properties(device.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLIGHT_CUDA_ARCHITECTURES="sm_${architectures}")
