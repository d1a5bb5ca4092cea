# Each sample is one program, with one quick run as a test.

find_package(PNG REQUIRED)

add_library(sample_support STATIC support/common.c support/picture.c support/table.c support/wav.c)
kiln_strict_warnings(sample_support)
target_include_directories(sample_support INTERFACE .)
target_link_libraries(sample_support PUBLIC Kiln::kiln m PRIVATE PNG::PNG)

# kiln_add_sample(<name> <marked file> [PLAIN <file>...] TEST <argument>...)
function(kiln_add_sample name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PLAIN;TEST")
  kiln_add_marked_objects(${name}_objects SOURCES ${source} LIBRARIES sample_support)
  add_executable(${name} ${arg_PLAIN} $<TARGET_OBJECTS:${name}_objects>)
  kiln_strict_warnings(${name})
  target_link_libraries(${name} PRIVATE sample_support)
  kiln_add_validated_test(samples/${name} ${name} ${arg_TEST})
endfunction()

kiln_add_sample(vector_add vector_add.c TEST 100003)
kiln_add_sample(fft fft.c TEST 12)
kiln_add_sample(point_cloud point_cloud.c TEST 10007)
kiln_add_sample(julia julia.c TEST 200 julia-test.png)
kiln_add_sample(blur_resize blur_resize.c TEST julia-test.png blurred-test.png 130 1.5)
kiln_add_sample(heat heat.c TEST 67 21)
kiln_add_sample(conjugate_gradient conjugate_gradient.c TEST 30)
kiln_add_sample(query query.c TEST 100003)
kiln_add_sample(barnes_hut barnes_hut/main.c PLAIN barnes_hut/quadtree.c TEST 3000)

kiln_add_validated_test(samples/barnes_hut_smallest barnes_hut 100)
set_tests_properties(samples/julia PROPERTIES FIXTURES_SETUP picture)
set_tests_properties(samples/blur_resize PROPERTIES FIXTURES_REQUIRED picture)
