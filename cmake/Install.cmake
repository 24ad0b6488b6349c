# What `cmake --install` puts in place for the program, and the .deb that CPack makes of it.

set(sources ${PROJECT_SOURCE_DIR}/resources)
set(share ${CMAKE_INSTALL_DATADIR})

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(warplight PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
install(TARGETS warplight)
install(FILES ${sources}/install/warplight.desktop DESTINATION ${share}/applications)
install(FILES ${sources}/install/org.warplight.Warplight.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES ${sources}/icons/warplight.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES ${sources}/icons/warplight.png DESTINATION ${share}/icons/hicolor/256x256/apps)
install(FILES ${sources}/install/completion.bash DESTINATION ${share}/bash-completion/completions
        RENAME warplight)
install(FILES ${PROJECT_BINARY_DIR}/app/warplight.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${share}/doc/warplight)
install(FILES LICENSE DESTINATION ${share}/doc/warplight RENAME copyright)
install(DIRECTORY docs examples DESTINATION ${share}/doc/warplight)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME warplight)
set(CPACK_PACKAGE_CONTACT "The Warplight project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU image editor that shows what every edit costs")
set(CPACK_PACKAGE_DESCRIPTION
  "Warplight runs chains of image operations with CUDA, shows where the pixels
differ from the CPU's, and charts upload, kernel and download times. Without
an NVIDIA card and its driver, everything runs on the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
# The driver is loaded at run time, and is no dependency: Debian's own is too old for CUDA 13.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
