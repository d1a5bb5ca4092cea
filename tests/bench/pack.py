#!/usr/bin/env python3
"""Packs the benchmark for a machine that has a GPU but no translator: pack.py BUILD_FOLDER ARCHIVE.tar.gz

The archive holds the generated C, the runtime, the benchmark and its peers as source, the Vulkan headers that they were
built with, and a Makefile written from the build's own compile commands. kiln-bench must have been built.
"""
import io
import json
import re
import shlex
import sys
import tarfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
TOP = "kiln-bench"
LINKED_TARGETS = re.compile(r"CMakeFiles/(kiln|kiln-bench|bench_\w+(?<!_plain))\.dir/")

RUN = """#!/bin/sh
# Builds the benchmark and runs it. It needs gcc, make and a Vulkan driver. `./run --help` lists the arguments.
set -e
cd "$(dirname "$0")"
make --silent --jobs="$(getconf _NPROCESSORS_ONLN)"
make --silent --keep-going -C tests/bench/peers OUT="$PWD/peers" all || echo "A peer did not build, and is absent."
exec ./kiln-bench --chart=bench.svg "$@"
"""


class Archive:
    """Files under their paths in the checkout, with the build folder as `generated`."""

    def __init__(self, tar: tarfile.TarFile, build: Path) -> None:
        self.tar = tar
        self.build = build
        self.names: set[str] = set()

    def name_of(self, path: Path) -> str | None:
        for root, prefix in ((self.build, "generated"), (CHECKOUT, "")):
            if path.resolve().is_relative_to(root):
                return str(prefix / path.resolve().relative_to(root))
        return None

    def add_bytes(self, name: str, data: bytes, mode: int = 0o644) -> None:
        if name not in self.names:
            self.names.add(name)
            entry = tarfile.TarInfo(f"{TOP}/{name}")
            entry.size, entry.mode = len(data), mode
            self.tar.addfile(entry, io.BytesIO(data))

    def add(self, path: Path, name: str | None = None) -> str:
        name = name or self.name_of(path)
        assert name, f"{path} is outside the checkout and the build"
        self.add_bytes(name, path.read_bytes())
        return name


def cached_path(build: Path, variable: str) -> Path:
    found = re.search(rf"^{variable}:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    if not found:
        sys.exit(f"pack.py: {build}/CMakeCache.txt does not set {variable}")
    return Path(found[1])


def add_headers(archive: Archive) -> None:
    for root in (CHECKOUT / "include", CHECKOUT / "runtime", CHECKOUT / "samples/support", CHECKOUT / "tests/bench",
                 archive.build / "runtime", archive.build / "tests/bench"):
        for header in sorted(root.rglob("*.h")):
            archive.add(header)
    for variable, patterns in (("KILN_VOLK_INCLUDE_DIR", ["volk.[ch]"]),
                               ("KILN_VULKAN_INCLUDE_DIR", ["vulkan/*.h", "vk_video/*.h"])):
        root = cached_path(archive.build, variable)
        for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
            archive.add(path, f"outside/{path.relative_to(root)}")


def portable_flags(archive: Archive, words: list[str]) -> list[str]:
    """Definitions, dialect and the include paths that are packed. Paths in definitions point nowhere there."""
    flags = []
    for before, word in zip(words, words[1:]):
        if before == "-isystem" or word.startswith("-I"):
            folder = archive.name_of(Path(word.removeprefix("-I")))
            flags += [f"-I{folder}"] if folder else []
        elif word.startswith("-DBENCH_"):
            flags.append(word.partition("=")[0] + '=""')
        elif word.startswith(("-D", "-std=", "-fno-", "-ffp-", "-fwrapv")):
            flags.append(word)
    return flags


def add_sources(archive: Archive) -> list[str]:
    """Returns the command that compiles each, but for the compiler and its output."""
    commands = []
    for entry in json.loads((archive.build / "compile_commands.json").read_text()):
        source, words = Path(entry["file"]), shlex.split(entry["command"])
        if LINKED_TARGETS.search(words[words.index("-o") + 1]) or source.match("samples/support/common.c"):
            commands.append(shlex.join([*portable_flags(archive, words), "-c", archive.add(source)]))
    return commands


def makefile(commands: list[str]) -> str:
    objects = " ".join(f"objects/{number}.o" for number in range(len(commands)))
    lines = ["CFLAGS ?= -O2", f"kiln-bench: {objects}", "\t$(CC) $^ -o $@ -l:libvulkan.so.1 -pthread -ldl -lm",
             "objects:", "\tmkdir $@"]
    for number, command in enumerate(commands):
        lines += [f"objects/{number}.o: | objects", f"\t$(CC) $(CFLAGS) -Ioutside {command.replace('$', '$$')} -o $@"]
    return "\n".join(lines) + "\n"


def pack(build: Path, destination: Path) -> None:
    with tarfile.open(destination, "w:gz", compresslevel=3) as tar:
        archive = Archive(tar, build.resolve())
        add_headers(archive)
        archive.add_bytes("Makefile", makefile(add_sources(archive)).encode())
        for folder in ("peers", "kernels"):
            for path in sorted((CHECKOUT / "tests/bench" / folder).iterdir()):
                archive.add(path)
        archive.add_bytes("run", RUN.encode(), 0o755)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    destination = Path(sys.argv[2])
    partial = destination.with_name(destination.name + ".part")
    try:
        pack(Path(sys.argv[1]), partial)
        partial.replace(destination)
    except OSError as error:
        partial.unlink(missing_ok=True)
        sys.exit(f"pack.py: {error}")
    print(f"Wrote {destination}. On the other machine: tar xf {shlex.quote(destination.name)} && {TOP}/run")


if __name__ == "__main__":
    main()
