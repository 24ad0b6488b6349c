add_executable(warplight_bench
  main.cpp checks.cpp timing.cpp work.cpp opencv_rows.cpp opencv_table.cpp
  auto_table.cpp batch_table.cpp compare_table.cpp editor_table.cpp program_run.cpp
  raw_file_table.cpp)
target_link_libraries(warplight_bench PRIVATE
  warplight_test_support warplight_ui Qt6::Test CLI11::CLI11 OpenCV::imgproc TBB::tbb)

if(NOT WARPLIGHT_HAS_CUDA)
  target_sources(warplight_bench PRIVATE gpu_tables_absent.cpp)
  return()
endif()

target_link_libraries(warplight_bench PRIVATE CUDA::cudart_static CUDA::nvtx3)
target_sources(warplight_bench PRIVATE
  code_table.cpp device_timer.cpp floor_cells.cpp graphs_table.cpp jpeg_table.cpp launches_table.cpp
  npp_calls.cpp npp_rows.cpp npp_table.cpp npp_vision_table.cpp pipelines_table.cpp pixels_table.cpp
  raw_table.cpp sweeps_table.cpp bare_copies.cpp scale_table.cpp streams_table.cpp)

# Not every toolkit has NPP.
if(TARGET CUDA::nppif)
  add_executable(npp_peer npp_peer.cu)
  target_link_libraries(npp_peer PRIVATE
    warplight_options CUDA::nppial CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppig CUDA::nppim CUDA::nppist
    CUDA::nppitc CUDA::nppc)
endif()
if(TARGET CUDA::nvjpeg)
  add_executable(nvjpeg_peer nvjpeg_peer.cu)
  target_link_libraries(nvjpeg_peer PRIVATE warplight_options CUDA::nvjpeg)
endif()
