#!/usr/bin/env python3
"""Runs Csmith's random programs as one-thread grid kernels, and compares their checksums with gcc's."""
import argparse
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness.tools import Build, Failure, require, run, succeed  # noqa: E402

CSMITH_HEADERS = "-I/usr/include/csmith"
NATIVE_SECONDS = 1
# With narrow vectors and no optimiser, lavapipe compiles these shaders in a quarter of the time.
SETTINGS = {"KILN_TRACE": "1", "MESA_SHADER_CACHE_DISABLE": "true", "LP_NATIVE_VECTOR_WIDTH": "128",
            "GALLIVM_PERF": "nopt"}

LAUNCHER = """#include <kiln.h>
#define main program_main
#include "random.c"
#undef main
KILN_KERNEL void program(void) { program_main(1, 0); }
int main(void) { return KILN_LAUNCH(program(), .groups = {1}, .threads = {1}) != KILN_OK; }
"""


def native_output(build: Build, work: Path) -> str | None:
    succeed([build.gcc, "-w", CSMITH_HEADERS, "random.c", "-o", "native"], cwd=work)
    done = subprocess.run([work / "native"], capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (NATIVE_SECONDS, NATIVE_SECONDS)))
    return done.stdout if done.returncode == 0 else None


def outcome_of(build: Build, work: Path, seed: int, devices: list[str]) -> str:
    """One of "slow" (natively), "refused" and "right". A wrong result or a crash is a Failure."""
    succeed(["csmith", "--seed", str(seed), "--output", "random.c"], cwd=work)
    expected = native_output(build, work)
    if expected is None:
        return "slow"
    (work / "launcher.c").write_text(LAUNCHER)
    translation = run([build.kilnc, "launcher.c", CSMITH_HEADERS, "-o", "translated.c"], cwd=work)
    require(translation.status in (0, 1) and "fault in Kiln" not in translation.stderr, str(translation))
    if translation.status:
        print(f"seed {seed}: {translation.stderr.splitlines()[0]}")
        return "refused"
    succeed([*build.link_command(["translated.c"], work / "translated"), "-w", "-O0"], cwd=work)
    for device in devices:
        result = run([work / "translated"], SETTINGS | {"KILN_DEVICE": device, "XDG_CACHE_HOME": str(work)})
        if result.status == 1 and "kiln: error:" in result.stderr:
            print(f"seed {seed}: {result.stderr.splitlines()[0]}")
            return "refused"
        require(result.status == 0 and result.stdout == expected and f"device={device}" in result.stderr,
                f"expected {expected}{result}")
    return "right"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("seeds", nargs="+", help="numbers, or ranges such as 1-100")
    parser.add_argument("--devices", default="cpu,vulkan")
    parser.add_argument("--must-run", type=float, default=0.99, help="the share that may not be refused")
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    build = Build.load(arguments.build)
    counts: Counter[str] = Counter()
    for first, _, last in (text.partition("-") for text in arguments.seeds):
        for seed in range(int(first), int(last or first) + 1):
            started = time.monotonic()
            try:
                outcome = outcome_of(build, build.scratch(f"csmith-{first}"), seed, arguments.devices.split(","))
            except Failure as failure:
                print(f"seed {seed}: {failure}")
                outcome = "wrong"
            counts[outcome] += 1
            if arguments.verbose:
                print(f"seed {seed} {outcome} {time.monotonic() - started:.1f} s", flush=True)
    print(dict(counts))
    tried = counts["right"] + counts["refused"]
    return 0 if tried and not counts["wrong"] and counts["right"] >= arguments.must_run * tried else 1


if __name__ == "__main__":
    sys.exit(main())
