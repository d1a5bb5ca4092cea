#!/usr/bin/env python3
"""Generates programs from a range of seeds and compares each with its plain C build on every device."""
import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import expressions  # noqa: E402
import nests  # noqa: E402
import scope  # noqa: E402
from batch import SETTINGS, Outcome, Runner  # noqa: E402
from harness.tools import Build, Failure, require  # noqa: E402
from program import Program  # noqa: E402

BATCH_SIZE = 100


@dataclass(frozen=True)
class Kind:
    generate: Callable[[int], Program]
    prelude: str
    reference_compiler: Callable[[Build], str]
    parallel_share: float  # the least, on each device
    undefined_share: float  # the most, of all calls


KINDS = {
    # Even at -O0 gcc drops loads whose values cannot matter, and the arrays would come out too small.
    "nests": Kind(nests.generate, scope.PRELUDE, lambda build: build.clang, 0.75, 0.05),
    "expressions": Kind(expressions.generate, expressions.PRELUDE, lambda build: build.gcc, 1, 0),
}


def show(outcome: Outcome, complaints: list[str]) -> None:
    print(f"seed {outcome.program.seed}:", outcome.program.text, *complaints, *outcome.warnings, sep="\n", flush=True)


def judge(kind: Kind, outcomes: list[Outcome]) -> None:
    shares = []
    for setting in SETTINGS:
        compared = sum(bool(outcome.compared[setting]) for outcome in outcomes)
        parallel = sum(bool(outcome.parallel[setting]) for outcome in outcomes)
        shares.append(parallel / len(outcomes))
        print(f"{setting}: {compared} of {len(outcomes)} programs compared, {parallel} ran in parallel")
    calls = sum(len(outcome.program.calls) for outcome in outcomes)
    undefined = sum(len(outcome.undefined) for outcome in outcomes)
    print(f"{undefined} of {calls} calls left out as undefined or too large; "
          f"{sum(outcome.refused > 0 for outcome in outcomes)} programs refused as kilnc had warned")
    failed = [outcome.program.seed for outcome in outcomes if outcome.failures]
    require(not failed, f"seeds {failed}")
    require(min(shares) >= kind.parallel_share, f"fewer than {kind.parallel_share:.0%} ran in parallel")
    require(undefined <= kind.undefined_share * calls, "too many calls were left out")


def check(build: Build, name: str, seeds: range, show_serial: bool, lanes: int) -> None:
    kind = KINDS[name]
    work = build.scratch(f"property-{name}-{seeds.start}")
    runner = Runner(build, work, kind.prelude, kind.reference_compiler(build), lanes)
    outcomes = []
    for start in range(0, len(seeds), BATCH_SIZE):
        for outcome in runner.check([kind.generate(seed) for seed in seeds[start:start + BATCH_SIZE]]):
            outcomes.append(outcome)
            if outcome.failures:
                show(outcome, outcome.failures)
            elif show_serial and outcome.missed_parallelism:
                show(outcome, [f"serial, though independent: {outcome.program.calls[0]}"])
    judge(kind, outcomes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--show-serial", action="store_true", help="also print independent nests that ran in order")
    parser.add_argument("--lanes", type=int, choices=(0, 4, 8, 16), default=0, help="build CPU kernels for this width")
    arguments = parser.parse_args()
    if arguments.first < 0 or arguments.count < 1:
        parser.error("--first must be at least 0, and --count at least 1")
    try:
        seeds = range(arguments.first, arguments.first + arguments.count)
        check(Build.load(arguments.build), arguments.kind, seeds, arguments.show_serial, arguments.lanes)
    except Failure as failure:
        print(f"FAIL: {failure}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
