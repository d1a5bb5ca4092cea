# The entry points on their own.

find_package(cmocka CONFIG REQUIRED)

foreach(suite launch_shape)
  add_executable(calls_${suite}_test ${suite}_test.c)
  target_link_libraries(calls_${suite}_test PRIVATE kiln ${CMOCKA_LIBRARIES})
  kiln_strict_warnings(calls_${suite}_test)
  add_test(NAME unit/calls/${suite} COMMAND calls_${suite}_test)
  set_tests_properties(unit/calls/${suite} PROPERTIES ENVIRONMENT "KILN_DEVICE=cpu;KILN_TRACE=")
endforeach()

# A second build of the runtime, under ThreadSanitizer, which cannot be combined with the other sanitizers.
if(NOT KILN_SANITIZE)
  get_target_property(sources kiln SOURCES)
  list(FILTER sources EXCLUDE REGEX "sort/|generated/|mpi/")
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/runtime/" REGEX "^[^/]")
  set(scenarios "${PROJECT_SOURCE_DIR}/tests/runtime/async.c")
  add_custom_command(OUTPUT async.c COMMAND kilnc "${scenarios}" -o async.c DEPENDS kilnc "${scenarios}" VERBATIM)
  add_executable(calls_threads async.c ${sources})
  set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
  target_include_directories(calls_threads PRIVATE "$<TARGET_PROPERTY:kiln,INCLUDE_DIRECTORIES>")
  target_compile_options(calls_threads PRIVATE -fsanitize=thread -O0 -g1)
  target_link_options(calls_threads PRIVATE -fsanitize=thread)
  target_link_libraries(calls_threads PRIVATE kiln m)
  add_test(NAME unit/calls/threads COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tests/check.py"
                                           "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/test_threads.py")
endif()
