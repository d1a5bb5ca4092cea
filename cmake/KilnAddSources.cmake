# kiln_add_sources(<target> <file>... [OPTIONS <kilnc flag>...])
#
# Translates each file with the flags that <target> would compile it with, compiles the result into <target>, and links
# the runtime. CMake tells those flags only at generation, so they go into a settings file that KilnTranslate.cmake
# turns into kilnc's arguments at build time.

cmake_policy(VERSION 3.22)

function(kiln_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "kiln_add_sources: there is no target '${target}'. Call add_executable or add_library first.")
  endif()
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kiln_add_sources: no source files given for '${target}'.")
  endif()

  _kiln_link_runtime(${target})
  _kiln_rule_directory(directory ${target})
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    if(source MATCHES "\\$<")
      message(FATAL_ERROR "kiln_add_sources: '${source}' must be a plain file name, not a generator expression.")
    endif()
    _kiln_locate(source "${source}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
    get_property(known TARGET ${target} PROPERTY KILN_SOURCES)
    if(NOT source IN_LIST known)
      set_property(TARGET ${target} APPEND PROPERTY KILN_SOURCES "${source}")
      # Deferred, so that flags, properties and sources that are set after this call count too.
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${directory}]==]
        CALL _kiln_add_rule ${target} [==[${source}]==] [==[${arg_OPTIONS}]==])")
    endif()
  endforeach()
endfunction()

# Not target_link_libraries, which would force one of its two signatures on the rest of the project. Public, because a
# dependent that calls kiln_fetch without KILN_RUNTIME would get the inline version that does nothing.
function(_kiln_link_runtime target)
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(libraries TARGET ${target} PROPERTY ${property})
    if(NOT "Kiln::kiln" IN_LIST libraries)
      set_property(TARGET ${target} APPEND PROPERTY ${property} Kiln::kiln)
    endif()
  endforeach()
endfunction()

# The target's own directory if CMake is still inside it, else the current one.
function(_kiln_rule_directory result target)
  get_property(home TARGET ${target} PROPERTY SOURCE_DIR)
  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  while(directory AND NOT directory STREQUAL home)
    get_directory_property(directory DIRECTORY "${directory}" PARENT_DIRECTORY)
  endwhile()
  if(NOT directory)
    set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  set(${result} "${directory}" PARENT_SCOPE)
endfunction()

# Makes a source's name absolute as CMake does: in the source tree, unless it was generated into the build tree.
function(_kiln_locate result name source_dir binary_dir)
  cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${source_dir}" NORMALIZE OUTPUT_VARIABLE path)
  if(NOT EXISTS "${path}")
    cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${binary_dir}" NORMALIZE OUTPUT_VARIABLE built)
    get_property(generated SOURCE "${built}" PROPERTY GENERATED)
    if(generated OR EXISTS "${built}")
      set(path "${built}")
    endif()
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

function(_kiln_source_flags result target source)
  set(flags "")
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES COMPILE_FLAGS COMPILE_OPTIONS)
    get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    string(APPEND flags "${value}")
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Takes `source` out of the files that the target compiles as they stand, and sorts the others into two lists:
#   neighbours  files that may define its helpers. kilnc reads them with the flags of `source`, so a file whose own
#               flags differ is left out: it could mean something else.
#   generated   files that must be made before it is translated
function(_kiln_sort_sources target source)
  get_property(source_dir TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  get_property(plain TARGET ${target} PROPERTY SOURCES)
  get_property(marked TARGET ${target} PROPERTY KILN_SOURCES)
  get_property(translations TARGET ${target} PROPERTY KILN_TRANSLATIONS)
  _kiln_source_flags(own_flags ${target} "${source}")
  set(neighbours "")
  set(generated "")
  foreach(name IN LISTS plain marked)
    if(name IN_LIST translations)
      continue()
    elseif(name MATCHES "\\$<|>$")
      list(APPEND neighbours "${name}")
      continue()
    endif()
    _kiln_locate(path "${name}" "${source_dir}" "${binary_dir}")
    if(path STREQUAL source)
      list(REMOVE_ITEM plain "${name}")
      continue()
    endif()
    _kiln_source_flags(flags ${target} "${path}")
    if(flags STREQUAL own_flags)
      list(APPEND neighbours "${path}")
    endif()
    get_property(is_generated SOURCE "${path}" TARGET_DIRECTORY ${target} PROPERTY GENERATED)
    if(is_generated)
      list(APPEND generated "${path}")
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${plain}")
  set(neighbours "${neighbours}" PARENT_SCOPE)
  set(generated "${generated}" PARENT_SCOPE)
endfunction()

# What add_definitions() was given besides plain definitions. Only an old policy shows that, and only for the current
# directory; CMake 4 has dropped it. There the generated C's own checks must notice a flag that was missed.
function(_kiln_added_flags result directory)
  set(flags "")
  if(CMAKE_VERSION VERSION_LESS 4 AND directory STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set(CMAKE_WARN_DEPRECATED OFF)
    cmake_policy(PUSH)
    cmake_policy(SET CMP0059 OLD)
    get_directory_property(flags DEFINITIONS)
    cmake_policy(POP)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    foreach(definition IN LISTS definitions)
      string(REPLACE " -D${definition} " " " flags "${flags} ")
    endforeach()
  endif()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# What the target's directory adds to the compile line, as `set` commands.
function(_kiln_directory_settings result target)
  get_property(home TARGET ${target} PROPERTY SOURCE_DIR)
  _kiln_added_flags(added "${home}")
  set(text "set(directory_added_flags [==[${added}]==])\n")
  foreach(name C_FLAGS C_STANDARD_DEFAULT C_STANDARD_INCLUDE_DIRECTORIES C_IMPLICIT_INCLUDE_DIRECTORIES
               C_COMPILER C_COMPILER_ARG1 C_COMPILER_TARGET SYSROOT INCLUDE_CURRENT_DIR BUILD_TYPE CONFIGURATION_TYPES)
    get_directory_property(directory_${name} DIRECTORY "${home}" DEFINITION CMAKE_${name})
    string(APPEND text "set(directory_${name} [==[${directory_${name}}]==])\n")
  endforeach()
  foreach(config IN LISTS directory_BUILD_TYPE directory_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" config)
    get_directory_property(flags DIRECTORY "${home}" DEFINITION CMAKE_C_FLAGS_${config})
    string(APPEND text "set(directory_C_FLAGS_${config} [==[${flags}]==])\n")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(_kiln_write_settings file target source options neighbours)
  _kiln_directory_settings(text ${target})
  foreach(name source options neighbours)
    string(APPEND text "set(${name} [==[${${name}}]==])\n")
  endforeach()
  foreach(property NAME TYPE SOURCE_DIR BINARY_DIR COMPILE_DEFINITIONS INCLUDE_DIRECTORIES SYSTEM_INCLUDE_DIRECTORIES
                   COMPILE_FLAGS COMPILE_OPTIONS COMPILE_FEATURES C_STANDARD C_EXTENSIONS DEFINE_SYMBOL
                   POSITION_INDEPENDENT_CODE)
    string(APPEND text "set(target_${property} [==[$<TARGET_PROPERTY:${target},${property}>]==])\n")
  endforeach()
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES COMPILE_FLAGS COMPILE_OPTIONS)
    get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    string(APPEND text "set(source_${property} [==[${value}]==])\n")
  endforeach()
  string(APPEND text "set(config [==[$<UPPER_CASE:$<CONFIG>>]==])\n"
                     "set(kiln_includes [==[$<TARGET_PROPERTY:Kiln::kiln,INTERFACE_INCLUDE_DIRECTORIES>]==])\n")
  file(GENERATE OUTPUT "${file}" CONTENT "${text}" CONDITION "$<COMPILE_LANGUAGE:C>" TARGET ${target})
endfunction()

# The translation is compiled as its source would have been.
function(_kiln_inherit_properties target source translation)
  foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES COMPILE_FLAGS COMPILE_OPTIONS)
    get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(SOURCE "${translation}" TARGET_DIRECTORY ${target} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  set_source_files_properties("${translation}" TARGET_DIRECTORY ${target} PROPERTIES
                              GENERATED ON SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(_kiln_add_rule target source options)
  get_property(home TARGET ${target} PROPERTY SOURCE_DIR)
  cmake_path(GET source STEM LAST_ONLY stem)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${home}" OUTPUT_VARIABLE shown)
  # The hash tells same-named files apart.
  string(SHA1 hash "${source}")
  string(SUBSTRING "${hash}" 0 8 hash)
  string(MAKE_C_IDENTIFIER "${stem}" stem)
  # Not the source's own name, or a breakpoint at one of its lines would be set in the generated code too.
  set(base "${CMAKE_CURRENT_BINARY_DIR}/${target}.kiln/${hash}/${stem}.kiln")

  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES)
      _kiln_inherit_properties(${target} "${source}" "${base}-${config}.c")
    endforeach()
    string(APPEND base "-$<CONFIG>")
  else()
    _kiln_inherit_properties(${target} "${source}" "${base}.c")
  endif()

  _kiln_sort_sources(${target} "${source}")
  _kiln_write_settings("${base}.cmake" ${target} "${source}" "${options}" "${neighbours}")
  get_property(prerequisites SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY OBJECT_DEPENDS)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KilnTranslate.cmake")
  add_custom_command(
    OUTPUT "${base}.c"
    COMMAND "${CMAKE_COMMAND}" "-DKILNC=$<TARGET_FILE:Kiln::kilnc>" "-DBASE=${base}" -P "${script}"
    DEPENDS "${source}" "${base}.cmake" "${script}" "$<TARGET_FILE:Kiln::kilnc>" ${generated} ${prerequisites}
    DEPFILE "${base}.d"
    COMMENT "Translating ${shown}"
    VERBATIM)
  set_property(TARGET ${target} APPEND PROPERTY SOURCES "${base}.c")
  set_property(TARGET ${target} APPEND PROPERTY KILN_TRANSLATIONS "${base}.c")

  # A rule is seen only by the targets of the directory that made it.
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    add_custom_target(${target}-kiln-${hash} DEPENDS "${base}.c")
    get_property(earlier TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    add_dependencies(${target}-kiln-${hash} Kiln::kilnc ${earlier})
    add_dependencies(${target} ${target}-kiln-${hash})
  endif()
endfunction()
