#!/usr/bin/env python3
"""Runs tests against a build of Kiln. CTest calls this once for each test; docs/testing.md describes the kinds.

The folder of a file says what kind of test it is: tests/snapshots/ holds snapshots, a Python file holds unittest
cases, and any other C file is a program.
"""
import argparse
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True

from harness import programs, snapshots  # noqa: E402
from harness.tools import Build, Failure  # noqa: E402


def run_unit_tests(path: Path, names: list[str]) -> None:
    sys.path.insert(0, str(path.parent))
    result = unittest.main(path.stem, argv=[path.name, *names], exit=False, verbosity=2).result
    if not result.wasSuccessful() or result.testsRun == 0:
        raise Failure("see above")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--update", action="store_true", help="rewrite the snapshots instead of comparing them")
    parser.add_argument("--only", action="append", default=[], help="a class or test of a Python file")
    arguments = parser.parse_args()

    failures = 0
    for path in (Path(file).resolve() for file in arguments.files):
        try:
            build = Build.load(arguments.build)
            if path.suffix == ".py":
                run_unit_tests(path, arguments.only)
            elif path.parent.name == "snapshots":
                snapshots.check(build, path, arguments.update)
            else:
                programs.check(build, path)
        except Failure as failure:
            failures += 1
            print(f"FAIL {path}: {failure}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
