# The `auto` setting: its rules on simulated machines, and the whole of it with the real driver posing as a card.

find_package(cmocka CONFIG REQUIRED)

add_executable(auto_choice_test choice_test.c machine.c)
kiln_add_marked_objects(auto_kernels SOURCES kernels.c)
add_executable(auto_calls_test calls_test.c $<TARGET_OBJECTS:auto_kernels>)

foreach(suite choice calls)
  target_include_directories(auto_${suite}_test PRIVATE "$<TARGET_PROPERTY:kiln,INCLUDE_DIRECTORIES>")
  target_compile_definitions(auto_${suite}_test PRIVATE _GNU_SOURCE)
  target_link_libraries(auto_${suite}_test PRIVATE kiln ${CMOCKA_LIBRARIES})
  kiln_strict_warnings(auto_${suite}_test)
  add_test(NAME unit/auto/${suite} COMMAND auto_${suite}_test)
endforeach()
set_tests_properties(unit/auto/calls PROPERTIES ENVIRONMENT
  "KILN_DEVICE=;KILN_THREADS=2;KILN_MEMORY=copy;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR};LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/harness/leaks.supp")
