# The runtime library and kiln-info. Programs that link it need: -pthread -ldl.

find_package(Threads REQUIRED)
find_path(KILN_VOLK_INCLUDE_DIR volk.c PATH_SUFFIXES volk REQUIRED)
find_path(KILN_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)

# volk defines a global for each Vulkan function, under that function's name. In a static library these would take the
# place of the real ones in a program that links Vulkan itself, so each gets Kiln's prefix.
file(READ "${KILN_VOLK_INCLUDE_DIR}/volk.h" volk_header)
string(REGEX MATCHALL "extern PFN_vk[A-Za-z0-9]+|volk[A-Z][A-Za-z]+\\(" volk_names "${volk_header}")
list(TRANSFORM volk_names REPLACE "extern PFN_|\\(" "")
list(REMOVE_DUPLICATES volk_names)
list(TRANSFORM volk_names REPLACE "^(.+)$" "#define \\1 kiln_\\1")
list(JOIN volk_names "\n" volk_names)
file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/volk_names.h" CONTENT "${volk_names}\n")

# The sort's kernels are marked C. Not kiln_add_sources, which would link the library to itself.
set(radix_translated "${CMAKE_CURRENT_BINARY_DIR}/generated/radix.c")
add_custom_command(
  OUTPUT "${radix_translated}"
  COMMAND kilnc runtime/sort/radix.c $<$<BOOL:${KILN_WERROR}>:-Werror> -o "${radix_translated}"
  DEPENDS kilnc sort/radix.c sort/radix.h ../include/kiln/sort.h
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Translating sort/radix.c"
  VERBATIM COMMAND_EXPAND_LISTS)
# Generated C promises only -Wall -Wextra. Keys and values of any type are moved as words.
set_source_files_properties("${radix_translated}" PROPERTIES
                            COMPILE_OPTIONS "-Wno-conversion;-Wno-shadow;-fno-strict-aliasing")

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(FILTER runtime_sources EXCLUDE REGEX "^(sort|tools|mpi)/")
add_library(kiln STATIC ${runtime_sources} sort/sort.c "${radix_translated}")
set_target_properties(kiln PROPERTIES POSITION_INDEPENDENT_CODE ON C_STANDARD 11 C_EXTENSIONS ON)
target_compile_definitions(kiln PUBLIC KILN_RUNTIME PRIVATE _GNU_SOURCE)
target_include_directories(kiln
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>"
    PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(kiln SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated" "${KILN_VOLK_INCLUDE_DIR}"
                           "${KILN_VULKAN_INCLUDE_DIR}")
target_link_libraries(kiln PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
kiln_strict_warnings(kiln)

add_executable(kiln-info tools/kiln_info.c)
set_target_properties(kiln-info PROPERTIES C_STANDARD 11 C_EXTENSIONS ON)
target_include_directories(kiln-info PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(kiln-info PRIVATE kiln)
kiln_strict_warnings(kiln-info)

add_subdirectory(mpi)
