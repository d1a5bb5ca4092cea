"""Runs one test program: translates it, builds it, and compares it on every device with its own plain C build."""
import os
import platform
import re
from pathlib import Path

from . import output, tracing, vulkan
from .case import Case
from .tools import Build, Command, Failure, Result, require, run, succeed

SETTINGS = [
    {"KILN_DEVICE": "serial"},
    {"KILN_DEVICE": "cpu"},
    {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"},
    {"KILN_DEVICE": "vulkan"},
    {"KILN_DEVICE": "auto"},
]

USUAL_WIDTH = 8 if platform.machine() == "x86_64" else 4
# These spend their time in compiling and running kernels, and ask little of the runtime that others do not.
ONLY_TRANSLATED_WITH_SANITIZERS = (r"programs/(arithmetic|lanes|core/(?!guard|overlap|indirect|many_arg)"
                                   r"|offload/(?!kept|sort|row_table|csr|resident|struct_of|filter_ex|hist|prefix))"
                                   r"|correct_program|many_tiny_calls")

# For a further driver, once the whole test has passed with one: it leaves out the steps that no driver has a part in.
ONLY_VULKAN = bool(os.environ.get("KILN_TEST_ONLY_VULKAN"))

WARNINGS = ["-Wall", "-Wextra"]


def warnings_of(result: Result) -> set[str]:
    return set(re.findall(r"warning: (.*)", result.stderr))


def check_diagnostics(case: Case, kind: str, result: Result) -> None:
    """Each expected word is named at a marked line, and nothing of this kind is reported elsewhere."""
    reported = re.findall(rf"^(?:.*/)?([^/\n]+:\d+):\d+: {kind}:(.*)$", result.stderr, re.MULTILINE)
    expected = [message for place, message in reported if place in case.marked_places and case.says(kind)]
    for word in case.says(kind):
        require(any(re.search(rf"\b{word}", message, re.IGNORECASE) for message in expected),
                f"no {kind} at {' or '.join(case.marked_places)} names '{word}'\n{result}")
    require(len(re.findall(rf"^\S.*\b{kind}: ", result.stderr, re.MULTILINE)) == len(expected),
            f"kilnc printed an unexpected {kind}\n{result}")


class Program:
    def __init__(self, build: Build, case: Case) -> None:
        self.build = build
        self.case = case
        self.work = build.scratch(f"{case.path.parent.name}-{case.path.stem}")
        self.translation = self.work / "translated.c"
        self.executable = self.work / "translated"

    def kilnc(self, arguments: Command) -> Result:
        return run([self.build.kilnc, *arguments, *self.case.kilnc_arguments], cwd=self.case.path.parent)

    def emit(self, form: str) -> Path:
        path = self.work / f"kernels.{form}"
        result = self.kilnc([f"--emit={form}", "-o", path])
        require(result.status == 0, str(result))
        return path

    def compile(self, command: Command) -> Result:
        return succeed([*command, *WARNINGS, *self.case.language_flags], cwd=self.case.path.parent)

    def check_refusal(self) -> None:
        result = self.kilnc(["-o", self.translation])
        require(result.status == 1 and not any(self.work.iterdir()), f"kilnc must exit 1 and write nothing\n{result}")
        check_diagnostics(self.case, "error", result)

    def translate(self) -> None:
        result = self.kilnc(["-o", self.translation])
        require(result.status == 0, str(result))
        check_diagnostics(self.case, "warning", result)
        if self.build.sanitizers or ONLY_VULKAN:
            return
        modules = vulkan.validate_modules(self.build, self.translation)
        require(modules or not self.case.says("parallel"), "the generated C holds no module")
        if self.case.says("glsl"):
            glsl = self.emit("glsl")
            for pattern in self.case.says("glsl"):
                require(re.search(pattern, glsl.read_text()), f"{glsl} has no match for {pattern}")

    def build_both(self) -> None:
        """The translation may draw only the warnings that the plain file draws."""
        build, others = self.build, self.case.other_sources
        include = f"-I{build.include}"
        # gcc 12 miscompiles some of the references at -O2.
        linking: Command = [*others, "-pthread", "-lm"] if self.case.runs_as_plain_c else ["-c"]
        plain_gcc = self.compile([build.gcc, "-O1", include, self.case.path, *linking, "-o", self.work / "plain"])
        if ONLY_VULKAN:  # optimising the kernels for the CPU would take most of the time
            self.compile([*build.link_command([self.translation, *others], self.executable), "-O0"])
            return
        plain_clang = self.compile([build.clang, "-fsyntax-only", include, self.case.path])
        # Each width of gang takes as long to compile as all the rest of a program.
        widths = [] if self.case.says("lanes") else [f"-DKILN_LANE_WIDTHS={USUAL_WIDTH}"]
        gcc = self.compile([*build.link_command([self.translation, *others], self.executable),
                            *([] if build.sanitizers else widths)])
        clang = self.compile([build.clang, "-fsyntax-only", include, "-DKILN_RUNTIME", self.translation])
        for plain, translated in (plain_gcc, gcc), (plain_clang, clang):
            new = warnings_of(translated) - warnings_of(plain)
            require(not new, f"the generated C draws new warnings: {sorted(new)}\n{translated}")

    def check_run(self, setting: dict[str, str], reference: str) -> None:
        case, device = self.case, setting["KILN_DEVICE"]
        env = vulkan.VALIDATION | {"KILN_TRACE": "1", "XDG_CACHE_HOME": str(self.work)} | setting | case.environment
        result = run([self.executable], env, self.work)
        try:
            objection = vulkan.objection(result.stdout + result.stderr)
            require(not objection, f"the validation layers object: {objection}")
            error = " ".join(re.findall(r"kiln: error:.*", result.stderr)) if result.status == 1 else ""
            for word in case.says("fails"):
                require(word in error and any(place in error for place in case.marked_places),
                        f"no error names '{word}' and the marked line")
            if case.says("fails") or (device == "vulkan" and any(word in error for word in case.says("may-refuse"))):
                return
            require(result.status == 0, "the program failed")
            difference = output.first_difference(result.stdout, reference, case.tolerance)
            require(not difference, str(difference))
            tracing.check(case, env, result.stderr)
            if "KILN_CPU_ISA" in setting:
                widths = {4} if setting["KILN_CPU_ISA"] == "sse2" else {4, 8, 16}
                tracing.check_lanes(" ".join(case.says("lanes")).split(), widths, result.stderr)
        except Failure as failure:
            raise Failure(f"{failure}\n{result}") from None

    def all_settings(self) -> list[dict[str, str]]:
        case = self.case
        settings = SETTINGS + [{"KILN_DEVICE": device} for device in case.says("device")]
        if case.says("lanes"):
            settings += [{"KILN_DEVICE": "cpu", "KILN_CPU_ISA": isa} for isa in ("sse2", "avx2", "avx512")]
        if self.build.sanitizers:  # to keep CI short; the ordinary build runs them all
            settings = SETTINGS[1:3]
        for schedule in case.says("schedule"):
            forced = SETTINGS[2] | {"KILN_SCHEDULE": schedule.split()[0]}
            settings = [*settings, forced, forced | {"KILN_SLICES": "3"}]
        if case.says("fails"):
            settings = [setting for setting in settings if setting["KILN_DEVICE"] not in ("serial", "auto")]
        return [setting for setting in settings if "vulkan" in setting["KILN_DEVICE"] or not ONLY_VULKAN]

    def check_runs(self) -> None:
        reference = ""
        if not self.case.says("fails"):
            reference = (succeed([self.work / "plain"], self.case.environment, self.work).stdout
                         if self.case.runs_as_plain_c else self.case.stored_output.read_text())
            require(reference.strip(), "the program prints nothing to compare")
        for setting in self.all_settings():
            self.check_run(setting, reference)


def check(build: Build, path: Path) -> None:
    case = Case(path)
    require(any(map(case.says, ("parallel", "serial", "error", "fails"))),
            "the test must say where its work runs: add `// parallel:` or `// serial:`")
    program = Program(build, case)
    if case.says("error"):
        program.check_refusal()
        return
    program.translate()
    if build.sanitizers and re.search(ONLY_TRANSLATED_WITH_SANITIZERS, str(path)):
        return
    program.build_both()
    program.check_runs()
