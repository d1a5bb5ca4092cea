# The installed tree. Every path in it is relative to the file that holds it, so the tree can be moved.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Kiln")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(TARGETS kiln kilnc kiln-cc kiln-info EXPORT KilnTargets)
# All that is installed, without the tests and samples.
add_custom_target(kiln-product)
add_dependencies(kiln-product kiln kilnc kiln-cc kiln-info)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/man/" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/kiln" PATTERN man EXCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/kiln")
install(EXPORT KilnTargets NAMESPACE Kiln:: DESTINATION "${package_dir}")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/KilnConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH include_from_package "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Kiln" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/KilnConfig.cmake.in" "${PROJECT_BINARY_DIR}/package/KilnConfig.cmake" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/KilnConfigVersion.cmake" "${PROJECT_BINARY_DIR}/package/KilnConfig.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/KilnAddSources.cmake" "${CMAKE_CURRENT_LIST_DIR}/KilnTranslate.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH prefix_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH lib_from_prefix "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH bin_from_prefix "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_BINDIR}")
file(RELATIVE_PATH include_from_prefix "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
string(REGEX REPLACE "/$" "" prefix_from_pc "${prefix_from_pc}")

# The runtime is a static library, so Libs names all that it needs.
kiln_runtime_link_flags(runtime_link_flags)
configure_file("${CMAKE_CURRENT_LIST_DIR}/kiln.pc.in" "${PROJECT_BINARY_DIR}/package/kiln.pc" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/kiln.pc" DESTINATION "${pkgconfig_dir}")

# Apart from the rest, so that a project without MPI can still find Kiln.
if(TARGET kiln_mpi)
  add_dependencies(kiln-product kiln_mpi)
  install(TARGETS kiln_mpi EXPORT KilnMpiTargets)
  install(EXPORT KilnMpiTargets NAMESPACE Kiln:: DESTINATION "${package_dir}")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/kiln-mpi.pc.in" "${PROJECT_BINARY_DIR}/package/kiln-mpi.pc" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/kiln-mpi.pc" DESTINATION "${pkgconfig_dir}")
endif()
