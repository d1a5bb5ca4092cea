#!/bin/sh
# A compiler launcher for projects that build Kiln as a part of themselves: reuse_objects.sh BUILD COMPILER FLAG...
#
# Compiling all of Kiln once more would be the dearest of all tests, so most objects are copied from BUILD, the build
# under test. The folders named base/, both main files and all generated C are still compiled, which tries every
# target's flags and all that depends on where Kiln lies.
build=$1
shift
previous=
for word; do
    case $previous in
    -o) object=$word ;;
    -MF) rules=$word ;;
    esac
    previous=$word
done

case $object in
*/base/* | */generated/* | */devlib_files.c.o | */main.c.o) ;;
*/kiln_translator.dir/*) built=$build/translator/CMakeFiles/${object##*CMakeFiles/} ;;
*/kiln.dir/*) built=$build/runtime/CMakeFiles/${object##*CMakeFiles/} ;;
esac
if [ ! -e "${built:-}" ]; then
    exec "$@"
fi
echo "$object:" >"$rules"
exec cp "$built" "$object"
