# kilnc, and all of it but main() as a library for the unit tests.

find_package(LibClang REQUIRED)
find_package(ISL REQUIRED)
# glslang 12 links these targets without finding them.
find_package(SPIRV-Tools CONFIG QUIET)
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(SPIRV-Tools-link CONFIG QUIET)
find_package(glslang CONFIG REQUIRED)

file(GLOB devlib_files CONFIGURE_DEPENDS devlib/*.c devlib/*.h)
add_custom_command(
  OUTPUT devlib_files.c
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=devlib_files.c "-DFILES=${devlib_files}"
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedDevlib.cmake"
  DEPENDS ${devlib_files} "${PROJECT_SOURCE_DIR}/cmake/EmbedDevlib.cmake"
  COMMENT "Embedding the device library"
  VERBATIM)

set(folders base ir front passes analysis plan lanes schedules glsl cpu host explain driver)
list(TRANSFORM folders APPEND "/*.c" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns})
list(REMOVE_ITEM sources driver/main.c)

add_library(kiln_translator STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/devlib_files.c")
kiln_strict_warnings(kiln_translator)
target_include_directories(kiln_translator PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(kiln_translator PUBLIC
  _GNU_SOURCE
  KILN_VERSION="${PROJECT_VERSION}"
  KILN_CLANG_RESOURCE_DIR="${LibClang_RESOURCE_DIR}"
  KILN_INCLUDE_FROM_BIN="${KILN_INCLUDE_FROM_BIN}")
if(KILN_SANITIZE MATCHES address)
  set_source_files_properties(base/memory.c PROPERTIES COMPILE_DEFINITIONS CHUNK_BYTES=1)
endif()
target_link_libraries(kiln_translator PUBLIC
  LibClang::LibClang ISL::ISL glslang::glslang glslang::SPIRV
  $<TARGET_NAME_IF_EXISTS:glslang::glslang-default-resource-limits> Threads::Threads m)

add_executable(kilnc driver/main.c)
kiln_strict_warnings(kilnc)
target_link_libraries(kilnc PRIVATE kiln_translator)
# An installed kilnc must load the libclang whose resource folder it was told of.
set_target_properties(kilnc PROPERTIES LINKER_LANGUAGE CXX INSTALL_RPATH_USE_LINK_PATH ON)
