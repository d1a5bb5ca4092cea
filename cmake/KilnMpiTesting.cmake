# Tests that start MPI ranks.

# Open MPI's settings for this machine alone, however few its cores. It leaks by design, so the leak checker is off.
function(kiln_keep_mpi_on_loopback test)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT_MODIFICATION
               OMPI_ALLOW_RUN_AS_ROOT=set:1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=set:1
               OMPI_MCA_rmaps_base_oversubscribe=set:1 PRTE_MCA_rmaps_default_mapping_policy=set::oversubscribe
               OMPI_MCA_mpi_yield_when_idle=set:1 OMPI_MCA_hwloc_base_binding_policy=set:none
               OMPI_MCA_pml=set:ob1 OMPI_MCA_btl=set:self,tcp OMPI_MCA_btl_tcp_if_include=set:lo
               OMPI_MCA_oob_tcp_if_include=set:lo ASAN_OPTIONS=set:detect_leaks=0)
endfunction()

# kiln_add_mpi_test(<name> <ranks> <target> <argument>...)
function(kiln_add_mpi_test name ranks target)
  kiln_add_validated_test(${name} "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${target}>
                          ${ARGN})
  kiln_keep_mpi_on_loopback(${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endfunction()
