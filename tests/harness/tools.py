"""The build under test, and running commands with an environment that the caller's own settings cannot disturb."""
from __future__ import annotations

import hashlib
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

TESTS = Path(__file__).resolve().parent.parent
TIME_LIMIT_SECONDS = 300

Command = Sequence[str | Path]


class Failure(AssertionError):
    """A test has failed; the message says how."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise Failure(message)


@dataclass(frozen=True)
class Result:
    command: str  # as it can be pasted into a shell
    status: int
    stdout: str
    stderr: str

    def __str__(self) -> str:
        return f"{self.command}\nexit status {self.status}\n{self.stdout[-2000:]}{self.stderr[-6000:]}"


def run(command: Command, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> Result:
    words = [str(word) for word in command]
    settings = dict(env or {})
    shown = " ".join([*(f"{name}={shlex.quote(value)}" for name, value in settings.items()), shlex.join(words)])
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("KILN_")}
    try:
        done = subprocess.run(words, env=inherited | {"LC_ALL": "C"} | settings, cwd=cwd, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"{shown}\n{error}") from error
    return Result(shown, done.returncode, done.stdout, done.stderr)


def succeed(command: Command, env: Mapping[str, str] | None = None, cwd: Path | None = None) -> Result:
    result = run(command, env, cwd)
    require(result.status == 0, str(result))
    return result


@dataclass(frozen=True)
class Build:
    """What tests/CMakeLists.txt wrote about the build."""
    root: Path
    kilnc: Path
    runtime: Path
    link_flags: str
    cmake: str
    gcc: str
    clang: str
    spirv_val: str
    sanitizers: str
    libclang_include: str

    current: ClassVar[Build]  # for unittest cases, which take no arguments

    @staticmethod
    def load(root: Path) -> Build:
        path = root.resolve() / "tests" / "build.json"
        require(path.exists(), f"{root} is not a build of Kiln with its tests")
        facts = json.loads(path.read_text())
        Build.current = Build(path.parent.parent, Path(facts.pop("kilnc")), Path(facts.pop("runtime")), **facts)
        return Build.current

    @property
    def include(self) -> Path:
        return TESTS.parent / "include"

    def scratch(self, name: str) -> Path:
        """An empty folder, left in place afterwards so that a failure can be looked into."""
        # Runs on different drivers may go on at once.
        driver = os.environ.get("VK_ICD_FILENAMES")
        suffix = "-" + hashlib.sha1(driver.encode()).hexdigest()[:6] if driver else ""
        folder = self.root / "tests" / "scratch" / (name + suffix)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def sanitizer_flags(self) -> Command:
        return [f"-fsanitize={self.sanitizers}", "-fno-sanitize-recover=all", "-g"] if self.sanitizers else []

    def link_command(self, sources: Command, program: Path) -> Command:
        """Builds kilnc's output as a user would."""
        sanitize = self.sanitizer_flags()
        level = "-O0" if sanitize else "-O2"  # optimising checked kernels takes minutes
        return [self.gcc, level, *sanitize, f"-I{self.include}", "-DKILN_RUNTIME", *sources, self.runtime,
                *self.link_flags.split(), "-o", program]

    def make_program(self, source: Path, program: Path, kilnc_flags: Command = (), cc_flags: Command = ()) -> None:
        """Translates and links one source, without optimising. The generated C stays beside the program."""
        translated = program.with_suffix(".c")
        succeed([self.kilnc, source, *kilnc_flags, "-o", translated])
        succeed([*self.link_command([translated], program), "-O0", *cc_flags])
