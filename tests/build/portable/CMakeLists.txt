# Built by kiln-cc as the compiler, or with -DWITH_PACKAGE=ON by kiln_add_sources.
cmake_minimum_required(VERSION 3.22)
project(App C)

add_library(scale scale.c plain.c)
add_executable(app main.c)
target_link_libraries(app PRIVATE scale)

if(WITH_PACKAGE)
  find_package(Kiln REQUIRED)
  kiln_add_sources(scale scale.c OPTIONS --ordered-sums -Werror=serial-loop)
endif()
