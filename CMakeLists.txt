cmake_minimum_required(VERSION 3.21...3.31)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Kiln builds in a folder of its own: run `cmake -S . -B build`.")
endif()

# Kiln is all C. C++ is enabled only to link glslang's archives into kilnc.
project(Kiln VERSION 0.1.0 DESCRIPTION "Runs marked C functions on Vulkan or on all CPU cores" LANGUAGES C CXX)

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(KilnBuildOptions)
include(KilnAddSources)

# As a subproject Kiln adds nothing but the translator and the runtime.
if(KILN_BUILD_TESTS)
  enable_testing()
endif()

find_package(Threads REQUIRED)
if(EXISTS "${PROJECT_SOURCE_DIR}/translator/driver/main.c")
  add_subdirectory(translator)
  add_executable(Kiln::kilnc ALIAS kilnc)
  set_target_properties(kilnc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${KILN_BUILD_BINDIR}")
endif()
if(EXISTS "${PROJECT_SOURCE_DIR}/runtime/CMakeLists.txt")
  add_subdirectory(runtime)
  target_include_directories(kiln PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_compile_definitions(kiln PUBLIC KILN_RUNTIME)
  if(NOT TARGET Kiln::kiln)
    add_library(Kiln::kiln ALIAS kiln)
  endif()
  set_target_properties(kiln-info PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${KILN_BUILD_BINDIR}")
endif()

if(KILN_INSTALL AND TARGET kilnc AND TARGET kiln)
  include(KilnInstall)
endif()

if(KILN_BUILD_TESTS)
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()
