"""One program, saved in the ways that editors save files, under awkward names and in each dialect of C."""
from harness import tracing
from harness.tools import Build, succeed
from harness.workshop import WorkshopTest

HEADER = """#pragma once
/* A helper. */
static int triple(int x) { return 3 * x; }
"""

SOURCE = """#include "helper.h"
#include <kiln.h>
#include <stdio.h>
#if 0
#include "absent.h"
#endif
#define EACH(i, n) \\
    for (i = 0; i < n; i++)
/* A comment. */
KILN_COMPUTE long work(int n, const int *order, int *values) {
    int i;
    long total = 0;
#pragma omp parallel for \\
    private(i)
    for (i = 0; i < n; i++)
        values[order[i]] = triple(i);
    EACH(i, n) total += values[i] * (long)i;
    return total;
}
int main(void) {
    static int order[500], values[500];
    int i;
    EACH(i, 500) order[i] = i * 7 % 500;
    printf("%ld %d\\n", work(500, order, values), __LINE__);
    return 0;
}
"""

TOTAL = sum(3 * i * (i * 7 % 500) for i in range(500))


def spliced(text: str) -> str:
    for word in "KILN_COMPUTE", "total +=", "for (i", "work(500", "include", "once", "endif":
        text = text.replace(word, f"{word[:2]}\\\n{word[2:]}")
    return text


class Sources(WorkshopTest):
    def assert_works(self, source: bytes, header: bytes, *flags: str, folder: str = ".", function: str = "work",
                     device: str = "cpu") -> None:
        self.write(f"{folder}/a.c", source)
        self.write(f"{folder}/helper.h", header)
        line = next(n for n, text in enumerate(source.splitlines(), 1) if b"__LINE__" in text)
        self.assertEqual(self.kilnc(f"{folder}/a.c", "-o", "out.c", *flags).stderr, "")
        program = self.link("out.c", *flags, "-Wall", "-Wno-unknown-pragmas", "-Werror")
        result = succeed([program], {"KILN_DEVICE": device, "KILN_TRACE": "1", "XDG_CACHE_HOME": str(self.work)})
        self.assertEqual(result.stdout, f"{TOTAL} {line}\n")
        call, = tracing.calls_of(function, tracing.parse(result.stderr))
        self.assertEqual((tracing.device_kinds(call["device"]), call["kernels"]), ({device}, "2"))

    def assert_works_with(self, old: str, new: bytes) -> None:
        self.assert_works(SOURCE.encode().replace(old.encode(), new), HEADER.encode().replace(old.encode(), new))

    def test_crlf(self) -> None:
        self.assert_works_with("\n", b"\r\n")

    def test_cr(self) -> None:
        self.assert_works_with("\n", b"\r")

    def test_latin_1_comments(self) -> None:
        self.assert_works_with("/* A", b"/* \xe9\xff\x85 isn't \x0c")

    def test_byte_order_mark_and_no_final_newline(self) -> None:
        self.assert_works(SOURCE.rstrip().encode("utf-8-sig"), (HEADER + "// end").encode("utf-8-sig"))

    def test_utf_8_names(self) -> None:
        source, header = (text.replace("work", "größe").replace("values", "値").replace("total", "σ")
                          .replace("triple", "três").replace("order", "ordr\\u00e9") for text in (SOURCE, HEADER))
        self.assert_works(source.encode(), header.encode(), function="größe", device="vulkan")

    def test_line_splices(self) -> None:
        self.assert_works(spliced(SOURCE).encode(), spliced(HEADER).encode())

    def test_awkward_folder(self) -> None:
        self.assert_works(SOURCE.encode(), HEADER.encode(), folder="it's \"a\" \\n %s ??/ é */ $x", device="vulkan")

    def test_c89(self) -> None:
        self.assert_works(SOURCE.encode(), HEADER.encode(), "-std=c89")
        strict = [Build.current.gcc, "-std=c89", "-pedantic-errors", f"-I{Build.current.include}", "-fsyntax-only"]
        succeed([*strict, "a.c", "out.c"], cwd=self.work)

    def test_c23(self) -> None:
        source = SOURCE.replace("triple(i)", "triple(i) * 0b1 + (1'000 - 1000)")
        source = source.replace("int i;", "[[maybe_unused]] int i;")
        self.assert_works(source.encode(), HEADER.encode(), "-std=c2x")
