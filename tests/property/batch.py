"""Builds many generated programs into one executable, runs it on each device, and says what became of each."""
import re
from dataclasses import dataclass, field
from pathlib import Path

from harness.tools import Build, Result, require, run, succeed
from program import Program

HERE = Path(__file__).resolve().parent

SETTINGS = {
    "vulkan-copy": {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"},
    "vulkan": {"KILN_DEVICE": "vulkan"},
    "vulkan-slices": {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy", "KILN_SLICES": "5"},
    "tiles": {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy", "KILN_SCHEDULE": "tiles"},
    "rows": {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy", "KILN_SCHEDULE": "rows"},
    "split": {"KILN_DEVICE": "vulkan+vulkan+cpu", "KILN_MEMORY": "copy"},
    "cpu": {"KILN_DEVICE": "cpu"},
}

# The first gives the hooks of observe.c; the others turn undefined behaviour into a trap.
OBSERVED = ["-fsanitize=thread", "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,bounds,vla-bound",
            "-fsanitize-undefined-trap-on-error"]


@dataclass
class Outcome:
    program: Program
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    compared: dict[str, set[int]] = field(default_factory=lambda: {setting: set() for setting in SETTINGS})
    parallel: dict[str, set[int]] = field(default_factory=lambda: {setting: set() for setting in SETTINGS})
    refused: int = 0
    undefined: set[int] = field(default_factory=set)

    def record(self, setting: str, call: int, report: str) -> None:
        verdict, threads, device, detail = report.split(" ", 3)
        if verdict == "undefined":
            self.undefined.add(call)
        elif verdict == "ok":
            self.compared[setting].add(call)
            if int(threads) > 1 and device.startswith(tuple(SETTINGS[setting]["KILN_DEVICE"].split("+"))):
                self.parallel[setting].add(call)
        elif verdict == "refused" and setting != "cpu" and self.was_warned_of(detail):
            self.refused += 1
        else:
            self.failures.append(f"{verdict} on {setting}, call {call} ({self.program.calls[call]}): {detail}")

    @property
    def missed_parallelism(self) -> bool:
        return self.program.independent and 0 in self.compared["cpu"] - self.parallel["cpu"]

    def was_warned_of(self, refusal: str) -> bool:
        pointer = re.search(r"'[^']+'", refusal)
        return bool(pointer and any("KILN_EXTENT" in text and pointer.group() in text for text in self.warnings))


class Runner:
    def __init__(self, build: Build, work: Path, prelude: str, reference_compiler: str, lanes: int) -> None:
        self.build, self.work, self.reference_compiler, self.lanes = build, work, reference_compiler, lanes
        self.prelude = f'#include <kiln.h>\n#include "driver.h"\n{prelude}'
        self.flags = ["-c", "-w", "-pipe", f"-I{build.include}", f"-I{HERE}"]
        parts = ["driver", "guarded", "observe"]
        succeed([build.gcc, *self.flags, "-O2", "-DKILN_RUNTIME", *(HERE / f"{part}.c" for part in parts)], cwd=work)
        self.objects = [f"{part}.o" for part in parts]

    def write_source(self, outcomes: list[Outcome]) -> list[Outcome | None]:
        """Gives the owner of each line, counted from 1."""
        text = self.prelude
        owners: list[Outcome | None] = [None] * (text.count("\n") + 1)
        for outcome in outcomes:
            text += outcome.program.text
            owners += [outcome] * outcome.program.text.count("\n")
        entries = ", ".join(f"call_{outcome.program.seed}" for outcome in outcomes)
        (self.work / "batch.c").write_text(f"{text}Entry *const ENTRIES[] = {{{entries}}};\n")
        return owners

    def translate(self, outcomes: list[Outcome]) -> Result | None:
        """Gives the step that failed, if any."""
        owners, name = self.write_source(outcomes), "-DENTRIES=translated_entries"
        result = run([self.build.kilnc, "batch.c", "-o", "translated.c", f"-I{HERE}", name], cwd=self.work)
        if result.status != 0:
            return result
        for line, text in re.findall(r"^(?:.*/)?batch\.c:(\d+):\d+: warning: (.*)$", result.stderr, re.MULTILINE):
            # A warning inside a helper of the prelude is about the caller that it names, or else may be about any.
            owner = owners[int(line)]
            named = [outcome for outcome in outcomes if f"_{outcome.program.seed}'" in text]
            for outcome in [owner] if owner else named or outcomes:
                outcome.warnings.append(text)
        lanes = ["-O1", f"-DKILN_LANE_WIDTHS={self.lanes}"] if self.lanes else ["-O0"]
        result = run([self.build.gcc, *self.flags, *lanes, "-DKILN_RUNTIME", name, "translated.c"], cwd=self.work)
        return result if result.status != 0 else None

    def link(self) -> None:
        succeed([self.reference_compiler, *self.flags, "-O0", *OBSERVED, "-DENTRIES=plain_entries", "batch.c"],
                cwd=self.work)
        succeed(self.build.link_command([*self.objects, "batch.o", "translated.o"], self.work / "driver"),
                cwd=self.work)

    def run_calls(self, outcomes: list[Outcome], setting: str) -> None:
        """After a crash it goes on with the next call."""
        calls = [f"{index} {number} {call.encode()}\n" for index, outcome in enumerate(outcomes)
                 for number, call in enumerate(outcome.program.calls)]
        # Compiling shaders is most of the time: lavapipe does it unoptimised, and once for all the Vulkan runs.
        env = SETTINGS[setting] | {"GALLIVM_PERF": "nopt", "XDG_CACHE_HOME": str(self.work / "cache")}
        while calls:
            (self.work / "calls.txt").write_text("".join(calls))
            result = run([self.work / "driver", "calls.txt"], env, self.work)
            reports = re.findall(r"^(\d+) (\d+) (.*)$", result.stdout, re.MULTILINE)
            require(reports and (result.status == 0) == bool(reports[-1][2]), str(result))
            crash = f"crash 0 none exit status {result.status} {result.stderr[-300:].strip()}"
            for index, number, report in reports:
                outcomes[int(index)].record(setting, int(number), report or crash)
            calls = calls[len(reports):]

    def check(self, programs: list[Program]) -> list[Outcome]:
        """A batch that does not build is halved until the program at fault stands alone."""
        outcomes = [Outcome(program) for program in programs]
        failed = self.translate(outcomes)
        if failed and len(programs) > 1:
            return self.check(programs[:len(programs) // 2]) + self.check(programs[len(programs) // 2:])
        if failed:
            outcomes[0].failures.append(f"does not build: {failed}")
            return outcomes
        self.link()
        for setting in SETTINGS:
            self.run_calls(outcomes, setting)
        return outcomes
