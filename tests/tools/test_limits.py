"""Code past the stated limits is refused, and a file's cost grows in step with its functions."""
import os
import subprocess

from harness.tools import Build
from harness.workshop import WorkshopTest

EACH = "for (int i = 0; i < n; i++)\n"

BODIES = [
    EACH + "y[i] = helper(x[i]) + sqrtf(y[i]);\nreturn 0;",
    "float sum = 0;\n" + EACH + "sum += helper(x[i]) * y[i];\nreturn sum;",
    EACH + "for (int j = 1; j < n; j++)\ny[i * n + j] = helper(x[i * n + j - 1] + x[i * n + j]);\nreturn 0;",
    "int kept = 0;\n" + EACH + "if (helper(x[i]) > 0)\ny[kept++] = x[i];\nreturn kept;",
    EACH + "y[i + 1] = helper(y[i]) * x[i];\nreturn 0;",
]


def marked(body: str, name: str = "f") -> str:
    return f"KILN_COMPUTE float {name}(int n, float *x, float *y) {{\n{body}\n}}\n"


def many_functions(count: int) -> str:
    """Maps, sums, stencils, filters and serial loops in turn, each with a helper and a call."""
    functions = (f"static float h{k}(float v) {{ return v * {k} + 1; }}\n"
                 + marked(BODIES[k % len(BODIES)].replace("helper", f"h{k}"), f"f{k}") for k in range(count))
    calls = "".join(f"f{k}(n, x, y);\n" for k in range(count))
    caller = f"void all(int n, float *x, float *y) {{\n{calls}}}\n"
    return "#include <kiln.h>\n#include <math.h>\n" + "".join(functions) + caller


class Limits(WorkshopTest):
    def test_past_each_limit(self) -> None:
        for body, pattern in [(EACH * 17 + "y[i]++;", "nesting of this loop .* 16;"),
                              (EACH + "if (x[i] > 1) y[i] = 1; else\n" * 1000 + ";", "statement .* 1000;"),
                              ("switch (n) {" + "".join(f"case {k}: break;\n" for k in range(1001)) + "}", "arms"),
                              ("y[0] = " + "x[0] +\n" * 20000 + "1;", "expression .* 2000;"),
                              ("y[0] += x[0] * x[1] * x[2];\n" * 12000, "operations .* 200000;"),
                              ("y[0] = " + "(" * 1100 + "1" + ")" * 1100 + ";", "nesting")]:
            with self.subTest(pattern):
                self.write("a.c", "#include <kiln.h>\n" + marked(body))
                self.assertRegex(self.kilnc("a.c", status=1).stderr, rf"^a\.c:\d+:\d+: error: .*{pattern}")
        self.assertIn("too large", self.kilnc("/dev/zero", status=1).stderr)

    def test_limits_hold_in_helpers_and_not_in_other_code(self) -> None:
        deep = "#include <kiln.h>\nvoid deep(int n, float *y) {\n" + EACH * 17 + "y[i]++;\n}\n"
        self.write("a.c", deep + marked(EACH * 8 + "y[i] = 1;"))
        self.kilnc("a.c")
        self.write("a.c", deep + marked("deep(n, y);"))
        self.assertRegex(self.kilnc("a.c", status=1).stderr, r"^a\.c:19:1: error: ")

    def cost(self, count: int) -> tuple[float, float]:
        """Seconds of CPU time, and MiB."""
        self.write("a.c", many_functions(count))
        process = subprocess.Popen([Build.current.kilnc, "-w", "a.c", "-o", "out.c"], cwd=self.work)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        self.assertEqual(status, 0)
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def test_memory_is_linear(self) -> None:
        """LIMITS_FUNCTIONS=1000 gives the figures of docs/limits.md."""
        most = int(os.environ.get("LIMITS_FUNCTIONS", 200))
        counts = [0, most // 10, most]
        costs = [self.cost(count) for count in counts]
        for count, (seconds, size) in zip(counts, costs):
            print(f"{count} functions: {seconds:.2f} s, {size:.0f} MiB")
        empty, small, large = (size for _, size in costs)
        self.assertLess(large - empty, 12 * (small - empty))
