"""Asynchronous calls overlap, pass their data on the device, report at kiln_wait, and survive exit and fork."""
import unittest
from pathlib import Path

from harness import vulkan
from harness.case import Case
from harness.tools import Build, Result, run, succeed

SOURCE = Path(__file__).with_name("async.c")
CPU = {"KILN_DEVICE": "cpu"}
VULKAN = {"KILN_DEVICE": "vulkan"}
COPY = VULKAN | {"KILN_MEMORY": "copy"}
CPP_CALLER = """
#include <kiln.h>
#include <vector>
extern "C" void mix(int n, unsigned salt, const unsigned *in, unsigned *out);

// An overload of the same name reads the result at once.
static void mix(std::vector<unsigned> &x) { mix(int(x.size()), 1, x.data(), x.data()), x[0] += x[1]; }

int main() {
    std::vector<unsigned> x(1000, 1);
    kiln_event first = KILN_ASYNC(::mix(int(x.size()), 2, x.data(), x.data()), .device = "vulkan");
    kiln_event second = KILN_ASYNC(mix(x));
    return kiln_wait(first) != KILN_OK || kiln_wait(second) != KILN_OK || x[0] != 32;
}
"""


class Async(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.work = Build.current.scratch("async")
        Build.current.make_program(SOURCE, cls.work / "async")

    def play(self, scenario: str, settings: dict[str, str]) -> Result:
        return run([self.work / "async", scenario], {"XDG_CACHE_HOME": str(self.work)} | settings)

    def assert_passes(self, scenario: str, *all_settings: dict[str, str], status: int = 0) -> None:
        for settings in all_settings:
            result = self.play(scenario, settings)
            self.assertEqual((result.status, result.stdout), (status, ""), result)
            self.assertNotIn("kiln:", result.stderr)

    def test_independent_calls_overlap(self) -> None:
        self.assert_passes("overlap", CPU)

    def test_dependent_calls_pass_data_on_the_device(self) -> None:
        self.assert_passes("chain", COPY)

    def test_grids_pass_data_on_the_device(self) -> None:
        self.assert_passes("grids", COPY)

    def test_waiting_takes_no_processor_time(self) -> None:
        self.assert_passes("idle", CPU)

    def test_errors_come_back_at_the_wait(self) -> None:
        self.assert_passes("errors", CPU)

    def test_an_error_with_no_handler_ends_the_program(self) -> None:
        result = self.play("unhandled", CPU)
        self.assertEqual((result.status, result.stdout, result.stderr.count("kiln:")), (1, "", 1), result)
        self.assertRegex(result.stderr, rf"kiln: error: \S*{Case(SOURCE).marked_places[0]}: .*vulkan:57")

    def test_an_error_that_nobody_waits_for_is_reported_at_exit(self) -> None:
        result = self.play("unwaited", CPU)
        self.assertEqual((result.status, result.stderr.count("kiln: error:")), (1, 1), result)

    def test_exit_handlers_do_not_wait_for_calls_that_an_error_has_dropped(self) -> None:
        result = self.play("exit-handlers", CPU)
        self.assertEqual((result.status, result.stdout), (1, ""), result)
        self.assertRegex(result.stderr, r"^kiln: error: .*'none'")

    def test_exit_lets_calls_finish(self) -> None:
        self.assert_passes("in-flight", CPU, VULKAN, COPY)

    def test_a_host_statement_may_exit(self) -> None:
        self.assert_passes("exit", CPU, VULKAN, status=7)

    def test_exit_while_other_threads_use_the_driver(self) -> None:
        self.assert_passes("threads-in-flight", VULKAN)

    def test_a_child_has_the_results(self) -> None:
        no_leak_check = {"ASAN_OPTIONS": "detect_leaks=0"}  # it would find what the parent's other threads hold
        self.assert_passes("fork", CPU | no_leak_check, COPY | no_leak_check)

    def test_a_child_ignores_the_calls_of_other_threads(self) -> None:
        self.assert_passes("busy-fork", CPU)

    def test_the_process_ends_after_main_calls_pthread_exit(self) -> None:
        no_leak_check = {"ASAN_OPTIONS": "detect_leaks=0"}  # glibc drops its list of the main thread's destructors
        self.assert_passes("thread-exit", CPU | no_leak_check)

    def test_a_cancelled_thread_leaves_no_lock_held(self) -> None:
        self.assert_passes("cancel", CPU, COPY)

    def test_more_calls_than_may_be_in_flight(self) -> None:
        self.assert_passes("many", {})

    def test_random_programs(self) -> None:
        self.assert_passes("random", CPU, VULKAN, COPY)

    def test_threads_that_share_kept_ranges(self) -> None:
        self.assert_passes("kept", VULKAN | vulkan.VALIDATION, COPY | vulkan.VALIDATION)

    def test_a_caller_in_cpp(self) -> None:
        build, work = Build.current, self.work
        (work / "caller.cc").write_text(CPP_CALLER)
        (work / "mix.c").write_text(SOURCE.read_text().split("/* It reads every other")[0])
        succeed([build.kilnc, work / "mix.c", "-o", work / "mix_out.c"])
        succeed([*build.link_command([work / "caller.cc", work / "mix_out.c"], work / "caller"), "-lstdc++", "-O0"])
        trace = succeed([work / "caller"], {"KILN_TRACE": "1"}).stderr
        self.assertRegex(trace, r"call=mix site=\S*caller.cc:\d+ device=vulkan")
