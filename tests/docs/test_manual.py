"""The manual: its C examples compile, its links lead somewhere, and the tutorial does what it says."""
import os
import re
import unittest
from pathlib import Path

from harness.tools import TESTS, Build, run, succeed

ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HEADERS = "".join(f"#include <{name}.h>\n" for name in "kiln assert math stdatomic stdint stdio stdlib".split())

# A directive, or a definition that starts in the first column and ends there or on the same line.
DEFINITION = re.compile(r"^#(?!pragma).*\n|"
                        r"^(?!for|if|while|switch|do\b)\w[^\n=;]*\{(?:.*\}[^\n{]*\n|.*\n(?:.*\n)*?\}.*\n)",
                        re.MULTILINE)
# An excerpt may use names of the reader's program, but none that Kiln lacks.
READERS_NAME = re.compile(r"(undeclared identifier|undeclared function|unknown type name) '(?!kiln_|KILN_)")


def blocks(page: Path) -> list[tuple[str, str, int]]:
    """The language, text and first line of each."""
    text = page.read_text()
    return [(found[1], found[2], text.count("\n", 0, found.start(2)) + 1)
            for found in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)]


def as_file(example: str) -> str:
    """Loose statements go into a function. A line of dots stands for code that is left out."""
    example = re.sub(r"(?m)^\s*\.\.\..*$", "", example)
    example = re.sub(r"(?m)^(KILN_COMPUTE [^{;\n]*\))( +/\*.*)?$", r"\1;", example)
    statements = DEFINITION.sub("", example)
    return f"{HEADERS}{''.join(DEFINITION.findall(example))}void example(void) {{\n{statements}}}\n"


class Examples(unittest.TestCase):
    def check(self, work: Path, name: str, example: str) -> bool:
        """Returns whether it was complete enough to be translated."""
        build = Build.current
        compiler = [build.clang, "-fsyntax-only", f"-I{build.include}", "-DKILN_RUNTIME", "-ferror-limit=0"]
        (work / name).write_text(as_file(example))
        errors = re.findall(r"error: (.*)", run([*compiler, name], cwd=work).stderr)
        faults = [error for error in errors if not READERS_NAME.search(error)]
        if len(faults) < len(errors):  # a type-generic function cannot choose by a name that is not declared
            faults = [fault for fault in faults if not fault.startswith("controlling expression")]
        self.assertEqual(faults, [], work / name)
        if errors or not re.search("KILN_COMPUTE|KILN_KERNEL", example):
            return False
        succeed([build.kilnc, name, "-o", f"out-{name}"], cwd=work)
        succeed([*compiler, f"out-{name}"], cwd=work)
        return True

    def test_c_examples(self) -> None:
        work = Build.current.scratch("manual")
        translated = []
        for page in (page for page in PAGES if page.name not in ("tutorial.md", "mpi.md")):
            for language, example, line in blocks(page):
                with self.subTest(f"{page.name}:{line}"):
                    if language == "c" and self.check(work, f"{page.stem}-{line}.c", example):
                        translated.append(page.name)
        self.assertIn("README.md", translated)

    def test_links(self) -> None:
        for page in PAGES:
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name} links to {path}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], page)

    def test_every_page_and_variable_is_listed(self) -> None:
        readme, devices = (ROOT / "README.md").read_text(), (ROOT / "docs/devices.md").read_text()
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])
        read = {name for source in (ROOT / "runtime").rglob("*.c")
                for name in re.findall(r'(?:getenv|variable)\("(KILN_\w+)"', source.read_text())}
        self.assertIn("KILN_DEVICE", read)
        self.assertEqual(read - set(re.findall(r"KILN_\w+", devices.split("## Environment variables")[1])), set())

    def test_man_pages(self) -> None:
        for page in (ROOT / "docs/man").iterdir():
            self.assertEqual(succeed(["groff", "-man", "-ww", "-z", page]).stderr, "")


class Tutorial(unittest.TestCase):
    """Follows it as a reader would: saves its files, applies its changes, and runs its commands."""

    def edit(self, work: Path, diff: str) -> None:
        heading, *lines = diff.splitlines(True)
        path = work / heading.split()[1]
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        self.assertEqual(path.read_text().count(old), 1, diff)
        path.write_text(path.read_text().replace(old, new))

    def follow(self, work: Path, session: str) -> None:
        """Each line that is shown must be printed. Three dots stand for anything, and a time for any time."""
        env = {"PATH": f"{Build.current.kilnc.parent}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(work)}
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", session):
            result = run(["sh", "-c", f"exec 2>&1; {command}"], env, work)
            self.assertEqual(result.status != 0, "error:" in shown, result)
            for line in shown.splitlines():
                pattern = re.sub(r"\d+\\\.\d+", r"[\\d.]+", re.escape(" ".join(line.split()))).replace(r"\.\.\.", ".*")
                self.assertRegex(re.sub(" +", " ", result.stdout), pattern, command)

    def test_steps(self) -> None:
        work = Build.current.scratch("tutorial")
        for language, text, _ in blocks(ROOT / "docs/tutorial.md"):
            if language in ("c", "make"):
                (work / text.split()[1]).write_text(text)
            elif language == "diff":
                self.edit(work, text)
            else:
                self.follow(work, text)
        self.assertTrue((work / "profile.json").exists())
