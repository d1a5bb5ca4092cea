# The runtime on its own: descriptors and shaders written by hand stand in for the translator's.

find_package(cmocka CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_program(KILN_TEST_GLSLANG glslangValidator REQUIRED)

set(shaders)
function(add_shader name source)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${name}.h")
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${KILN_TEST_GLSLANG}" --quiet --target-env vulkan1.2 ${ARGN} --vn ${name} -o "${header}"
            "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source}"
    DEPENDS shaders/${source} shaders/contract.glsl
    VERBATIM)
  set(shaders ${shaders} "${header}" PARENT_SCOPE)
endfunction()
add_shader(map_spirv map.comp)
add_shader(map_by_address_spirv map.comp -DARGS_BY_ADDRESS)
add_shader(survey_spirv filter.comp -DSURVEY)
add_shader(filter_spirv filter.comp)
add_shader(rows_spirv rows.comp)
add_shader(talk_spirv talk.comp)

add_library(runtime_fixtures STATIC nests.c support.c talk.c ${shaders})
target_include_directories(runtime_fixtures PUBLIC "${CMAKE_CURRENT_BINARY_DIR}"
                           "$<TARGET_PROPERTY:kiln,INCLUDE_DIRECTORIES>")
target_compile_definitions(runtime_fixtures PUBLIC _GNU_SOURCE)
target_link_libraries(runtime_fixtures PUBLIC kiln ${CMOCKA_LIBRARIES} Threads::Threads)
kiln_strict_warnings(runtime_fixtures)

set(environment
    KILN_DEVICE= KILN_TRACE= KILN_MEMORY= KILN_MEMORY_LIMIT= KILN_STACK_SIZE=
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
    "LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/../../harness/leaks.supp")

# Runs SUITE_test.c with these further environment variables.
function(add_runtime_test name suite)
  if(NOT TARGET runtime_${suite}_test)
    add_executable(runtime_${suite}_test ${suite}_test.c)
    target_link_libraries(runtime_${suite}_test PRIVATE runtime_fixtures)
    kiln_strict_warnings(runtime_${suite}_test)
  endif()
  add_test(NAME unit/runtime/${name} COMMAND runtime_${suite}_test)
  set_tests_properties(unit/runtime/${name} PROPERTIES ENVIRONMENT "${environment};${ARGN}" TIMEOUT 300
                       FAIL_REGULAR_EXPRESSION "VUID-;SYNC-HAZARD;Validation Error")
endfunction()

foreach(suite geometry parts calls footprint print)
  add_runtime_test(${suite} ${suite})
endforeach()
add_runtime_test(caches caches KILN_CPU_CACHE=1M)
foreach(suite kernels residency random)
  add_runtime_test(${suite} ${suite})
  add_runtime_test(${suite}-copy ${suite} KILN_MEMORY=copy)
endforeach()
add_runtime_test(random-limit random KILN_MEMORY=copy KILN_MEMORY_LIMIT=40K)
add_runtime_test(talk talk)
add_runtime_test(talk-limit talk KILN_MEMORY=copy KILN_MEMORY_LIMIT=160K)
add_runtime_test(eviction eviction KILN_MEMORY=copy KILN_MEMORY_LIMIT=1M)
