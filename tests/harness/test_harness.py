"""The harness must fail when it should: a check that lets everything pass would hide every other test."""
import struct
import unittest
from pathlib import Path

from harness import output, programs, tracing, vulkan
from harness.case import Case
from harness.tools import TESTS, Build, Failure, Result, succeed


def case_with(text: str) -> Case:
    path = Build.current.scratch("harness-case") / "case.c"
    path.write_text(text)
    return Case(path)


class Harness(unittest.TestCase):
    def test_output(self) -> None:
        for got, want in ("1.000001 a", "1.0 a"), ("-nan", "nan"), ("inf", "inf"):
            self.assertIsNone(output.first_difference(got, want, 1e-5))
        for got, want in [("1.1", "1.0"), ("1000000001", "1000000000"), ("nan", "1.0"), ("1.0", "nan"), ("a", "b"),
                          ("1e308", "inf"), ("1", "1 2"), ("1", "1\n2"), ("1\n2", "1")]:
            self.assertIsNotNone(output.first_difference(got, want, 1e-5), (got, want))

    def test_trace(self) -> None:
        case = case_with("// parallel: f 100\n// serial: g\n// up: 400\n")
        env = {"KILN_DEVICE": "vulkan", "KILN_MEMORY": "copy"}
        trace = ("kiln: call=f device=vulkan:0 kernels=1 threads=100 up=400\n"
                 "kiln: call=g device=serial kernels=0 threads=0 up=0\n")
        tracing.check(case, env, trace)
        for old, new in [("vulkan:0", "cpu"), ("threads=100", "threads=99"), ("up=400", "up=401"), ("up=400", "up=0"),
                         ("serial kernels=0", "cpu kernels=1"), ("call=g", "call=h")]:
            with self.subTest(new), self.assertRaises(Failure):
                tracing.check(case, env, trace.replace(old, new))

    def test_diagnostics(self) -> None:
        case = case_with("// warning: chain\nint x; /* here */\n")
        expected = "case.c:2:1: warning: 'chain' depends on itself\n"
        programs.check_diagnostics(case, "warning", Result("", 0, "", expected))
        for stderr in "", expected.replace(":2:", ":1:"), expected + "case.c:9:1: warning: another\n":
            with self.subTest(stderr), self.assertRaises(Failure):
                programs.check_diagnostics(case, "warning", Result("", 0, "", stderr))

    def test_misspelt_directive(self) -> None:
        with self.assertRaises(Failure):
            case_with("// paralel: f 1\n")

    def test_modules_are_not_split_at_a_constant(self) -> None:
        module = struct.pack("=9I", vulkan.SPIRV_MAGIC, 0x10500, 0, 3, 0, 4 << 16 | 43, 1, 2, vulkan.SPIRV_MAGIC)
        self.assertEqual(vulkan.split_modules(module * 2), [module, module])

    def test_the_modules_in_generated_c_are_those_that_kilnc_emits(self) -> None:
        build, source = Build.current, TESTS / "programs/scale/streamed_idioms.c"
        work = build.scratch("harness-modules")
        translation = work / "translated.c"
        succeed([build.kilnc, source, "-o", translation])
        succeed([build.kilnc, source, "--emit=spirv", "-o", work / "kernels.spv"])
        emitted = vulkan.split_modules((work / "kernels.spv").read_bytes())
        self.assertGreater(len(emitted), 1)
        self.assertCountEqual(vulkan.embedded_modules(translation), emitted)

    def test_the_validation_layer_is_loaded(self) -> None:
        """The loader passes over a layer that is not installed without a word."""
        info: Path = Build.current.kilnc.with_name("kiln-info")
        result = succeed([info], vulkan.VALIDATION | {"VK_LOADER_DEBUG": "layer"})
        self.assertRegex(result.stderr, r"Insert instance layer \W?VK_LAYER_KHRONOS_validation")
