# The parts of the translator that need no C source.

find_package(cmocka CONFIG REQUIRED)

foreach(suite text algebra)
  add_executable(translator_${suite}_test ${suite}_test.c)
  target_link_libraries(translator_${suite}_test PRIVATE kiln_translator ${CMOCKA_LIBRARIES})
  kiln_strict_warnings(translator_${suite}_test)
  add_test(NAME unit/translator/${suite} COMMAND translator_${suite}_test)
endforeach()
