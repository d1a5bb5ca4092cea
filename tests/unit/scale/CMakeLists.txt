# Two Vulkan devices, very large arrays, progress, and collective launches on one, two and three ranks.

if(NOT TARGET kiln_mpi)
  message(FATAL_ERROR "The tests need MPI (libopenmpi-dev and openmpi-bin), with KILN_MPI left on.")
endif()
include(KilnMpiTesting)
find_package(cmocka CONFIG REQUIRED)

# The loader takes a second copy of a driver's manifest for a second driver.
find_file(KILN_TEST_LAVAPIPE NAMES "lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json" lvp_icd.json
          PATHS /usr/share /usr/local/share PATH_SUFFIXES vulkan/icd.d REQUIRED)
configure_file("${KILN_TEST_LAVAPIPE}" second_driver.json COPYONLY)
set(two_devices "VK_ICD_FILENAMES=set:${KILN_TEST_LAVAPIPE}:${CMAKE_CURRENT_BINARY_DIR}/second_driver.json")

add_library(scale_test_headers INTERFACE)
target_include_directories(scale_test_headers INTERFACE "${PROJECT_SOURCE_DIR}/tests/programs/scale/parts")

function(kiln_add_scale_program name)
  kiln_add_marked_objects(${name}_objects SOURCES ${name}.c LIBRARIES scale_test_headers ${ARGN} DEFINITIONS _GNU_SOURCE)
  target_compile_options(${name}_objects PRIVATE -O1 -DKILN_LANE_WIDTHS=8) # or compiling takes most of the time
  add_executable(${name} $<TARGET_OBJECTS:${name}_objects>)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

kiln_add_scale_program(sizes_test Kiln::kiln ${CMOCKA_LIBRARIES})
kiln_add_validated_test(unit/scale/sizes sizes_test)
set_property(TEST unit/scale/sizes APPEND PROPERTY ENVIRONMENT_MODIFICATION KILN_MEMORY=set:copy
                                                                            KILN_MEMORY_LIMIT=set:8M)

kiln_add_scale_program(devices_test Kiln::kiln ${CMOCKA_LIBRARIES})
kiln_add_validated_test(unit/scale/devices devices_test)
set_property(TEST unit/scale/devices APPEND PROPERTY ENVIRONMENT_MODIFICATION KILN_MEMORY=set:copy "${two_devices}")

kiln_add_scale_program(ranks_test Kiln::kiln_mpi)
kiln_add_mpi_test(unit/scale/1-rank 1 ranks_test cpu)
kiln_add_mpi_test(unit/scale/2-ranks 2 ranks_test vulkan)
kiln_add_mpi_test(unit/scale/3-ranks 3 ranks_test serial vulkan+cpu cpu)
kiln_add_mpi_test(unit/scale/no-handler 2 ranks_test exit)
set_property(TEST unit/scale/2-ranks APPEND PROPERTY ENVIRONMENT_MODIFICATION KILN_MEMORY=set:copy
                                                     KILN_MEMORY_LIMIT=set:100K "${two_devices}")
set_tests_properties(unit/scale/no-handler PROPERTIES PASS_REGULAR_EXPRESSION "kiln: error: .*no such device")
