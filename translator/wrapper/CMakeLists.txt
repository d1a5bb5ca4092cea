# kiln-cc. It runs for every file of a user's build, so it does not link libclang, which is slow to load.

file(GLOB sources CONFIGURE_DEPENDS *.c ../base/*.c)
add_executable(kiln-cc ${sources} ../driver/command.c ../driver/message_flags.c)
kiln_strict_warnings(kiln-cc)
target_include_directories(kiln-cc PRIVATE ..)
add_dependencies(kiln-cc kilnc kiln)

kiln_runtime_link_flags(link_flags)
file(RELATIVE_PATH runtime_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/libkiln.a")
target_compile_definitions(kiln-cc PRIVATE
  _GNU_SOURCE
  KILN_VERSION="${PROJECT_VERSION}"
  KILN_INCLUDE_FROM_BIN="${KILN_INCLUDE_FROM_BIN}"
  KILN_RUNTIME_FROM_BIN="${runtime_from_bin}"
  KILN_RUNTIME_LINK_FLAGS="${link_flags}")

# The build tree mirrors the installed one.
cmake_path(SET link NORMALIZE "${KILN_BUILD_BINDIR}/${runtime_from_bin}")
cmake_path(GET link PARENT_PATH folder)
add_custom_command(TARGET kiln-cc POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
  COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:kiln>" "${link}"
  VERBATIM)
