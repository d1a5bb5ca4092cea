# find_package(Kiln): the targets Kiln::kiln and Kiln::kilnc, and the function kiln_add_sources.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Kiln_FOUND FALSE)
  set(Kiln_NOT_FOUND_MESSAGE "Kiln needs CMake 3.21 or later.")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/KilnTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KilnAddSources.cmake")
