#!/usr/bin/env python3
"""Checks the direction of includes in the given C files, named from the top of the checkout.

A folder of the translator includes only those before it in LAYERS. Translator, runtime and include/ reach into each
other only through include/. libclang and glslang each stay behind one folder.
"""
import os
import re
import sys
from pathlib import Path

LAYERS = ["base", "ir", "front", "passes", "analysis", "plan", "lanes", "schedules", "glsl", "cpu", "host", "devlib",
          "explain", "driver", "wrapper"]
PRODUCT = ["include", "translator", "runtime"]
SOLE_USERS = {"clang-c": "translator/front", "glslang": "translator/glsl"}


def resolve(file: Path, name: str) -> Path | None:
    roots = [file.parent, Path("include"), Path(file.parts[0]), *map(Path, PRODUCT)]
    return next((Path(os.path.normpath(root / name)) for root in roots if (root / name).is_file()), None)


def objection(file: Path, name: str, is_quoted: bool) -> str | None:
    user = SOLE_USERS.get(name.split("/")[0])
    if user and not file.is_relative_to(user):
        return f"only {user}/ may include {name}"
    header = resolve(file, name)
    if header is None or header.parts[0] == "include" or not (is_quoted or "/" in name):
        return None
    if header.parts[0] != file.parts[0]:
        return f"{file.parts[0]}/ may not include {header}"
    if file.parts[0] == "translator" and LAYERS.index(header.parts[1]) > LAYERS.index(file.parts[1]):
        return f"{file.parts[1]}/ comes before {header.parts[1]}/ and may not include {name}"
    return None


def main(files: list[Path]) -> int:
    problems = []
    for file in (file for file in files if file.parts[0] in PRODUCT):
        if file.parts[0] == "translator" and file.parts[1] not in LAYERS:
            problems.append(f"{file}: error: its folder has no place in LAYERS of {__file__}")
            continue
        for number, line in enumerate(file.read_text(errors="replace").splitlines(), 1):
            found = re.match(r'\s*#\s*include\s*(["<])([^">]+)', line)
            if found and (reason := objection(file, found.group(2), found.group(1) == '"')):
                problems.append(f"{file}:{number}: error: {reason}")
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
