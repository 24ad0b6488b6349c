# The library, its header, the helper that tries the user's code, and what find_package reads.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Warplight)

install(TARGETS warplight_shared EXPORT Warplight INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS warplight-sandbox)
install(DIRECTORY include/warplight TYPE INCLUDE)
install(EXPORT Warplight NAMESPACE Warplight:: FILE WarplightConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(WarplightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/WarplightConfigVersion.cmake DESTINATION ${package_folder})
