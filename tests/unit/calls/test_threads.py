"""The runtime is clean under ThreadSanitizer, in the scenarios of tests/runtime/async.c."""
import platform
import unittest

from harness.tools import Build, run

CPU = {"KILN_DEVICE": "cpu", "KILN_THREADS": "3"}
VULKAN = {"KILN_DEVICE": "vulkan"}
COPY = VULKAN | {"KILN_MEMORY": "copy"}


class Threads(unittest.TestCase):
    def assert_clean(self, scenario: str, *all_settings: dict[str, str]) -> None:
        build = Build.current
        work = build.scratch("threads")
        # gcc 12's runtime knows only the older address space layouts.
        fixed_layout = ["setarch", platform.machine(), "-R"]
        prefix = fixed_layout if run([*fixed_layout, "true"]).status == 0 else []
        for settings in all_settings:
            # The driver's own locks are not instrumented.
            result = run([*prefix, build.root / "tests/unit/calls/calls_threads", scenario],
                         {"TSAN_OPTIONS": "ignore_noninstrumented_modules=1", "XDG_CACHE_HOME": str(work)} | settings,
                         cwd=work)
            self.assertEqual((result.status, result.stdout), (0, ""), result)
            self.assertNotIn("ThreadSanitizer", result.stderr)

    def test_random_asynchronous_programs(self) -> None:
        self.assert_clean("random", CPU, COPY)

    def test_threads_that_share_kept_ranges(self) -> None:
        self.assert_clean("kept", CPU, VULKAN, COPY | {"KILN_PROFILE": "profile.json"},
                          COPY | {"KILN_MEMORY_LIMIT": "2M", "KILN_DEVICE": "vulkan,cpu"})

    def test_devices_that_share_a_nest(self) -> None:
        self.assert_clean("kept", {"KILN_DEVICE": "vulkan+cpu"}, {"KILN_DEVICE": "auto", "KILN_VERIFY": "1"})

    def test_errors_and_exit(self) -> None:
        self.assert_clean("errors", CPU)
        self.assert_clean("in-flight", COPY)
