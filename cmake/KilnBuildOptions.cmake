# The options, compiler flags and build-tree layout of Kiln's own build. Nothing here reaches a parent project.

set(KILN_BUILD_TESTS OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, samples and benchmarks" ON)
  set(KILN_BUILD_TESTS ${BUILD_TESTING})
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
option(KILN_INSTALL "Add Kiln's files to `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
option(KILN_WERROR "Treat warnings in Kiln's own source as errors" ${KILN_BUILD_TESTS})
set(KILN_SANITIZE "" CACHE STRING "Sanitizers for Kiln's own build, such as address,undefined")

get_property(kiln_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT kiln_multi_config AND NOT CMAKE_BUILD_TYPE)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  else()
    # The build type is the parent's to choose, but a parent that chose none still wants a fast runtime.
    add_compile_options(-O2)
  endif()
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)

if(KILN_SANITIZE)
  add_compile_options("-fsanitize=${KILN_SANITIZE}" -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options("-fsanitize=${KILN_SANITIZE}")
endif()

set(KILN_STRICT_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes)
if(KILN_WERROR)
  list(APPEND KILN_STRICT_WARNINGS -Werror)
endif()

function(kiln_strict_warnings target)
  target_compile_options(${target} PRIVATE ${KILN_STRICT_WARNINGS})
endfunction()

# kilnc finds kiln.h by one relative path from its own executable, so the build tree mirrors the installed one.
file(RELATIVE_PATH KILN_INCLUDE_FROM_BIN "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

function(kiln_link_headers bindir)
  cmake_path(SET link NORMALIZE "${bindir}/${KILN_INCLUDE_FROM_BIN}")
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${link}" SYMBOLIC)
endfunction()

if(kiln_multi_config)
  set(KILN_BUILD_BINDIR "${PROJECT_BINARY_DIR}/$<CONFIG>/${CMAKE_INSTALL_BINDIR}")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
    kiln_link_headers("${PROJECT_BINARY_DIR}/${config}/${CMAKE_INSTALL_BINDIR}")
  endforeach()
else()
  set(KILN_BUILD_BINDIR "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
  kiln_link_headers("${KILN_BUILD_BINDIR}")
endif()
