find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

add_library(warplight_test_support STATIC
  support/backend_test.cpp support/checkout.cpp support/every_operation.cpp support/icc_profile.cpp
  support/images.cpp support/made_files.cpp support/made_raws.cpp
  support/made_up_profile.cpp support/mock_card.cpp support/random_steps.cpp
  support/regions.cpp support/serial_jpeg_codec.cpp support/splits.cpp support/two_pages.cpp)
target_include_directories(warplight_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(support/checkout.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(warplight_test_support
  PUBLIC warplight_engine GTest::gtest PRIVATE PkgConfig::VIPS PkgConfig::FILE_LIBRARIES JPEG::JPEG TIFF::TIFF)

precompile(warplight_test_support <gtest/gtest.h> <random>)

if(WARPLIGHT_HAS_CUDA)
  add_library(warplight_cuda_faults OBJECT
    support/cuda_faults.cpp support/pretended_card.cpp support/small_card.cpp)
  target_link_libraries(warplight_cuda_faults PUBLIC warplight_test_support CUDA::cudart_static)
  foreach(call GetLastError SetDevice MemGetInfo FuncGetAttributes PointerGetAttributes Malloc Free
               MallocHost FreeHost HostRegister MemsetAsync MemcpyAsync Memcpy2DAsync
               StreamCreateWithFlags StreamSynchronize EventCreateWithFlags EventRecord
               EventSynchronize GraphicsGLRegisterImage GraphicsUnregisterResource
               GraphicsMapResources GraphicsUnmapResources CreateSurfaceObject DriverGetVersion
               GetDeviceProperties GetDeviceProperties_v2 GLGetDevices DeviceGetAttribute
               Memcpy2DFromArrayAsync OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
    target_link_options(warplight_cuda_faults INTERFACE LINKER:--wrap=cuda${call})
  endforeach()

  add_library(warplight_old_driver MODULE support/old_driver.cpp)
  set_target_properties(warplight_old_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/old-driver)
endif()

add_executable(warplight_tests
  core/chain_text_test.cpp core/names_test.cpp core/places_test.cpp core/plan_test.cpp
  core/pool_test.cpp
  backends/colour_spaces_test.cpp backends/known_answers_test.cpp backends/formula_answers_test.cpp
  backends/opencv_answers_test.cpp backends/parity_test.cpp backends/properties_test.cpp
  backends/artefacts_test.cpp backends/graphs_test.cpp backends/photographic_test.cpp
  backends/huge_image_test.cpp backends/measurements_test.cpp backends/sweeps_test.cpp
  backends/cpu_strips_test.cpp backends/vision_answers_test.cpp
  code/code_command_test.cpp code/kernel_check_test.cpp code/kernel_run_test.cpp
  code/kernel_setup_test.cpp code/pixel_function_test.cpp code/source_test.cpp
  engine/cancellation_test.cpp engine/comparison_test.cpp engine/diagnosis_test.cpp
  engine/adjustments_test.cpp engine/editing_test.cpp
  engine/operation_report_test.cpp engine/workspace_test.cpp
  engine/cube_file_test.cpp engine/files_test.cpp engine/image_kinds_test.cpp
  engine/reading_test.cpp engine/rearranging_test.cpp engine/writing_test.cpp
  engine/arrays_test.cpp engine/file_run_test.cpp engine/forecast_test.cpp
  engine/frame_stream_test.cpp engine/jpeg_codec_test.cpp
  engine/locale_test.cpp engine/released_files_test.cpp engine/write_faults_test.cpp
  engine/profile_test.cpp engine/profile_reports_test.cpp engine/verdict_test.cpp
  engine/batch_test.cpp engine/crowded_gpu_test.cpp engine/scheduler_test.cpp engine/streamer_test.cpp
  raw/developing_test.cpp raw/lens_test.cpp raw/quality_test.cpp raw/raw_files_test.cpp
  library/library_test.cpp library/programs_test.cpp
  app/batch_command_test.cpp app/command_line_test.cpp app/compare_command_test.cpp
  app/install_test.cpp app/limits_test.cpp app/profile_command_test.cpp
  app/report_files_test.cpp app/setup_test.cpp app/vision_command_test.cpp app/web_export_test.cpp)
if(WARPLIGHT_HAS_CUDA)
  target_sources(warplight_tests PRIVATE
    backends/constant_ring_test.cpp engine/no_gpu_memory_test.cpp)
  target_link_libraries(warplight_tests PRIVATE warplight_cuda_faults)
  add_dependencies(warplight_tests warplight_old_driver)
endif()
target_link_libraries(warplight_tests PRIVATE
  warplight_library warplight_test_support GTest::gtest_main nlohmann_json::nlohmann_json OpenCV::imgproc PkgConfig::VIPS
  PkgConfig::FILE_LIBRARIES TIFF::TIFF)
# Optimising the tests themselves would take longer than it saves them.
target_compile_options(warplight_tests PRIVATE $<$<CONFIG:Release>:-O1>)
precompile(warplight_tests <gtest/gtest.h> <fstream> <random>)
gtest_discover_tests(warplight_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER -CrowdedGpu.*)
add_test(NAME crowded_gpu COMMAND warplight_tests --gtest_filter=CrowdedGpu.*)
set_tests_properties(crowded_gpu PROPERTIES RUN_SERIAL ON SKIP_REGULAR_EXPRESSION SKIPPED)

# Under a sanitizer timings would mean nothing, and the window's tests would take most of the run.
if(NOT WARPLIGHT_SANITIZERS)
  add_subdirectory(bench)
  add_subdirectory(pipelines)
  add_subdirectory(manual)
  add_subdirectory(ui)
endif()
set(python "")
if(WARPLIGHT_PYTHON AND NOT WARPLIGHT_SANITIZERS)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(python ${Python_EXECUTABLE})
  add_test(NAME python COMMAND ${python} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endif()
set_source_files_properties(library/programs_test.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLIGHT_PYTHON="${python}")
add_subdirectory(fuzz)

# So that the compiler's warnings and the linter see it too.
add_library(warplight_example OBJECT ${PROJECT_SOURCE_DIR}/examples/library/count_blobs.cpp)
target_link_libraries(warplight_example PRIVATE Warplight::Warplight warplight_options)
