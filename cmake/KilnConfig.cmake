# find_package(Kiln): the targets Kiln::kiln and Kiln::kilnc, and the function kiln_add_sources.
# With COMPONENTS MPI, or after find_package(MPI), also Kiln::kiln_mpi.

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(Kiln_FOUND FALSE)
  set(Kiln_NOT_FOUND_MESSAGE "Kiln needs CMake 3.22 or later.")
  return()
endif()

cmake_policy(VERSION 3.22)
include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET Kiln::kiln)
  include("${CMAKE_CURRENT_LIST_DIR}/KilnTargets.cmake")
  # kiln_add_sources may be called for a target of any directory.
  set_target_properties(Kiln::kiln Kiln::kilnc PROPERTIES IMPORTED_GLOBAL ON)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/KilnAddSources.cmake")

set(Kiln_MPI_FOUND FALSE)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/KilnMpiTargets.cmake")
  if("MPI" IN_LIST Kiln_FIND_COMPONENTS)
    find_package(MPI QUIET COMPONENTS C)
  endif()
  if(TARGET MPI::MPI_C)
    include("${CMAKE_CURRENT_LIST_DIR}/KilnMpiTargets.cmake")
    set(Kiln_MPI_FOUND TRUE)
  endif()
endif()
foreach(kiln_component IN LISTS Kiln_FIND_COMPONENTS)
  if(Kiln_FIND_REQUIRED_${kiln_component} AND NOT Kiln_${kiln_component}_FOUND)
    set(Kiln_FOUND FALSE)
    string(CONCAT Kiln_NOT_FOUND_MESSAGE "Kiln's component '${kiln_component}' is missing. The only one is MPI, "
                                         "which needs MPI both here and where Kiln was built.")
  endif()
endforeach()
