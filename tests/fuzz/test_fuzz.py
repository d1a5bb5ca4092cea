"""Builds each libFuzzer target with ASan and UBSan, and runs it from a fixed seed.

A target's folder names the part of Kiln that it tests. `// with:` lists further sources of that part, and each
`// seed:` gives a first input, with C's escapes. FUZZ_RUNS sets the number of inputs for a longer run.
"""
import codecs
import os
import re
import unittest
from pathlib import Path

from harness.tools import TESTS, Build, succeed

HERE = Path(__file__).parent
RUNS = int(os.environ.get("FUZZ_RUNS", 5000))


def fuzz(target: Path) -> str:
    build, part, text = Build.current, TESTS.parent / target.parent.name, target.read_text()
    work = build.scratch(f"fuzz-{target.stem}")
    sources = [part / name for line in re.findall(r"^// with: (.*)", text, re.MULTILINE) for name in line.split()]
    # The sources also hold functions that no target calls, and whose callees are not linked.
    succeed([build.clang, "-g", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all", "-D_GNU_SOURCE",
             f"-I{HERE}", f"-I{part}", f"-I{build.include}", f"-idirafter{build.libclang_include}", target, *sources,
             "-DCHUNK_BYTES=1", "-no-pie", "-Wl,--unresolved-symbols=ignore-all", "-o", work / "fuzzer"])
    (work / "corpus").mkdir()
    for number, seed in enumerate(re.findall(r"^// seed: (.*)", text, re.MULTILINE)):
        (work / "corpus" / str(number)).write_bytes(codecs.decode(seed, "unicode_escape").encode("latin-1"))
    return succeed([work / "fuzzer", "-seed=1", f"-runs={RUNS}", "-max_len=200", "-timeout=10", "corpus"],
                   cwd=work).stderr


class Fuzz(unittest.TestCase):
    def test_targets(self) -> None:
        targets = sorted(HERE.glob("*/*.c"))
        self.assertTrue(targets)
        for target in targets:
            with self.subTest(target.stem):
                self.assertIn(f"Done {RUNS} runs", fuzz(target))
