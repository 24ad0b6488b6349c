if(NOT WARPLIGHT_HAS_CUDA)
  return()
endif()

add_executable(warplight_bench main.cpp timing.cpp)
target_link_libraries(warplight_bench PRIVATE warplight_test_support CLI11::CLI11)

# Not every toolkit has NPP.
if(TARGET CUDA::nppif)
  add_executable(npp_peer npp_peer.cu)
  target_link_libraries(npp_peer PRIVATE
    warplight_options CUDA::nppicc CUDA::nppif CUDA::nppig CUDA::nppim CUDA::nppitc CUDA::nppc)
endif()
