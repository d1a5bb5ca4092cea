"""Every failure of a driver, the host's memory or the pipeline cache ends in the right result or in a clear error.

A seeded sample of the calls fails. With KILN_TEST_ALL_FAULTS=1 every one does, in every way.
"""
import os
import random
import re
import subprocess
import sys
import unittest
from itertools import islice
from pathlib import Path

from harness.tools import TESTS, Build, Result, run, succeed

HERE = Path(__file__).parent
ALL = bool(os.environ.get("KILN_TEST_ALL_FAULTS"))
SAMPLE = 3  # for each setting
OUT_OF_HOST_MEMORY, OUT_OF_DEVICE_MEMORY, DEVICE_LOST, UNKNOWN = -1, -2, -4, -13
WRAPPED = ("dlsym malloc calloc realloc reallocarray aligned_alloc posix_memalign mmap pthread_create kiln_zeroed "
           "kiln_grown").split()
SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json"

Settings = dict[str, str]
IN_PLACE = {"KILN_DEVICE": "vulkan"}
COPY = IN_PLACE | {"KILN_MEMORY": "copy"}
FALLS_BACK = {"KILN_DEVICE": "vulkan,cpu"}
SPLITS = {"KILN_DEVICE": "vulkan+cpu,cpu", "KILN_MEMORY": "copy"}
STREAMS = FALLS_BACK | {"KILN_MEMORY": "copy", "KILN_MEMORY_LIMIT": "400K"}


def results_for(function: str) -> list[int]:
    if re.search("Submit|Wait|CreateDevice", function):
        return [DEVICE_LOST, OUT_OF_HOST_MEMORY]
    return [UNKNOWN, OUT_OF_HOST_MEMORY] if "Pipelines" in function else [OUT_OF_DEVICE_MEMORY]


class Faults(unittest.TestCase):
    work: Path

    @classmethod
    def setUpClass(cls) -> None:
        build = Build.current
        work = cls.work = build.scratch("faults")
        build.make_program(HERE / "faulted.c", work / "faulted", cc_flags=[
            HERE / "faults.c", f"-I{HERE}", *([] if build.sanitizers else ["-fsanitize=leak"]),
            *(f"-Wl,--wrap={name}" for name in WRAPPED)])

    def environment(self, settings: Settings) -> Settings:
        return {"XDG_CACHE_HOME": str(self.work / "cache"), "KILN_THREADS": "2",
                "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{TESTS}/harness/leaks.supp'"} | settings

    def play(self, settings: Settings, scope: str = "all") -> Result:
        result = run([self.work / "faulted", scope], self.environment(settings))
        # What a kernel on the CPU cannot do without ends the process.
        is_fatal = result.status == 1 and re.match(r"kiln: error: .*out of host memory", result.stderr)
        self.assertTrue(result.status == 0 or (is_fatal and "host" in settings.get("FAULT", "")), result)
        return result

    def calls(self, kind: str, settings: Settings, scope: str = "all") -> list[tuple[int, str]]:
        result = self.play(settings | {"FAULT": "list"}, scope)
        self.assertNotIn("error", result.stdout)
        listed = re.findall(rf"^{kind} (\d+) (\w+)$", result.stdout, re.MULTILINE)
        self.assertTrue(listed)
        return [(int(number), function) for number, function in listed]

    def inject(self, settings: Settings, faults: list[str]) -> None:
        shuffled = random.Random(str(settings)).sample(faults, len(faults))
        outputs = (self.play(settings | {"FAULT": fault}) for fault in shuffled)
        # A fault may miss: how many calls there are depends on which threads take part.
        struck = list(islice((result for result in outputs if "injected 0" not in result.stdout),
                             None if ALL else SAMPLE))
        errors = sum(bool(result.status) or "\nerror " in "\n" + result.stdout for result in struck)
        print(f"{settings}: {len(struck) - errors} right results, {errors} errors", file=sys.stderr)
        self.assertGreaterEqual(len(struck), 0.7 * len(faults) if ALL else SAMPLE)

    def test_the_shim_knows_every_call_that_can_fail(self) -> None:
        sources = "".join(path.read_text() for path in (TESTS.parent / "runtime").rglob("*.c"))
        header = succeed([Build.current.gcc, "-E", "-P", "-xc", "-include", "vulkan/vulkan_core.h", os.devnull]).stdout
        can_fail = set(re.findall(r"typedef VkResult \( ?\*PFN_(\w+)", header)) & set(re.findall(r"\bvk\w+", sources))
        self.assertEqual(set(re.findall(r"CALLS\((\w+)", (HERE / "vulkan_calls.h").read_text())), can_fail)

    def test_each_vulkan_call(self) -> None:
        for settings in (IN_PLACE, COPY, FALLS_BACK, STREAMS, *([FALLS_BACK | {"KILN_MEMORY": "copy"}, SPLITS] * ALL)):
            self.inject(settings, [f"vulkan:{number}:{result}" for number, function in self.calls("vulkan", settings)
                                   for result in results_for(function)])

    def test_the_next_device_takes_over_while_the_host_has_the_inputs(self) -> None:
        for settings in (FALLS_BACK, FALLS_BACK | {"KILN_MEMORY": "copy"}):
            calls = self.calls("vulkan", settings, "one")
            compiled = next(number for number, function in calls if function == "vkCreateComputePipelines")
            wait = next(number for number, function in calls if function == "vkWaitForFences" and number > compiled)
            result = self.play(settings | {"FAULT": f"vulkan:{wait}:{DEVICE_LOST}"}, "two")
            self.assertRegex(result.stdout, "^(cache hit\n)*injected 1\n$")

    def test_each_host_allocation(self) -> None:
        for settings in (STREAMS, {"KILN_DEVICE": "cpu"}):
            self.inject(settings, [f"host:{number}" for number, _ in self.calls("host", settings)])

    def test_each_allocation_of_records(self) -> None:
        for settings in (COPY, STREAMS):
            output = self.play(settings | {"FAULT": f"records:{1 if ALL else 29}"}).stdout
            print(f"{settings}: {output.splitlines()[-1]}", file=sys.stderr)
            self.assertRegex(output, r"injected [1-9]\d+")

    def test_fork_after_first_use(self) -> None:
        self.assertRegex(self.play(COPY, "fork").stdout, "error .*fork.*kiln_fetch before")

    def test_a_device_that_lacks_features(self) -> None:
        driver = {"VK_ICD_FILENAMES": SWIFTSHADER, "VK_DRIVER_FILES": SWIFTSHADER, "LSAN_OPTIONS": "detect_leaks=0"}
        self.assertRegex(self.play(IN_PLACE | driver).stdout, "error .*SwiftShader.* lacks .*shaderInt64")
        for setting in ("vulkan,cpu", "auto"):
            self.assertNotIn("error", self.play(driver | {"KILN_DEVICE": setting}).stdout)

    def hits_in(self, cache: Path) -> int:
        output = self.play(IN_PLACE | {"XDG_CACHE_HOME": str(cache)}, "one").stdout
        self.assertNotIn("error", output)
        return output.count("cache hit")

    def test_a_damaged_cache_is_made_anew(self) -> None:
        cache = self.work / "damaged"
        self.assertEqual((self.hits_in(cache), self.hits_in(cache)), (0, 1))
        entry, = (cache / "kiln").iterdir()
        good = entry.read_bytes()
        flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1:] for at in (8, 19, len(good) - 1)]
        for damaged in [b"", good[:-1], *flipped]:
            entry.write_bytes(damaged)
            self.assertEqual((self.hits_in(cache), entry.read_bytes()), (0, good))
        entry.unlink()
        os.mkfifo(entry)
        self.assertEqual((self.hits_in(cache), entry.read_bytes()), (0, good))
        entry.unlink()
        entry.mkdir()
        self.assertEqual((self.hits_in(cache), list(entry.parent.iterdir())), (0, [entry]))

    def test_a_cache_that_cannot_be_written(self) -> None:
        (self.work / "a-file").touch()
        self.assertEqual((self.hits_in(self.work / "a-file"), self.hits_in(Path("/proc/kiln"))), (0, 0))

    def test_processes_share_a_cache(self) -> None:
        cache = self.work / "shared"
        environment = os.environ | self.environment(IN_PLACE | {"XDG_CACHE_HOME": str(cache)})
        processes = [subprocess.Popen([self.work / "faulted", "one"], env=environment, stdout=subprocess.DEVNULL)
                     for _ in range(4)]
        self.assertEqual([process.wait() for process in processes], [0] * 4)
        self.assertEqual((self.hits_in(cache), len(list((cache / "kiln").iterdir()))), (1, 1))
