"""C that an earlier kilnc wrote still builds and runs against today's headers and runtime.

version_N.c.txt is what the first kilnc of that version made of its source. Never generate one again; the suffix keeps
the linters off them.
"""
import shutil
import unittest
from pathlib import Path

from harness import tracing, vulkan
from harness.tools import Build, succeed

HERE = Path(__file__).parent
SETTINGS = [{"KILN_DEVICE": "cpu"}, {"KILN_DEVICE": "vulkan"}, {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"},
            {"KILN_DEVICE": "serial"}, {"KILN_DEVICE": "auto"}]


class StoredOutput(unittest.TestCase):
    def test_version_1(self) -> None:
        self.builds_and_runs("version_1.c", "source.c", ["map", "sum", "scan", "histogram", "gather_twice"])

    def test_version_2(self) -> None:
        self.builds_and_runs("version_2.c", "source_2.c", ["widen", "tell", "reverse"])

    def builds_and_runs(self, name: str, source: str, functions: list[str]) -> None:
        build = Build.current
        work = build.scratch("compatibility")
        stored = shutil.copy(HERE / f"{name}.txt", work / name)
        strict = ["-Wall", "-Werror", "-O1"]
        succeed([*build.link_command([stored], work / "stored"), *strict])
        succeed([build.clang, "-fsyntax-only", *strict, f"-I{build.include}", stored])
        succeed([build.gcc, f"-I{build.include}", HERE / source, "-o", work / "plain"])
        expected = succeed([work / "plain"]).stdout
        for setting in SETTINGS:
            with self.subTest(setting):
                env = vulkan.VALIDATION | setting | {"KILN_TRACE": "1", "XDG_CACHE_HOME": str(work)}
                result = succeed([work / "stored"], env)
                self.assertEqual(result.stdout, expected)
                self.assertIsNone(vulkan.objection(result.stderr))
                for function in functions if setting["KILN_DEVICE"] in ("cpu", "vulkan") else []:
                    tracing.check_parallel(function, 20000, {setting["KILN_DEVICE"]}, tracing.parse(result.stderr))
