"""A test's C file and the directives in its comments, which docs/testing.md lists."""
import re
import shlex
from pathlib import Path

from .tools import Command, require

DIRECTIVES = {"device", "down", "env", "error", "fails", "flags", "glsl", "kernels", "lanes", "may-refuse", "parallel",
              "peak", "schedule", "serial", "tolerance", "up", "warning", "with"}


class Case:
    def __init__(self, path: Path) -> None:
        require(path.is_file(), "no such file")
        self.path = path
        self.text = path.read_text(errors="replace")
        self.directives: list[tuple[str, str]] = re.findall(r"^// ([a-z-]+):(.*)$", self.text, re.MULTILINE)
        # A misspelt directive would otherwise check nothing.
        header = re.split(r"^(?!//)", self.text, maxsplit=1, flags=re.MULTILINE)[0]
        for name in re.findall(r"^// ([a-z-]+):", header, re.MULTILINE):
            require(name in DIRECTIVES, f"unknown directive '{name}'")

    def says(self, directive: str) -> list[str]:
        return [value.strip() for name, value in self.directives if name == directive]

    @property
    def marked_places(self) -> list[str]:
        """FILE:LINE of each line that holds the comment `here`."""
        lines = enumerate(self.text.splitlines(), 1)
        return [f"{self.path.name}:{number}" for number, line in lines if "/* here */" in line]

    @property
    def stored_output(self) -> Path:
        """The reference of a program that is not plain C, since it has grid kernels."""
        return self.path.with_suffix(".out")

    @property
    def runs_as_plain_c(self) -> bool:
        return not self.says("fails") and not self.stored_output.exists()

    @property
    def other_sources(self) -> list[Path]:
        return [self.path.parent / name for name in self.says("with")]

    @property
    def flags(self) -> list[str]:
        return shlex.split(" ".join(self.says("flags")))

    @property
    def language_flags(self) -> list[str]:
        """Those of kilnc's flags that a C compiler needs too, to read the same program."""
        own, passed = self.flags, []
        if "--" in own:
            own, passed = own[:own.index("--")], own[own.index("--") + 1:]
        return [flag for flag in own if not flag.startswith(("--", "-W"))] + passed

    @property
    def kilnc_arguments(self) -> Command:
        """Relative to the case's folder, so that messages are the same in every checkout."""
        return [self.path.name, *(word for name in self.says("with") for word in ("--with", name)), *self.flags]

    @property
    def environment(self) -> dict[str, str]:
        return {name: value for name, _, value in (setting.partition("=") for setting in self.says("env"))}

    @property
    def tolerance(self) -> float:
        return float((self.says("tolerance") or ["1e-5"])[0])
