# `cpack` in the build folder makes a .deb and a tarball of the installed tree.

set(CPACK_PACKAGE_NAME kiln)
set(CPACK_PACKAGE_VENDOR Kiln)
set(CPACK_PACKAGE_CONTACT "The Kiln project" CACHE STRING "The maintainer that the packages name")
set(CPACK_PACKAGE_DESCRIPTION
    "Kiln translates the parallel loops of marked C functions into kernels for\nVulkan and for the CPU. This package has the translator, the compiler\nwrapper, the headers and the runtime library.")
set(CPACK_PACKAGE_FILE_NAME "kiln-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR TGZ)
find_program(KILN_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(KILN_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

find_package(LibClang REQUIRED QUIET)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the programs' link tables do not show: libclang's own headers, a compiler, and Vulkan, which is loaded on demand.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LibClang_VERSION}-dev, libc6-dev, gcc | clang")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkgconf, libopenmpi-dev")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build[^/]*|\\.git|\\.cache|compile_commands\\.json)(/|$)")

include(CPack)
