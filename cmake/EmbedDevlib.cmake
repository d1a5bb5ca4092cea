# Script: cmake -DOUTPUT=file.c -DFILES=a.c;b.h -P EmbedDevlib.cmake
# Writes the table of front/devlib_files.h, so that kilnc needs no data files at run time.

set(arrays "")
set(rows "")
set(count 0)
string(REPEAT "[0-9a-f]" 64 one_line)
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(${one_line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char text_${count}[] = {\n${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", (const char *)text_${count}, sizeof text_${count} - 1},\n")
  math(EXPR count "${count} + 1")
endforeach()

file(WRITE "${OUTPUT}" "/* Generated from translator/devlib/ by cmake/EmbedDevlib.cmake. */
#include \"front/devlib_files.h\"

${arrays}
const DevlibFile devlib_files[] = {
${rows}    {0, 0, 0}};
const int devlib_file_count = ${count};
")
