# kiln-bench, with the hand-written Vulkan peer and its shaders. peers/Makefile builds the other peers as modules.

find_package(Vulkan REQUIRED)
find_program(KILN_TEST_GLSLANG NAMES glslangValidator glslang REQUIRED)
find_program(KILN_TEST_MAKE NAMES gmake make REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp)
set(shader_headers "")
set(inclusions "")
foreach(source IN LISTS shaders)
  cmake_path(GET source STEM shader)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${shader}.spirv.h")
  add_custom_command(OUTPUT "${header}" DEPENDS "${source}" shaders/group.glsl VERBATIM
                     COMMAND "${KILN_TEST_GLSLANG}" --quiet --target-env vulkan1.2 --vn ${shader}_spirv -o "${header}"
                             "${source}")
  list(APPEND shader_headers "${header}")
  string(APPEND inclusions "#include \"${shader}.spirv.h\"\n")
endforeach()
file(CONFIGURE OUTPUT all.spirv.h CONTENT "${inclusions}")
add_custom_target(kiln-bench-shaders DEPENDS ${shader_headers})

add_library(bench_headers INTERFACE)
target_include_directories(bench_headers INTERFACE . "${PROJECT_SOURCE_DIR}/samples")

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c)
kiln_add_marked_objects(bench_kernels SOURCES ${kernels} LIBRARIES bench_headers)
kiln_add_marked_objects(bench_workloads SOURCES workloads/fft_stage.c workloads/grid.c workloads/streams.c
                        LIBRARIES bench_headers)
kiln_add_marked_objects(bench_exact_math SOURCES workloads/math.c LIBRARIES bench_headers
                        DEFINITIONS MATH_WORKLOAD=exact_math_workload)
kiln_add_marked_objects(bench_fast_math SOURCES workloads/math.c LIBRARIES bench_headers
                        DEFINITIONS MATH_WORKLOAD=fast_math_workload OPTIONS --fast-math)
# What a user's build would pass, whatever Kiln's own build type is.
target_compile_options(bench_kernels PRIVATE -O2 -g0)
target_compile_options(bench_workloads PRIVATE -O2 -g0)

file(GLOB harness CONFIGURE_DEPENDS *.c vulkan/*.c)
add_executable(kiln-bench ${harness} workloads/inputs.c workloads/shaders.c workloads/suite.c)
add_dependencies(kiln-bench kiln-bench-shaders)
target_include_directories(kiln-bench SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
kiln_strict_warnings(kiln-bench)
target_link_libraries(kiln-bench PRIVATE bench_headers bench_kernels bench_workloads bench_exact_math bench_fast_math
                                         sample_support Vulkan::Vulkan ${CMAKE_DL_LIBS})
target_compile_definitions(kiln-bench PRIVATE
  _GNU_SOURCE
  BENCH_CHECKOUT="${PROJECT_SOURCE_DIR}"
  BENCH_SCRATCH="${CMAKE_CURRENT_BINARY_DIR}"
  BENCH_KILNC="$<TARGET_FILE:kilnc>"
  BENCH_CLANG="${KILN_TEST_CLANG}")

set(make_peers "${KILN_TEST_MAKE}" --silent -C "${CMAKE_CURRENT_SOURCE_DIR}/peers" "CC=${KILN_TEST_GCC}"
               "OUT=${CMAKE_CURRENT_BINARY_DIR}/peers")
add_custom_target(kiln-bench-plain-peers ALL COMMAND ${make_peers} plain openmp VERBATIM)
add_custom_target(kiln-bench-peers COMMAND ${make_peers} all VERBATIM)
add_dependencies(kiln-bench-peers kiln-bench-plain-peers)

# No timing: these check that Kiln and the peers that are always built get every row right.
kiln_add_validated_test(bench/results kiln-bench --quick paths)
kiln_add_validated_test(bench/kernels kiln-bench --quick cpu gpu grid-gpu auto plain openmp glsl --chart=chart.svg)
add_test(NAME bench/pack COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test_pack.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(bench/pack PROPERTIES LABELS bench COST 20)

add_subdirectory(scale)
