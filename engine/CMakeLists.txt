# The presets are ordinary .chain files, built into the program as text.
file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.chain)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
foreach(file IN LISTS preset_files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND presets "{\"${name}\", R\"chain(${text})chain\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@presets@" @ONLY)

add_library(warplight_engine STATIC
  backends.cpp workspace.cpp backlog.cpp cutting.cpp scheduler.cpp streamer.cpp threads.cpp
  batch.cpp batch_files.cpp forecast.cpp streamer_pool.cpp
  chain_file.cpp cube_file.cpp file_bytes.cpp image_load.cpp image_save.cpp sample_image.cpp
  display_table.cpp editing.cpp host_memory.cpp pyramid.cpp
  output_file.cpp batch_record.cpp report_files.cpp machine.cpp operation_report.cpp statistics.cpp text_table.cpp
  colour/conversion.cpp colour/profiles.cpp colour/statement.cpp
  formats/bmp.cpp formats/camera_raw.cpp formats/exr.cpp formats/heif.cpp formats/jpeg.cpp
  formats/png.cpp formats/pnm.cpp formats/reading.cpp formats/tiff_read.cpp formats/tiff_samples.cpp
  formats/tiff_write.cpp formats/vips.cpp formats/webp.cpp formats/writing.cpp
  metadata/exif.cpp metadata/iptc.cpp metadata/outgoing.cpp metadata/tiff_structure.cpp
  metadata/xmp.cpp
  comparison/allowance.cpp comparison/layout_slips.cpp comparison/place_slips.cpp
  comparison/comparison.cpp comparison/contender.cpp comparison/discrepancy.cpp
  comparison/error_pyramid.cpp comparison/heat_map.cpp comparison/pattern.cpp
  comparison/reports.cpp comparison/similarity.cpp comparison/words.cpp
  profiling/checks.cpp profiling/measurement.cpp profiling/profile.cpp profiling/profiler.cpp
  profiling/sampler.cpp profiling/steps.cpp profiling/sweep.cpp profiling/transfers.cpp
  profiling/verdict.cpp
  profiling/baseline.cpp profiling/csv.cpp profiling/json.cpp profiling/table.cpp
  profiling/trace_events.cpp)
target_include_directories(warplight_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warplight_engine
  PUBLIC warplight_core warplight_cpu warplight_kernels
  PRIVATE PkgConfig::VIPS PkgConfig::FILE_LIBRARIES TIFF::TIFF nlohmann_json::nlohmann_json)
set_source_files_properties(machine.cpp PROPERTIES
  COMPILE_DEFINITIONS "WARPLIGHT_VERSION=\"${PROJECT_VERSION}\";WARPLIGHT_BUILD_TYPE=\"$<CONFIG>\"")
