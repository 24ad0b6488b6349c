# The presets are ordinary .chain files, built into the program as text.
file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.chain)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
foreach(file IN LISTS preset_files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND presets "{\"${name}\", R\"chain(${text})chain\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@presets@" @ONLY)

# So is the text that is compiled round the user's pixel function.
foreach(file core/code/pixel_call.h resources/code/pixel.h resources/code/on_host.h
             resources/code/on_device.cuh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  cmake_path(GET file STEM name)
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  string(APPEND code_texts "constexpr std::string_view ${name}_text = R\"code(${text})code\";\n")
endforeach()
file(CONFIGURE OUTPUT code_texts.inc CONTENT "@code_texts@" @ONLY)

add_library(warplight_engine STATIC
  batch/batch.cpp batch/batch_files.cpp batch/batch_record.cpp
  checking/candidates.cpp checking/code_check.cpp checking/code_report.cpp checking/code_timer.cpp
  code/child_process.cpp code/code_cache.cpp code/code_loader.cpp code/compilers.cpp
  code/device_code.cpp code/diagnostics.cpp
  code/expression.cpp code/fault_guard.cpp code/kernel_arguments.cpp code/kernel_check.cpp
  code/kernel_code.cpp code/kernel_faults.cpp code/kernel_setup.cpp code/kernel_source.cpp
  code/pixel_code.cpp code/pixel_routine.cpp code/sandbox.cpp code/sliders.cpp code/source.cpp
  code/tokens.cpp code/trust.cpp
  colour/conversion.cpp colour/display_table.cpp colour/profiles.cpp colour/statement.cpp
  comparison/allowance.cpp comparison/compared_run.cpp comparison/comparison.cpp
  comparison/discrepancy.cpp comparison/error_pyramid.cpp comparison/heat_map.cpp
  comparison/layout_slips.cpp comparison/pattern.cpp comparison/place_slips.cpp
  comparison/reports.cpp comparison/similarity.cpp comparison/table_difference.cpp
  comparison/words.cpp
  editing/adjustments.cpp editing/corners.cpp editing/framing.cpp editing/geometry.cpp
  editing/lens_change.cpp editing/local_edits.cpp editing/look.cpp editing/preset_layer.cpp
  editing/pyramid.cpp editing/range_sketch.cpp editing/raw_balance.cpp editing/rearranging.cpp
  editing/scaling.cpp editing/shape_sketches.cpp editing/sketch.cpp editing/step_order.cpp
  editing/stroke_sketches.cpp editing/vocabulary.cpp editing/white_balance.cpp
  files/chain_file.cpp files/cube_file.cpp files/file_bytes.cpp files/frame_files.cpp
  files/image_load.cpp files/image_save.cpp files/output_file.cpp files/output_formats.cpp
  files/presets.cpp files/raw_layout.cpp files/sample_image.cpp files/step_files.cpp
  files/formats/avif_write.cpp
  files/formats/bmp.cpp files/formats/camera_raw.cpp files/formats/exr.cpp files/formats/heif.cpp
  files/formats/jpeg.cpp files/formats/jpeg_decoding.cpp files/formats/npy.cpp
  files/formats/png.cpp files/formats/pnm.cpp files/formats/raw.cpp files/formats/reading.cpp
  files/formats/tiff_read.cpp files/formats/tiff_samples.cpp files/formats/tiff_write.cpp
  files/formats/vips.cpp files/formats/webp.cpp files/formats/writing.cpp
  files/metadata/camera.cpp files/metadata/exif.cpp files/metadata/iptc.cpp files/metadata/outgoing.cpp
  files/metadata/tiff_structure.cpp files/metadata/xmp.cpp
  profiling/baseline.cpp profiling/checks.cpp profiling/csv.cpp profiling/frames.cpp profiling/json.cpp
  profiling/timed_chain.cpp profiling/profile.cpp profiling/profiler.cpp profiling/sampler.cpp
  profiling/statistics.cpp profiling/steps.cpp profiling/sweep.cpp profiling/table.cpp
  profiling/trace_events.cpp profiling/transfers.cpp profiling/verdict.cpp
  raw/binning.cpp raw/developing.cpp raw/lens_database.cpp raw/metering.cpp raw/raw_file.cpp
  raw/recognition.cpp raw/unpacking.cpp
  reports/machine.cpp reports/measurements.cpp reports/operation_examples.cpp
  reports/operation_report.cpp reports/report_files.cpp reports/programs.cpp reports/text_table.cpp
  run/backends.cpp run/backlog.cpp run/chain_runner.cpp run/coded_run.cpp run/cutting.cpp
  run/file_run.cpp run/forecast.cpp run/frame_stream.cpp run/host_memory.cpp run/overlapped_run.cpp
  run/scheduler.cpp run/step_by_step.cpp run/streamer.cpp run/streamer_pool.cpp run/threads.cpp run/workspace.cpp)
target_include_directories(warplight_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warplight_engine
  PUBLIC warplight_core warplight_cpu warplight_kernels warplight_sandbox
  PRIVATE PkgConfig::VIPS PkgConfig::FILE_LIBRARIES JPEG::JPEG TIFF::TIFF TBB::tbb
          nlohmann_json::nlohmann_json)
set_source_files_properties(reports/machine.cpp PROPERTIES
  COMPILE_DEFINITIONS "WARPLIGHT_VERSION=\"${PROJECT_VERSION}\";WARPLIGHT_BUILD_TYPE=\"$<CONFIG>\"")
file(RELATIVE_PATH to_programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_source_files_properties(code/sandbox.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLIGHT_TO_PROGRAMS="${to_programs}")
precompile(warplight_engine)
add_dependencies(warplight_engine warplight-sandbox)
