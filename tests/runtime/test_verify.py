"""KILN_VERIFY finds where a kernel and plain C part, and repeats nothing. It and --check both watch kept data."""
import re
import unittest
from pathlib import Path

from harness.case import Case
from harness.tools import Build, Result, run, succeed

SOURCE = Path(__file__).with_name("verified.c")
RACY_ROWS, RACY_FLOATS, UNSEEN, RESULT = [re.escape(place) for place in Case(SOURCE).marked_places]
AUTO, CPU, VULKAN = {"KILN_DEVICE": "auto"}, {"KILN_DEVICE": "cpu"}, {"KILN_DEVICE": "vulkan"}
COPY = VULKAN | {"KILN_MEMORY": "copy"}
VERIFY = {"KILN_VERIFY": "1"}


class Verify(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        build = Build.current
        work = cls.work = build.scratch("verify")
        succeed([build.gcc, f"-I{build.include}", SOURCE, "-lm", "-o", work / "plain"])
        build.make_program(SOURCE, work / "translated")
        build.make_program(SOURCE, work / "checked", ["--check"])

    def play(self, scenario: str, settings: dict[str, str], program: str = "translated") -> Result:
        return run([self.work / program, scenario], {"XDG_CACHE_HOME": str(self.work)} | settings)

    def assert_as_plain(self, result: Result, scenario: str) -> None:
        self.assertEqual((result.status, result.stdout), (0, self.play(scenario, {}, "plain").stdout), result)

    def assert_error(self, result: Result, pattern: str) -> None:
        self.assertEqual(result.status, 1, result)
        self.assertRegex(result.stderr, rf"^kiln: error: \S*{pattern}")

    def test_a_correct_program_does_everything_once(self) -> None:
        for settings in (AUTO, VULKAN, COPY):
            result = self.play("correct", settings | VERIFY)
            self.assert_as_plain(result, "correct")
            self.assertEqual(result.stderr, "kiln: verify: agreed=7 differed=0 skipped=0\n")

    def test_the_kernels_really_run(self) -> None:
        trace = self.play("correct", CPU | VERIFY | {"KILN_TRACE": "1"}).stderr
        self.assertRegex(trace, r"call=summarise \S+ device=cpu kernels=[1-9]")

    def test_the_first_difference_is_named(self) -> None:
        self.assert_error(self.play("racy-floats", VULKAN | VERIFY),
                          rf"{RACY_FLOATS}: KILN_VERIFY: element 2 of 'v' is 1 from the kernel, but 2 in plain C;")
        self.assert_error(self.play("racy-rows", COPY | VERIFY), rf"{RACY_ROWS}: KILN_VERIFY: element 2 of .*'m' is 1 ")

    def test_the_tolerance_can_be_set(self) -> None:
        self.assertEqual(self.play("racy-floats", VULKAN | VERIFY | {"KILN_VERIFY_TOLERANCE": "2"}).status, 0)
        self.assertRegex(self.play("correct", CPU | VERIFY | {"KILN_VERIFY_TOLERANCE": "0"}).stderr,
                         r"warning: .* element 0 of 'sum' is .* raise KILN_VERIFY_TOLERANCE")
        self.assert_error(self.play("correct", {"KILN_VERIFY_TOLERANCE": "-1"}), ": KILN_VERIFY_TOLERANCE is '-1'")

    def test_what_cannot_be_judged_draws_one_warning(self) -> None:
        result = self.play("doubts", {"KILN_DEVICE": "vulkan,cpu"} | VERIFY)
        self.assert_as_plain(result, "doubts")
        self.assertRegex(result.stderr, r"passes over this loop: .*'cells?' is unknown.*\n.*skipped=1\n$")
        self.assertLessEqual(result.stderr.count("atomics may take effect in any order"), 1)

    def test_kept_data_that_is_handled_properly(self) -> None:
        for settings, program in ((CPU, "checked"), (COPY, "checked"), (COPY | VERIFY, "translated")):
            self.assert_as_plain(self.play("kept", settings, program), "kept")

    def test_kept_data_that_is_changed_unseen(self) -> None:
        for settings, program in ((AUTO, "checked"), (VULKAN, "checked"), (CPU | VERIFY, "translated")):
            self.assert_error(self.play("unseen", settings, program),
                              rf"{UNSEEN}: element 123 of 'v' is kept.* without kiln_changed")
            self.assert_error(self.play("result", settings, program), rf"{RESULT}: .* byte 40 .* without kiln_changed")

    def test_nothing_is_checked_unasked(self) -> None:
        result = self.play("unseen", CPU)
        self.assertEqual((result.status, result.stderr), (0, ""))
