# find_package(Kiln): the targets Kiln::kiln and Kiln::kilnc, and the function kiln_add_sources.

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(Kiln_FOUND FALSE)
  set(Kiln_NOT_FOUND_MESSAGE "Kiln needs CMake 3.22 or later.")
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET Kiln::kiln)
  include("${CMAKE_CURRENT_LIST_DIR}/KilnTargets.cmake")
  # kiln_add_sources may be called for a target of any directory.
  set_target_properties(Kiln::kiln Kiln::kilnc PROPERTIES IMPORTED_GLOBAL ON)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/KilnAddSources.cmake")
