# The samples that run on any number of MPI ranks, each with a quick run on three as a test.

if(NOT TARGET kiln_mpi)
  return()
endif()

include(KilnMpiTesting)

function(kiln_add_mpi_sample name source)
  kiln_add_marked_objects(${name}_objects SOURCES ${source} LIBRARIES sample_support Kiln::kiln_mpi)
  add_executable(${name} $<TARGET_OBJECTS:${name}_objects>)
  target_link_libraries(${name} PRIVATE sample_support Kiln::kiln_mpi)
  kiln_add_mpi_test(samples/${name} 3 ${name} ${ARGN})
endfunction()

kiln_add_mpi_sample(mpi_matmul matmul.c 101)
kiln_add_mpi_sample(mpi_queens queens.c 10)
