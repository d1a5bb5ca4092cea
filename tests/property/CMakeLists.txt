# The first seeds of each generator. docs/testing.md says how to run more.

foreach(kind nests expressions)
  add_test(NAME property/${kind} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
                                         "${PROJECT_BINARY_DIR}" ${kind} --count 100)
  set_tests_properties(property/${kind} PROPERTIES LABELS property COST 20)
endforeach()
