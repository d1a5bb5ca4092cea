"""A machine or a setting that cannot do the call gives one error, at the call's line, and status 1."""
import unittest
from pathlib import Path

from harness import tracing
from harness.case import Case
from harness.tools import Build, Result, run

SOURCE = Path(__file__).with_name("permute.c")


class RuntimeErrors(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        build = Build.current
        cls.work = build.scratch("runtime-errors")
        build.make_program(SOURCE, cls.work / "permute")

    def run_with(self, settings: dict[str, str]) -> Result:
        return run([self.work / "permute"], {"XDG_CACHE_HOME": str(self.work)} | settings)

    def no_driver(self) -> dict[str, str]:
        return {name: str(self.work / "absent.json") for name in ("VK_ICD_FILENAMES", "VK_DRIVER_FILES")}

    def assert_refused(self, settings: dict[str, str], *patterns: str) -> None:
        result = self.run_with(settings)
        self.assertEqual((result.status, result.stdout), (1, ""), result)
        messages = [line for line in result.stderr.splitlines() if line.startswith("kiln:")]
        self.assertEqual(len(messages), 1, result)
        self.assertRegex(messages[0], rf"^kiln: error: \S*{Case(SOURCE).marked_places[0]}: ")
        for pattern in patterns:
            self.assertRegex(messages[0], pattern)

    def assert_runs_on(self, kinds: set[str], settings: dict[str, str]) -> None:
        result = self.run_with(settings | {"KILN_TRACE": "1"})
        self.assertEqual((result.status, result.stdout), (0, "0 wrong\n"), result)
        self.assertIn(tracing.parse(result.stderr)[0]["device"].split(":")[0], kinds, result)

    def test_the_program_is_sound(self) -> None:
        self.assert_runs_on({"vulkan"}, {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"})

    def test_no_driver(self) -> None:
        self.assert_refused({"KILN_DEVICE": "vulkan"} | self.no_driver(), "Vulkan", "driver")

    def test_no_driver_is_no_error_where_the_cpu_may_serve(self) -> None:
        self.assert_runs_on({"cpu"}, {"KILN_DEVICE": "vulkan,cpu"} | self.no_driver())
        self.assert_runs_on({"cpu", "serial"}, self.no_driver())

    def test_no_such_device(self) -> None:
        self.assert_refused({"KILN_DEVICE": "vulkan:57"}, "vulkan:57")

    def test_out_of_device_memory(self) -> None:
        self.assert_refused({"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy", "KILN_MEMORY_LIMIT": "1M"}, "memory",
                            "KILN_MEMORY_LIMIT")

    def test_out_of_device_memory_leaves_the_call_to_the_next_device(self) -> None:
        self.assert_runs_on({"cpu"}, {"KILN_DEVICE": "vulkan,cpu", "KILN_MEMORY": "copy", "KILN_MEMORY_LIMIT": "1M"})

    def test_bad_settings(self) -> None:
        for name, value in [("KILN_DEVICE", "gpu"), ("KILN_DEVICE", "vulkan:"), ("KILN_DEVICE", "vulkan:-1"),
                            ("KILN_DEVICE", "cpu,,vulkan"), ("KILN_DEVICE", "%s%n"), ("KILN_MEMORY", "copied"),
                            ("KILN_MEMORY_LIMIT", "plenty"), ("KILN_MEMORY_LIMIT", "-4M"),
                            ("KILN_MEMORY_LIMIT", "99999999999999999999G")]:
            with self.subTest(f"{name}={value}"):
                self.assert_refused({"KILN_DEVICE": "vulkan", name: value}, name, value)
