add_library(warplight_cpu STATIC
  alpha.cpp cpu_backend.cpp definitions.cpp float_range.cpp host_backend.cpp parallel.cpp
  reference_backend.cpp strips.cpp tones.cpp two_tap_shrink.cpp
  program.cpp planar_row.cpp opencv_routine.cpp sample_routine.cpp shuffles.cpp table_routine.cpp
  camera_formats.cpp colour_routine.cpp convolve.cpp edge_preserving.cpp estimate.cpp geometry.cpp
  morphology.cpp rotate.cpp smoothing.cpp warp.cpp whole_image.cpp)
target_link_libraries(warplight_cpu PUBLIC warplight_core PRIVATE OpenCV::imgproc TBB::tbb)

# With its generic tuning, GCC leaves a loop that looks values up in a table unvectorised.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(planar_row.cpp PROPERTIES COMPILE_OPTIONS -mtune=skylake)
endif()
