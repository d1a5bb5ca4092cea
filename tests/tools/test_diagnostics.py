"""What kilnc's messages say and how they look, and where the compiler and gdb place the user's code."""
import json
import os
import pty
import re
import subprocess

from harness.tools import TESTS, Build, run, succeed
from harness.workshop import WorkshopTest

SERIAL = """#include <kiln.h>
KILN_COMPUTE void f(int n, float *x) {
    for (int i = 1; i < n; i++)
        x[i] *= x[i - 1] + 1;
}
KILN_COMPUTE void g(float *x) { *x = 0; }
"""

THROUGH_HELPERS = """#include <kiln.h>
int unseen(int);
#define ASK unseen(i)
#define STEP(a) a[i] *= a[i - 1] + 1
static int inner(int i) { return ASK; }
static int outer(int i) { return inner(i); }
KILN_COMPUTE void f(int n, int *x) {
    x[0] = outer(0);
    for (int i = 0; i < n; i++)
        x[i] = outer(i);
    for (int i = 1; i < n; i++)
        STEP(x);
}
"""

LINES = """#include "local.h"
#include <kiln.h>
KILN_COMPUTE int f(int n, int *x) {
    int unused;
    for (int i = 0; i < n; i++)
        x[i] = 2 *
               i;
    int after = x[1];
    return after;
}
#line 500 "grammar.y"
#include "local.h"
int main(void) {
    int x[100], idle;
    return f(100, x) - 2;
}
"""


def headings(stderr: str) -> list[str]:
    return re.findall(r"^(\S+:\d+:\d+: \w+): ", stderr, re.MULTILINE)


class Messages(WorkshopTest):
    def flags_shown(self, *flags: str, status: int = 0) -> list[str]:
        self.write("a.c", SERIAL)
        return re.findall(r"\[(-W.*)\]$", self.kilnc("a.c", "--emit=ir", *flags, status=status).stderr, re.MULTILINE)

    def test_warning_flags(self) -> None:
        self.assertEqual(self.flags_shown(), ["-Wserial-loop", "-Wplain-function"])
        self.assertEqual(self.flags_shown("-Wno-serial-loop"), ["-Wplain-function"])
        self.assertEqual(self.flags_shown("--", "-Wshadow", "-Wno-plain-function"), ["-Wserial-loop"])
        self.assertEqual(self.flags_shown("-Werror=plain-function", status=1),
                         ["-Wserial-loop", "-Werror=plain-function"])
        self.assertEqual(self.flags_shown("-Werror", "-Wno-error=serial-loop", "-Wno-plain-function"),
                         ["-Wserial-loop"])
        self.assertEqual(self.kilnc("a.c", "--emit=ir", "-w", "-Werror").stderr, "")
        self.assertIn("serial-loop", self.kilnc("a.c", "-Wno-serial-lop", status=1).stderr)

    def test_every_warning_and_option_is_in_the_manual(self) -> None:
        self.write("a.c", "")
        names = re.findall(r"Kiln's are (.*?)\.", self.kilnc("a.c", "-Wx", status=1).stderr)[0].split(", ")
        options = re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", self.kilnc("--help").stdout)
        for page in "kilnc.md", "man/kilnc.1":
            text = (TESTS.parent / "docs" / page).read_text().replace("\\-", "-")
            self.assertEqual([word for word in names + options if word not in text], [], page)
        self.assertRegex(self.kilnc("--version").stdout, r"^kilnc \d+\.\d+\.\d+\n$")

    def test_all_errors_in_one_run(self) -> None:
        self.write("a.c", "".join(f"int f{i}(void) {{ return absent{i}; }}\n" for i in range(40)))
        self.assertEqual(len(headings(self.kilnc("a.c", status=1).stderr)), 40)

    def test_messages_come_in_the_order_of_the_source(self) -> None:
        self.write("a.c", SERIAL + "KILN_KERNEL int k(void) { return 1; }\nvoid h(void) { k(); }\n")
        self.assertEqual([heading.split(":")[1] for heading in headings(self.kilnc("a.c", status=1).stderr)],
                         ["4", "4", "6", "7", "8"])

    def test_one_warning_for_each_pointer(self) -> None:
        self.write("a.c", """#include <kiln.h>
typedef struct { const int *table; } Data;
static void count(int *x) { while (x[0] % 7) x[0] *= x[1]; }
KILN_COMPUTE void f(int n, Data d, int *x) {
    for (int i = 0; i < n; i++)
        x[i] = d.table[(int)(i * 0.7f)] + d.table[(int)(i * 0.3f)];
}
KILN_COMPUTE void g(int *x) { count(x); }
""")
        stderr = self.kilnc("a.c", "--emit=ir").stderr
        self.assertEqual(headings(stderr), ["a.c:6:16: warning", "a.c:8:19: warning", "a.c:3:13: note"], stderr)
        self.assertIn("give it a size, with 'KILN_EXTENT(d.table, count);'", stderr)

    def test_notes_through_macros_and_calls(self) -> None:
        self.write("a.c", THROUGH_HELPERS)
        stderr = self.kilnc("a.c", "--emit=ir").stderr
        self.assertEqual(headings(stderr)[:6], ["a.c:5:34: warning", "a.c:3:13: note", "a.c:6:34: note",
                                                "a.c:10:16: note", "a.c:12:14: warning", "a.c:4:9: note"], stderr)
        self.assertIn("expanded from macro 'ASK'", stderr)
        self.assertIn("in 'inner', which 'outer' calls here", stderr)

    def test_excerpts(self) -> None:
        self.write("a.c", "\tint é = /* \033[2J */ absent;\n" + "int a = " + "1 + " * 500 + "lost;\n")
        lines = self.kilnc("a.c", status=1).stderr.splitlines()
        self.assertEqual(lines[1:3], ["    1 | \tint é = /* ?[2J */ absent;", "      | \t" + " " * 19 + "^~~~~~"])
        self.assertLess(len(lines[4]), 120)
        self.assertEqual(lines[4].index("lost"), lines[5].index("^~~~"))
        self.assertEqual(len(self.kilnc("a.c", "-fno-diagnostics-show-caret", status=1).stderr.splitlines()), 2)

    def on_terminal(self, **env: str) -> bytes:
        reader, writer = pty.openpty()
        subprocess.run([Build.current.kilnc, "a.c"], cwd=self.work, stderr=writer, env={"TERM": "xterm"} | env)
        shown = os.read(reader, 4096)
        os.close(reader)
        os.close(writer)
        return shown

    def test_colour(self) -> None:
        self.write("a.c", "int a = ;\n")
        self.assertIn(b"\033[1;31merror:", self.on_terminal())
        self.assertNotIn(b"\033", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\033", self.kilnc("a.c", status=1).stderr)
        self.assertIn("\033", self.kilnc("a.c", "-fdiagnostics-color=always", status=1).stderr)

    def test_sarif(self) -> None:
        self.write('a "b".c', SERIAL.replace("        x[i]", "/* é */ x[i]"))
        log = json.loads(self.kilnc('a "b".c', "--emit=ir", "-fdiagnostics-format=sarif").stderr)
        first, second = log["runs"][0]["results"]
        self.assertEqual((first["ruleId"], first["level"], second["ruleId"]),
                         ("serial-loop", "warning", "plain-function"))
        place = first["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], (self.work / 'a "b".c').as_uri())
        self.assertEqual(place["region"], {"startLine": 4, "startColumn": 9})
        self.assertEqual(len(first["relatedLocations"]), 1)


class UsersLines(WorkshopTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("a.c", LINES)
        self.write("local.h", "/* empty */\n")

    def test_compiler_messages(self) -> None:
        self.kilnc("a.c", "-o", "out.c")
        for compiler in Build.current.gcc, Build.current.clang:
            result = succeed([compiler, "-Wall", "-fsyntax-only", f"-I{Build.current.include}", "out.c"], cwd=self.work)
            self.assertEqual(headings(result.stderr), ["a.c:4:9: warning", "grammar.y:502:17: warning"])

    def test_debugger(self) -> None:
        (self.work / "out").mkdir()
        self.kilnc("a.c", "-o", "out/a.c")
        commands = ["set debuginfod enabled off", "break a.c:8", "run", "backtrace", "print x[3]", "info breakpoints"]
        result = run(["gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands), self.link("out/a.c", "-g")],
                     {"KILN_DEVICE": "cpu", "ASAN_OPTIONS": "detect_leaks=0"}, self.work)
        self.assertRegex(result.stdout, r"(?s)#0 +f \(n=100, .* at \S*/a\.c:8\n#1 .* at \S*/grammar\.y:503\n\$1 = 6\n")
        self.assertNotIn("MULTIPLE", result.stdout)
