# kiln-bench-scale: data larger than the device, very large arrays, MPI ranks and very many calls.

kiln_add_marked_objects(scale_kernels SOURCES kernels.c)
target_compile_options(scale_kernels PRIVATE -O2 -g0)

add_executable(kiln-bench-scale calls.c child.c growth.c main.c ranks.c streaming.c ../timing.c)
kiln_strict_warnings(kiln-bench-scale)
target_link_libraries(kiln-bench-scale PRIVATE bench_headers scale_kernels sample_support)
target_compile_definitions(kiln-bench-scale PRIVATE _GNU_SOURCE BENCH_MPIEXEC="${MPIEXEC_EXECUTABLE}"
                                                    BENCH_QUEENS="$<TARGET_FILE:mpi_queens>")
add_dependencies(kiln-bench-scale mpi_queens)

# No timing: this checks every part's results at small sizes.
include(KilnMpiTesting)
kiln_add_validated_test(bench/scale kiln-bench-scale --quick)
kiln_keep_mpi_on_loopback(bench/scale)
