# A user's project. Every way of giving a flag in CMake supplies one name that a kernel cannot do without.
cmake_minimum_required(VERSION 3.22)
project(Consumer C)

if(KILN_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Kiln GIT_REPOSITORY "${KILN_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Kiln)
elseif(KILN_CHECKOUT)
  add_subdirectory("${KILN_CHECKOUT}" kiln)
else()
  find_package(Kiln 0.1 REQUIRED)
endif()

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "public headers")
target_compile_definitions(settings INTERFACE FROM_DEPENDENCY=1)

add_custom_command(OUTPUT generated.h DEPENDS config/generated.h
                   COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/config/generated.h" generated.h VERBATIM)

# flags.c is listed here as well, as by a user who added Kiln to a project that already built.
add_executable(app main.c helper.c flags.c generated.h)
kiln_add_sources(app flags.c left/kernel.c)
kiln_add_sources(app right/kernel.c left/kernel.c OPTIONS -DFROM_KILN_OPTIONS=3)

# All of this comes after kiln_add_sources, and target_link_libraries has its old signature.
add_subdirectory(plugin)
add_subdirectory(late)
target_link_libraries(app settings plugin)
add_definitions(-funsigned-char "-DUNUSED_TEXT=a b")
set(LEVEL 2 CACHE STRING "")
set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -DFROM_C_FLAGS=4 -Wall -Wextra -Werror")
set(CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG} -D FROM_CONFIG_FLAGS=8")
set(CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE} -D FROM_CONFIG_FLAGS=9")
set_target_properties(app PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_include_directories(app PRIVATE "${PROJECT_BINARY_DIR}")
target_compile_definitions(app PRIVATE
  FROM_TARGET=${LEVEL}
  "$<$<COMPILE_LANGUAGE:C>:FROM_EXPRESSION=16>" "$<$<COMPILE_LANGUAGE:CXX>:FROM_EXPRESSION=0>"
  [[TEXT="it's a \"b\", $c > d"]])
target_compile_options(app PRIVATE "SHELL:-D FROM_OPTIONS=32" $<$<C_COMPILER_ID:GNU>:-fno-ivopts>)
set_source_files_properties(flags.c PROPERTIES COMPILE_DEFINITIONS FROM_SOURCE=64)
