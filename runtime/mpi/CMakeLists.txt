# kiln_mpi, for KILN_MPI_LAUNCH. It is built where MPI is found, unless KILN_MPI is OFF.

option(KILN_MPI "Build kiln_mpi if MPI is found" ON)
if(KILN_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT KILN_MPI OR NOT MPI_C_FOUND)
  message(STATUS "Kiln: building without kiln_mpi")
  return()
endif()

add_library(kiln_mpi STATIC ballot.c exchange.c launch.c pooling.c regions.c sharing.c)
add_library(Kiln::kiln_mpi ALIAS kiln_mpi)
set_target_properties(kiln_mpi PROPERTIES POSITION_INDEPENDENT_CODE ON C_STANDARD 11 C_EXTENSIONS ON)
set_target_properties(MPI::MPI_C PROPERTIES IMPORTED_GLOBAL ON)
target_compile_definitions(kiln_mpi PRIVATE _GNU_SOURCE)
target_include_directories(kiln_mpi PRIVATE ..)
target_link_libraries(kiln_mpi PUBLIC kiln MPI::MPI_C)
kiln_strict_warnings(kiln_mpi)
