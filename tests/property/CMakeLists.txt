# The first seeds of each generator. docs/testing.md says how to run more.

foreach(kind nests expressions)
  add_test(NAME property/${kind} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
                                         "${PROJECT_BINARY_DIR}" ${kind} --count 50)
  set_tests_properties(property/${kind} PROPERTIES LABELS property COST 20)
endforeach()

add_test(NAME property/lanes COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${PROJECT_BINARY_DIR}"
                                     nests --first 100 --count 30 --lanes 8)
set_tests_properties(property/lanes PROPERTIES LABELS property COST 10)
add_test(NAME property/csmith COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/whole_programs.py"
                                      "${PROJECT_BINARY_DIR}" 1 5 8 13 14 --must-run 1)
set_tests_properties(property/csmith PROPERTIES LABELS property COST 20)
