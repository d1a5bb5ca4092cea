"""C that an earlier kilnc wrote still builds and runs against today's headers and runtime.

version_1.c.txt is what Kiln 0.1.0 made of source.c. Never generate it again; its suffix keeps the linters off it.
"""
import shutil
import unittest
from pathlib import Path

from harness import tracing, vulkan
from harness.tools import Build, succeed

HERE = Path(__file__).parent
FUNCTIONS = ["map", "sum", "scan", "histogram", "gather_twice"]
SETTINGS = [{"KILN_DEVICE": "cpu"}, {"KILN_DEVICE": "vulkan"}, {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"},
            {"KILN_DEVICE": "serial"}, {"KILN_DEVICE": "auto"}]


class Version1(unittest.TestCase):
    def test_builds_and_runs(self) -> None:
        build = Build.current
        work = build.scratch("compatibility")
        stored = shutil.copy(HERE / "version_1.c.txt", work / "version_1.c")
        strict = ["-Wall", "-Werror"]
        succeed([*build.link_command([stored], work / "stored"), *strict])
        succeed([build.clang, "-fsyntax-only", *strict, f"-I{build.include}", stored])
        succeed([build.gcc, f"-I{build.include}", HERE / "source.c", "-o", work / "plain"])
        expected = succeed([work / "plain"]).stdout
        for setting in SETTINGS:
            with self.subTest(setting):
                env = vulkan.VALIDATION | setting | {"KILN_TRACE": "1", "XDG_CACHE_HOME": str(work)}
                result = succeed([work / "stored"], env)
                self.assertEqual(result.stdout, expected)
                self.assertIsNone(vulkan.objection(result.stderr))
                for function in FUNCTIONS if setting["KILN_DEVICE"] in ("cpu", "vulkan") else []:
                    tracing.check_parallel(function, 20000, {setting["KILN_DEVICE"]}, tracing.parse(result.stderr))
