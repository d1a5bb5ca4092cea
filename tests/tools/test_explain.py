"""--explain and --report."""
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

from harness.tools import succeed
from harness.workshop import WorkshopTest

HERE = Path(__file__).parent

IDIOMS = """#include <kiln.h>
#include <math.h>
KILN_COMPUTE int f(int n, const int *to, const unsigned char *bytes, float *x, float *out, int *bins) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        x[to[i]] = sqrt(out[i]);
    for (int i = 0; i < n; i++)
        bins[bytes[i]]++;
    int count = 0;
    for (int i = 0; i < n; i++)
        if (x[i] > 0)
            out[count++] = x[i];
    return count;
}
"""

SEVERAL = """#include <kiln.h>
#include <math.h>
typedef struct { int n; } Size;
KILN_COMPUTE void f(Size size, float *x) {
    for (int i = 0; i < size.n; i++)
        x[i] = fabs(x[i]) * (float)(x[i] * 0.1);
    for (int i = 0; i < size.n; i++)
        x[i] *= 0.1;
}
KILN_KERNEL void g(int n, int *y) {
    if (kiln_global_id(0) < n)
        y[kiln_global_id(0)] = 1;
}
"""

IN_HELPER = """#include <kiln.h>
static void halve(int n, int *x) {
    for (int i = 0; i < n; i++)
        if (x[i] > ';')
            do {
                x[i] /= 2; /* } */
            } while (x[i] % 2);
        else
            x[i] = 0;
}
KILN_COMPUTE void f(int n, int *x) { halve(n, x); }
"""

# Clicks a line in each pane, and leaves in the title what was then chosen in the other.
CLICKS = """<script>addEventListener('load', () => {
  const chosen = pane => [...document.querySelectorAll(pane + ' .chosen')].map(line => line.textContent).join('');
  document.getElementById('f0-23').click();
  const glsl = chosen('#glsl');
  document.querySelector('#glsl [data-at="f0-15"]').click();
  document.title = glsl + ' | ' + chosen('#source');
});</script>"""


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.elements: list[tuple[str, dict[str, str | None]]] = []
        self.text = ""
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data: str) -> None:
        self.text += data

    def style_of(self, line: int) -> str | None:
        return next(attrs["class"] for _, attrs in self.elements if attrs.get("id") == f"f0-{line}")


class Explain(WorkshopTest):
    def assert_says(self, text: str, *patterns: str) -> None:
        for pattern in patterns:
            self.assertRegex(text, pattern)

    def test_verdicts_data_and_features(self) -> None:
        shutil.copy(HERE / "heat.c", self.work)
        self.assert_says(
            self.kilnc("heat.c", "--explain").stdout,
            r"heat.c:6:5: loop runs in order on the host, launching kernels\n +because: 'now' is set at line 10",
            r"heat.c:7:9: loop runs in parallel, proven\n +kernel: +spread_1, of n - 2 iterations",
            r"tested: +'next' is apart from 'now'", r"heat.c:14:5: .* idiom\n.*\n +idiom: +'total' is a sum",
            r"heat.c:22:9: loop runs in order within each thread",
            r"heat.c:29:5: loop runs in order on the host\n +blocked: 'x' is written at line 30.*\n +fix: +write",
            r"at +in +reads at\[0 \.\. count - 1\]", r"heat +out +writes heat\[0 \.\. n - 1\]",
            r"heat.c:8:\d+: needs shaderFloat64 \(double\): the constant 0.5 .* 0.5f")
        self.assertEqual([path.name for path in self.work.iterdir()], ["heat.c"])

    def test_idioms(self) -> None:
        self.write("a.c", IDIOMS)
        self.assert_says(self.kilnc("a.c", "--explain", "-o", "out.c").stdout,
                         r"a.c:5:5: loop runs in parallel, as asserted", r"'bins' is a histogram",
                         r"'count' counts the output of a filter", r"x\[min\(to\) \.\. max\(to\)\]",
                         r"a.c:6:\d+: needs shaderFloat64 .* write 'sqrtf'",
                         r"a.c:8:\d+: needs storageBuffer8BitAccess .*'bytes'")
        self.assertEqual((self.work / "out.c").read_text(), self.kilnc("a.c").stdout)

    def test_every_stray_double_and_the_ranges_of_several_nests(self) -> None:
        self.write("a.c", SEVERAL)
        self.assert_says(self.kilnc("a.c", "--explain").stdout, r"a.c:6:\d+: .* write 0.1f", r"a.c:6:\d+: .* 'fabsf'",
                         r"a.c:8:\d+: .* write 0.1f", r"reads and writes x\[0 \.\. size.n - 1\]\n",
                         r"writes y\[0 \.\. min\(.*n - 1.*\)\]", r"a.c:10:18: needs no optional device feature")

    def test_host_statements_wait_only_for_results(self) -> None:
        self.write("a.c", """#include <kiln.h>
KILN_COMPUTE float f(int n, const float *x, float *y) {
    for (int i = 0; i < n; i++)
        y[i] = x[i];
    float first = x[0];
    return first + y[1];
}
""")
        waits = re.findall(r"a.c:(\d+):\d+: on the host: .* of (.*) comes", self.kilnc("a.c", "--explain").stdout)
        self.assertEqual(waits, [("6", "'y'")])

    def test_swapped_arrays_move_both_ways(self) -> None:
        self.write("a.c", """#include <kiln.h>
KILN_COMPUTE void f(int n, float *x, float *y, float *spare) {
    do {
        for (int i = 0; i < n; i++) spare[i] = x[i] / 2;
        for (int i = 0; i < n; i++) y[i] = spare[n - 1 - i];
        float *t = x; x = y; y = t;
    } while (x[0] > 1);
}
""")
        self.assert_says(self.kilnc("a.c", "--explain").stdout, r"x +in and out +reads .* each array",
                         r"y +in and out +writes .* each array", r"spare +out +writes .* only what it wrote")

    def test_wrapping_arithmetic_rules_out_lanes(self) -> None:
        self.assert_says(self.kilnc(HERE.parent / "programs/core/saxpy.c", "--explain", "--", "-fwrapv").stdout,
                         r"lanes: +no: with -fwrapv")

    def test_grid_kernel(self) -> None:
        self.assert_says(self.kilnc(HERE.parent / "programs/grid/dot_shared.c", "--explain").stdout,
                         r"it runs as a grid kernel", r"shared: +'cache' takes 1024 bytes",
                         r"waits: +at the barriers of lines \d+ and \d+",
                         r"partial +out +writes partial\[0 \.\. groups_x - 1\]")


class Report(WorkshopTest):
    def test_lines_are_coloured_and_linked_both_ways(self) -> None:
        shutil.copy(HERE / "heat.c", self.work)
        self.kilnc("heat.c", "--report", "heat.html")
        text = (self.work / "heat.html").read_text()
        page = Page(text)
        self.assertEqual([page.style_of(line) for line in (5, 6, 8, 15, 23, 30)],
                         ["", "launches", "proven", "idiom", "thread", "serial"])
        self.assertIn("[-Wserial-loop]", page.text)
        self.assertEqual([attrs for _, attrs in page.elements
                          if "src" in attrs or not (attrs.get("href") or "#").startswith("#")], [])
        self.write("clicked.html", text + CLICKS)
        shown = succeed(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                         f"--user-data-dir={self.work}/profile", "--dump-dom", (self.work / "clicked.html").as_uri()])
        self.assertRegex(re.findall("<title>(.*)</title>", shown.stdout)[0],
                         r"sum = sum \+ .* \| +total \+= now\[i\];$")

    def test_a_helpers_loop_is_coloured_to_its_end(self) -> None:
        self.write("a.c", IN_HELPER)
        self.kilnc("a.c", "--report", ".")
        page = Page((self.work / "a.html").read_text())
        self.assertEqual([page.style_of(line) for line in range(2, 11)],
                         ["", "proven", "proven", "thread", "thread", "thread", "proven", "proven", ""])

    def test_each_source_has_its_own_page(self) -> None:
        for folder in "x", "y", "x":
            self.write(f"{folder}/k.c", f"int in_{folder};\n")
            self.kilnc(f"{folder}/k.c", "--report", "new/pages")
        pages = {path.name: re.findall("in_.", path.read_text()) for path in (self.work / "new/pages").iterdir()}
        self.assertEqual(pages, {"k.html": ["in_x"], "k-2.html": ["in_y"]})

    def test_errors_are_shown_and_text_stays_text(self) -> None:
        name = "<img src=x>&\"'.c"
        self.write(name, b'/* </div><script>alert(1)</script> \xe9 */\n#error "<b onclick=x>"\n')
        self.kilnc(name, "--report=bad.html", "-o", "out.c", status=1)
        page = Page((self.work / "bad.html").read_text())
        for text in name, "</div><script>alert(1)</script> é", 'error "<b onclick=x>"':
            self.assertIn(text, page.text)
        self.assertEqual([tag for tag, attrs in page.elements if tag in ("img", "script") or "onclick" in attrs],
                         ["script"])
        self.assertFalse((self.work / "out.c").exists())
        self.assertIn("is an input", self.kilnc(name, "--report", name, status=1).stderr)
