"""Compares kilnc's IR, GLSL and diagnostics for NAME.c with NAME.ir, NAME.glsl and NAME.stderr.

An output that is empty has no file.
"""
import difflib
from pathlib import Path

from .case import Case
from .tools import TESTS, Build, require, run


def take(build: Build, case: Case) -> dict[str, str]:
    """The text for each suffix."""
    ir, glsl = (run([build.kilnc, f"--emit={form}", *case.kilnc_arguments], cwd=case.path.parent)
                for form in ("ir", "glsl"))
    for result in ir, glsl:
        require(result.status == (1 if "error:" in result.stderr else 0), str(result))
    texts = {".ir": ir.stdout, ".glsl": glsl.stdout, ".stderr": glsl.stderr}
    require(any(texts.values()), "kilnc printed nothing")
    # Notes may point into Kiln's own headers, by a path that depends on the checkout.
    for include in f"{build.kilnc.parent}/../include", build.kilnc.parent.parent / "include", TESTS.parent / "include":
        texts = {suffix: text.replace(f"{include}/", "include/") for suffix, text in texts.items()}
    return texts


def check(build: Build, path: Path, update: bool) -> None:
    differences: list[str] = []
    for suffix, text in take(build, Case(path)).items():
        snapshot = path.with_suffix(suffix)
        if update and text:
            snapshot.write_text(text)
        elif update:
            snapshot.unlink(missing_ok=True)
        else:
            stored = snapshot.read_text() if snapshot.exists() else ""
            differences += difflib.unified_diff(stored.splitlines(True), text.splitlines(True), snapshot.name, "kilnc")
    require(not differences, "the output has changed; if that is meant, run ./dev snapshots\n" + "".join(differences))
