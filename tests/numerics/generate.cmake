# Turns functions.cmake into C: a map kernel for each function, and the table that pairs it with its oracle.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(preamble "/* Written by tests/numerics/generate.cmake. */\n#define _GNU_SOURCE\n#include <math.h>\n")
set(kiln_kernels "${preamble}#include <kiln.h>\n#define DIVIDE(a, b) ((a) / (b))\n")
set(direct_kernels "#include \"devlib_names.h\"\n#include <kiln.h>\n")
set(oracles "${preamble}#include \"harness.h\"\n#define DIVIDE(a, b) ((a) / (b))\n")
set(rows "")

# Appends to the text in `variable` a function that maps the expression over arrays.
function(append_map variable head type expression generic_has_suffix)
  set(suffix "")
  if(type STREQUAL "float")
    set(suffix f)
  endif()
  if(generic_has_suffix)
    string(REPLACE "~" "@" expression "${expression}")
  endif()
  string(REPLACE "~" "" expression "${expression}")
  string(REPLACE "@" "${suffix}" expression "${expression}")
  set(${variable} "${${variable}}
${head}_${type}(int n, const ${type} *xs, const ${type} *ys, const ${type} *zs, ${type} *results) {
    for (int i = 0; i < n; i++) {
        ${type} x = xs[i], y = ys[i], z = zs[i], a = 0, b = 0;
        int k = 0;
        results[i] = (${type})(${expression});
        (void)y, (void)z, (void)a, (void)b, (void)k;
    }
}
" PARENT_SCOPE)
endfunction()

macro(add_function name expression fields)
  foreach(type float double)
    append_map(kiln_kernels "KILN_COMPUTE void map_${name}" ${type} "${expression}" OFF)
    append_map(direct_kernels "void map_${name}" ${type} "${expression}" ON)
    append_map(oracles "static void host_${name}" ${type} "${expression}" OFF)
    string(APPEND oracles "${type}_map map_${name}_${type};\n")
  endforeach()
  set(arity 1)
  if("${expression}" MATCHES ", z")
    set(arity 3)
  elseif("${expression}" MATCHES "[ ()]y")
    set(arity 2)
  endif()
  string(APPEND rows "    {\"${name}\", ${arity}, {map_${name}_float, map_${name}_double},\n"
                     "     {host_${name}_float, host_${name}_double}, ${fields}},\n")
endmacro()

macro(approximate name expression call bound)
  string(APPEND oracles "static int oracle_${name}(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y) {\n"
                        "    (void)y;\n    return ${call};\n}\n")
  set(in_ulp_of_one false)
  if("${ARGN}" STREQUAL "IN_ULP_OF_ONE")
    set(in_ulp_of_one true)
  endif()
  add_function(${name} "${expression}" ".oracle = oracle_${name}, .bound = ${bound}, .in_ulp_of_one = ${in_ulp_of_one}")
endmacro()

macro(exact name expression)
  add_function(${name} "${expression}" ".bound = 0")
endmacro()

include(${CMAKE_CURRENT_LIST_DIR}/functions.cmake)
string(APPEND oracles "const tested_function tested_functions[] = {\n${rows}    {0}};\n")

# The library's prototypes, found as the translator finds them, and C's names for them.
set(prototypes "#include <stddef.h>\ntypedef struct { float re, im; } kiln_complexf;\n")
string(APPEND prototypes "typedef struct { double re, im; } kiln_complex;\n")
set(names "#include \"devlib_prototypes.h\"\n#define DIVIDEf kiln_op_divide_f32\n#define DIVIDE kiln_op_divide_f64\n")
set(numeric_sources ${devlib_sources})
list(FILTER numeric_sources INCLUDE REGEX "(_f32|_f64|/half|/integer|/memory)\\.c$")
foreach(source ${numeric_sources})
  file(READ ${source} text)
  string(REGEX MATCHALL "\n[a-z][a-z_ *]*kiln_(dev|lib|op)_[a-z0-9_]+\\([^)]*\\)" heads "${text}")
  foreach(head ${heads})
    string(APPEND prototypes "${head};")
    if(head MATCHES "kiln_(dev|lib)_([a-z0-9_]+)")
      string(APPEND names "#define ${CMAKE_MATCH_2} ${CMAKE_MATCH_0}\n"
                          "#define __builtin_${CMAKE_MATCH_2} ${CMAKE_MATCH_0}\n")
    endif()
  endforeach()
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${devlib_sources})

function(write_if_changed name text)
  file(WRITE ${generated}/${name}.new "${text}\n")
  configure_file(${generated}/${name}.new ${generated}/${name} COPYONLY)
endfunction()

write_if_changed(kiln_kernels.c "${kiln_kernels}")
write_if_changed(direct_kernels.c "${direct_kernels}")
write_if_changed(oracles.c "${oracles}")
write_if_changed(devlib_prototypes.h "${prototypes}")
write_if_changed(devlib_names.h "${names}")
