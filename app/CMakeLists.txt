add_executable(warplight
  main.cpp command.cpp command_line.cpp compare.cpp batch_display.cpp interrupt.cpp manual_page.cpp
  apply.cpp batch.cpp check.cpp doctor.cpp edit.cpp ops.cpp profile.cpp stream.cpp)
# The shared library comes first, so nothing is taken from the archives that it is made of.
target_link_libraries(warplight PRIVATE warplight_shared warplight_render warplight_ui CLI11::CLI11)
target_compile_definitions(warplight PRIVATE WARPLIGHT_VERSION="${PROJECT_VERSION}")

# The program writes its manual page from its own table of commands.
add_custom_command(TARGET warplight POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:warplight> --man > warplight.1
  COMMAND gzip -9nf warplight.1)
