"""KILN_PROFILE writes a well-formed timeline with the device's own times, and a summary that says what to keep."""
import fcntl
import json
import re
import unittest
from pathlib import Path
from typing import Any

from harness import vulkan
from harness.case import Case
from harness.tools import Build, Result, run

SOURCE = Path(__file__).with_name("profiled.c")
COPY = {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"}

Event = dict[str, Any]


def holds(outer: Event, inner: Event) -> bool:
    return bool(outer["ts"] <= inner["ts"] + 0.01 and inner["ts"] + inner["dur"] <= outer["ts"] + outer["dur"] + 0.01)


class Profile(unittest.TestCase):
    work: Path
    result: Result
    events: list[Event]

    @classmethod
    def setUpClass(cls) -> None:
        cls.work = Build.current.scratch("profile")
        Build.current.make_program(SOURCE, cls.work / "profiled")
        cls.result = cls.play(cls.work / "copy.json", COPY | vulkan.VALIDATION)
        cls.events = json.loads((cls.work / "copy.json").read_text(encoding="utf-8"))

    @classmethod
    def play(cls, path: Path, settings: dict[str, str]) -> Result:
        return run([cls.work / "profiled"], {"KILN_PROFILE": str(path), "XDG_CACHE_HOME": str(cls.work)} | settings)

    def of(self, category: str, name: str) -> list[Event]:
        return [event for event in self.events if event.get("cat") == category and event["name"] == name]

    def test_it_runs_cleanly(self) -> None:
        self.assertEqual(self.result.status, 0, self.result)
        self.assertIsNone(vulkan.objection(self.result.stdout + self.result.stderr))

    def test_every_call_has_its_kernel_on_the_device_track(self) -> None:
        calls, kernels = self.of("call", "apply"), self.of("device", "kernel")
        self.assertEqual((len(calls), len(kernels), len({call["tid"] for call in calls})), (10, 15, 2))
        for call in calls:
            self.assertEqual(sum(holds(call, kernel) and kernel["dur"] > 0 for kernel in kernels), 1, call)
        tracks = {event["tid"]: event["args"]["name"] for event in self.events if event["name"] == "thread_name"}
        self.assertEqual(tracks[kernels[0]["tid"]], calls[0]["args"]["device"])
        self.assertEqual({tracks[call["tid"]] for call in calls}, {"profiled", "kiln async"})

    def test_phases_are_shown(self) -> None:
        for category, name in [("phase", "start Vulkan"), ("phase", "compile"), ("phase", "upload"), ("data", "keep"),
                               ("phase", "download"), ("device", "upload"), ("device", "download"), ("nest", "loop"),
                               ("phase", "wait for calls")]:
            self.assertTrue(self.of(category, name), name)

    def test_events_on_one_track_nest(self) -> None:
        spans = [event for event in self.events if event["ph"] == "X"]
        for a in spans:
            for b in spans:
                if a["tid"] == b["tid"] and a["ts"] < b["ts"] < a["ts"] + a["dur"] - 0.01:
                    self.assertTrue(holds(a, b), (a, b))

    def test_split_nests_share_their_tracks(self) -> None:
        self.assertEqual(self.play(self.work / "split.json", COPY | {"KILN_DEVICE": "vulkan+cpu"}).status, 0)
        names = [event for event in json.loads((self.work / "split.json").read_bytes()) if event["ph"] == "M"]
        self.assertEqual(len({event["tid"] for event in names if event["args"]["name"] == "kiln split"}), 2)

    def test_a_file_name_stays_text(self) -> None:
        self.assertEqual(self.of("call", "relax")[0]["args"]["site"], 'odd "name" \\ \xe9 \xe9.c:1')

    def test_the_summary_has_a_row_for_each_site(self) -> None:
        place = re.escape(Case(SOURCE).marked_places[0])
        self.assertEqual(self.result.stderr.count("kiln: profile"), 1, self.result)
        self.assertRegex(self.result.stderr,
                         rf"\n +5( +\d+\.\d\d){{5}} +2\.00 +1\.00  vulkan:\d+ +apply at \S*{place}\n")

    def test_only_what_is_worth_keeping_is_pointed_out(self) -> None:
        notes = [line for line in self.result.stderr.splitlines() if line.startswith("kiln: note:")]
        self.assertEqual(len(notes), 2, self.result)
        self.assertRegex(self.result.stderr,
                         r"note: \S*profiled.c:\d+: 'weights' of apply was uploaded 4 times.*kiln_keep")
        self.assertRegex(self.result.stderr, r"'state' was uploaded 4 more times")

    def test_a_second_process_writes_a_file_of_its_own(self) -> None:
        with open(self.work / "shared.json", "w") as taken:
            fcntl.flock(taken, fcntl.LOCK_EX)
            self.assertEqual(self.play(self.work / "shared.json", {"KILN_DEVICE": "cpu"}).status, 0)
        own, = self.work.glob("shared.*.json")
        self.assertEqual(sum(event.get("cat") == "nest" for event in json.loads(own.read_bytes())), 15)

    def test_a_file_that_cannot_be_written(self) -> None:
        result = self.play(self.work / "absent" / "p.json", {})
        self.assertEqual(result.status, 1, result)
        self.assertRegex(result.stderr, r"^kiln: error: \S+:\d+: KILN_PROFILE .* No such file")

    def test_a_full_disk(self) -> None:
        result = self.play(Path("/dev/full"), {})
        self.assertEqual(result.status, 0, result)
        self.assertRegex(result.stderr, r"cut short: No space(.|\n)*apply at")
