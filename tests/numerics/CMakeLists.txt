# Tests of the device library and of the vector, matrix and image headers.

cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB devlib_sources CONFIGURE_DEPENDS "${root}/translator/devlib/*.c")
include(generate.cmake)
include_directories("${CMAKE_CURRENT_SOURCE_DIR}" "${generated}" "${root}/include")
# The library's exact sums and products rely on every operation being rounded.
add_compile_options(-ffp-contract=off)

add_library(numerics_devlib STATIC ${devlib_sources} simulated_driver.c)
target_compile_options(numerics_devlib PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/simulated_driver.h")
kiln_strict_warnings(numerics_devlib)

add_library(numerics_harness STATIC harness.c inputs.c worker.c "${generated}/oracles.c")
target_compile_definitions(numerics_harness PRIVATE _DEFAULT_SOURCE)
target_link_libraries(numerics_harness PUBLIC "${MPFR_LIBRARY}" m)
kiln_strict_warnings(numerics_harness)

foreach(name real complex bits strtod vector image)
  add_executable(numerics_${name} ${name}_test.c)
  target_link_libraries(numerics_${name} PRIVATE numerics_devlib numerics_harness "${CMOCKA_LIBRARY}")
  kiln_strict_warnings(numerics_${name})
  add_test(NAME numerics/${name} COMMAND numerics_${name})
endforeach()
target_sources(numerics_real PRIVATE "${generated}/direct_kernels.c")

function(add_long_double_test name)
  add_executable(numerics_${name} long_double_test.c)
  target_compile_options(numerics_${name} PRIVATE ${ARGN})
  target_link_libraries(numerics_${name} PRIVATE numerics_harness "${CMOCKA_LIBRARY}")
  kiln_strict_warnings(numerics_${name})
  add_test(NAME numerics/${name} COMMAND numerics_${name})
endfunction()
add_long_double_test(long_double)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_long_double_test(long_double_128 -mlong-double-128)
endif()

find_program(NUMERICS_GCC gcc REQUIRED)
find_program(NUMERICS_CLANG NAMES clang-19 clang REQUIRED)
foreach(compiler GCC CLANG)
  foreach(dialect c89 c99 c11 c2x c++98 c++20)
    string(REGEX MATCH "^c\\+*" language ${dialect})
    string(TOLOWER ${compiler} label)
    add_test(NAME numerics/dialect/${label}/${dialect}
             COMMAND "${NUMERICS_${compiler}}" -x ${language} -std=${dialect} -fsyntax-only -Wall -Wextra -Wshadow
                     -Wconversion -Wdouble-promotion -Werror "-I${root}/include" "${CMAKE_CURRENT_SOURCE_DIR}/dialects.c")
  endforeach()
endforeach()

# The untranslated build checks the warnings, and tells clang-tidy these files' flags.
add_library(numerics_device_plain OBJECT device_test.c device_rest_test.c)
kiln_strict_warnings(numerics_device_plain)

add_executable(numerics_device device_test.c)
kiln_add_sources(numerics_device "${generated}/kiln_kernels.c")
target_compile_options(numerics_device PRIVATE -O1 -DKILN_LANE_WIDTHS=8) # or compiling takes a minute
add_executable(numerics_device_rest)
kiln_add_sources(numerics_device_rest device_rest_test.c)

# Runs numerics_PROGRAM with these further environment variables.
function(add_device_test program name)
  add_test(NAME numerics/${program}/${name} COMMAND numerics_${program})
  set_tests_properties(numerics/${program}/${name} PROPERTIES LABELS arithmetic FAIL_REGULAR_EXPRESSION "device=serial"
                       ENVIRONMENT "${ARGN};KILN_TRACE=1;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

foreach(program device device_rest)
  target_link_libraries(numerics_${program} PRIVATE numerics_harness "${CMOCKA_LIBRARY}")
  add_device_test(${program} cpu KILN_DEVICE=cpu)
  add_device_test(${program} vulkan KILN_DEVICE=vulkan)
  add_device_test(${program} inexact_driver KILN_DEVICE=vulkan KILN_INEXACT_DRIVER=1)
endforeach()
