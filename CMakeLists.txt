cmake_minimum_required(VERSION 3.22...3.31)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Kiln builds in a folder of its own: run `cmake -S . -B build`.")
endif()

# Kiln is all C. C++ is enabled only to link glslang's archives into kilnc.
project(Kiln VERSION 0.1.0 DESCRIPTION "Runs marked C functions on Vulkan or on all CPU cores" LANGUAGES C CXX)

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(KilnBuildOptions)
include(KilnAddSources)

find_package(Threads REQUIRED)
add_subdirectory(translator)
add_subdirectory(runtime)
add_subdirectory(translator/wrapper)

target_include_directories(kiln INTERFACE "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
# Generated C calls math.h where the user's file may not have.
target_link_libraries(kiln INTERFACE m)
add_library(Kiln::kiln ALIAS kiln)
add_executable(Kiln::kilnc ALIAS kilnc)
set_target_properties(kilnc kiln-cc kiln-info PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${KILN_BUILD_BINDIR}")
target_compile_definitions(kiln-info PRIVATE KILN_VERSION="${PROJECT_VERSION}")

if(KILN_INSTALL)
  include(KilnInstall)
  if(PROJECT_IS_TOP_LEVEL)
    include(KilnPackages)
  endif()
endif()

# As a subproject Kiln adds nothing but the translator and the runtime.
if(KILN_BUILD_TESTS)
  enable_testing()
  include(KilnTesting)
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()
