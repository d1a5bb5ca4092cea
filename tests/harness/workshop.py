"""A scratch folder in which a test writes sources and runs kilnc on them."""
import unittest
from pathlib import Path

from .tools import Build, Result, run, succeed


class WorkshopTest(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Build.current.scratch(f"tools-{self.id().split('.')[-1]}")

    def write(self, name: str, text: str | bytes) -> None:
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)

    def kilnc(self, *arguments: str | Path, status: int = 0) -> Result:
        result = run([Build.current.kilnc, *arguments], cwd=self.work)
        self.assertEqual(result.status, status, result)
        return result

    def link(self, translation: str, *flags: str) -> Path:
        program = self.work / "program"
        succeed([*Build.current.link_command([translation], program), "-O0", *flags], cwd=self.work)
        return program
