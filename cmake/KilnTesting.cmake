# What the samples and the benchmark share.

# kiln_add_marked_objects(<name> SOURCES ... [LIBRARIES ...] [DEFINITIONS ...] [OPTIONS <kilnc flag>...])
#
# An object library of translated files. Generated C promises -Wall -Wextra, so the stricter warnings of Kiln's own
# source are checked on a second, untranslated build. That one also tells clang-tidy the files' flags.
function(kiln_add_marked_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;DEFINITIONS;OPTIONS")
  add_library(${name} OBJECT)
  kiln_add_sources(${name} ${arg_SOURCES} OPTIONS ${arg_OPTIONS})
  target_compile_options(${name} PRIVATE -Wall -Wextra $<$<BOOL:${KILN_WERROR}>:-Werror>)

  add_library(${name}_plain OBJECT ${arg_SOURCES})
  kiln_strict_warnings(${name}_plain)
  target_compile_options(${name}_plain PRIVATE -O0)

  foreach(target ${name} ${name}_plain)
    target_link_libraries(${target} PRIVATE Kiln::kiln ${arg_LIBRARIES})
    target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  endforeach()
endfunction()

# kiln_add_validated_test(<name> <command>...): a test that runs under Vulkan's validation layers.
function(kiln_add_validated_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(environment
      KILN_DEVICE=unset:
      XDG_CACHE_HOME=set:${CMAKE_CURRENT_BINARY_DIR}
      VK_INSTANCE_LAYERS=set:VK_LAYER_KHRONOS_validation
      VK_LAYER_ENABLES=set:VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
  cmake_path(GET name PARENT_PATH label)
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 300 ENVIRONMENT_MODIFICATION "${environment}"
                                          FAIL_REGULAR_EXPRESSION "VUID-|SYNC-HAZARD|Validation (Error|Warning)")
endfunction()
