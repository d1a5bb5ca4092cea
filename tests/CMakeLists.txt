# Registers every test with CTest. A new file in programs/ or snapshots/ needs no line here.

if(kiln_multi_config)
  message(FATAL_ERROR "The tests need a single-configuration generator. Choose one, or pass -DBUILD_TESTING=OFF.")
endif()

find_package(LibClang REQUIRED QUIET)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_program(KILN_TEST_GCC gcc REQUIRED)
find_program(KILN_TEST_CLANG NAMES clang-19 clang REQUIRED)
find_program(KILN_TEST_SPIRV_VAL spirv-val REQUIRED)

kiln_runtime_link_flags(link_flags)
file(GENERATE OUTPUT build.json CONTENT "{
  \"kilnc\": \"$<TARGET_FILE:kilnc>\",
  \"runtime\": \"$<TARGET_FILE:kiln>\",
  \"link_flags\": \"${link_flags}\",
  \"cmake\": \"${CMAKE_COMMAND}\",
  \"gcc\": \"${KILN_TEST_GCC}\",
  \"clang\": \"${KILN_TEST_CLANG}\",
  \"spirv_val\": \"${KILN_TEST_SPIRV_VAL}\",
  \"libclang_include\": \"${LibClang_INCLUDE_DIR}\",
  \"sanitizers\": \"${KILN_SANITIZE}\"
}
")

# Each folder on the way to its file is a label of the test. The harness needs no site packages, hence -S.
function(kiln_add_check name file)
  add_test(NAME ${name} COMMAND Python3::Interpreter -S "${CMAKE_CURRENT_SOURCE_DIR}/check.py" "${PROJECT_BINARY_DIR}"
                                "${CMAKE_CURRENT_SOURCE_DIR}/${file}" ${ARGN})
  cmake_path(GET file PARENT_PATH folders)
  string(REPLACE "/" ";" folders "${folders}")
  set_tests_properties(${name} PROPERTIES LABELS "${folders}")
endfunction()

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" programs/*.c snapshots/*.c)
list(FILTER cases EXCLUDE REGEX "/parts/")
foreach(case IN LISTS cases)
  string(REGEX REPLACE "\\.c$" "" name "${case}")
  kiln_add_check(${name} "${case}")
endforeach()

kiln_add_check(errors/translator errors/test_translator_errors.py)
kiln_add_check(errors/runtime errors/test_runtime_errors.py)
kiln_add_check(samples/inputs samples/test_sample_inputs.py)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" grids/test_*.py runtime/test_*.py
     tools/test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_|\\.py$" "" name "${script}")
  kiln_add_check(${name} "${script}")
endforeach()
kiln_add_check(compatibility/stored_output compatibility/test_compatibility.py)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
  set_property(DIRECTORY "${folder}" APPEND PROPERTY LABELS unit)
endforeach()

# These take most of the time, and add little under the sanitizers.
if(NOT KILN_SANITIZE)
  kiln_add_check(harness/self harness/test_harness.py)
  foreach(suite Installed Subdirectory FetchContent WithoutTests)
    kiln_add_check(build/${suite} build/test_build.py --only ${suite})
    set_tests_properties(build/${suite} PROPERTIES COST 30)
  endforeach()
  include(KilnMpiTesting)
  kiln_keep_mpi_on_loopback(build/Installed)
  kiln_add_check(fuzz/parsers fuzz/test_fuzz.py)
  kiln_add_check(build/packages build/test_packages.py)
  kiln_add_check(docs/examples docs/test_manual.py)
  foreach(suite BuildSystems Flags Database)
    kiln_add_check(wrapper/${suite} build/test_wrapper.py --only ${suite})
  endforeach()
  add_subdirectory(numerics)
  set_property(DIRECTORY numerics APPEND PROPERTY LABELS numerics)
  add_subdirectory(property)
  add_subdirectory(bench)
endif()
