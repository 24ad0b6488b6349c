add_library(warplight_cpu STATIC
  cpu_backend.cpp definitions.cpp host_backend.cpp lanes.cpp program.cpp reference_backend.cpp strips.cpp
  convolve.cpp edge_preserving.cpp geometry.cpp morphology.cpp smoothing.cpp whole_image.cpp)
target_link_libraries(warplight_cpu PUBLIC warplight_core PRIVATE OpenCV::imgproc TBB::tbb)
