#!/usr/bin/env bash
# test_pack.sh BUILD_FOLDER: the packed benchmark builds and runs in another folder, without the translator.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$(dirname "$0")/pack.py" "$1" "$scratch/packed.tar.gz"
tar -C "$scratch" -xf "$scratch/packed.tar.gz"
if grep -F -e "$1" -e "$(cd "$(dirname "$0")/../.." && pwd)/" "$scratch/kiln-bench/Makefile"; then
    echo "The Makefile leans on files that were not packed."
    exit 1
fi
CFLAGS=-O0 ISPC=absent "$scratch/kiln-bench/run" --quick cpu gpu dot openmp ispc glsl | tee "$scratch/table"
grep -qE '^\| dot .*[0-9] \| +absent' "$scratch/table"
test "$(grep -c '^| dot ' "$scratch/table")" = 2
