# kiln-bench, with the hand-written Vulkan peer and its shaders.

find_package(Vulkan REQUIRED)
find_program(KILN_TEST_GLSLANG NAMES glslangValidator glslang REQUIRED)

set(shader_headers "")
foreach(shader add fft_stage histogram math matmul scan sum)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${shader}.spirv.h")
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}.comp")
  add_custom_command(OUTPUT "${header}" DEPENDS "${source}" VERBATIM
                     COMMAND "${KILN_TEST_GLSLANG}" --quiet --target-env vulkan1.2 --vn ${shader}_spirv -o "${header}"
                             "${source}")
  list(APPEND shader_headers "${header}")
endforeach()
add_custom_target(kiln-bench-shaders DEPENDS ${shader_headers})

kiln_add_marked_objects(bench_workloads SOURCES workloads/maps.c workloads/streams.c)
kiln_add_marked_objects(bench_exact_math SOURCES workloads/math.c DEFINITIONS MATH_WORKLOAD=exact_math_workload)
kiln_add_marked_objects(bench_fast_math SOURCES workloads/math.c DEFINITIONS MATH_WORKLOAD=fast_math_workload
                        OPTIONS --fast-math)

add_executable(kiln-bench main.c measure.c timing.c translation.c peer/device.c peer/job.c workloads/inputs.c
                          workloads/shaders.c)
add_dependencies(kiln-bench kiln-bench-shaders)
target_include_directories(kiln-bench PRIVATE .)
target_include_directories(kiln-bench SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
kiln_strict_warnings(kiln-bench)
target_link_libraries(kiln-bench PRIVATE bench_workloads bench_exact_math bench_fast_math sample_support Vulkan::Vulkan)
target_compile_definitions(kiln-bench PRIVATE
  _GNU_SOURCE
  BENCH_CHECKOUT="${PROJECT_SOURCE_DIR}"
  BENCH_SCRATCH="${CMAKE_CURRENT_BINARY_DIR}"
  BENCH_KILNC="$<TARGET_FILE:kilnc>"
  BENCH_CLANG="${KILN_TEST_CLANG}")

# No timing: this checks that Kiln and the peer both get every row right.
kiln_add_validated_test(bench/results kiln-bench --quick)
