"""Kernels compute what the user's compiler and linker make of a source, or the build says why not."""
import os
import re

from harness import tracing
from harness.tools import Build, Result, run, succeed
from harness.workshop import WorkshopTest

PROGRAM = """#include <kiln.h>
#include <stdio.h>
{before}
KILN_COMPUTE void fill(int all, long *out) {{
    for (int at = 0; at < all; at++) out[at] = {value};
}}
int main(void) {{
    long out[4];
    fill(4, out);
    printf("%ld %d\\n", out[3], __LINE__);
    return 0;
}}
"""

C_WORDS = {"char", "const", "double", "else", "enum", "extern", "float", "for", "if", "int", "long", "return", "sizeof",
           "static", "struct", "typedef", "unsigned", "void", "volatile", "max_align_t", "ptrdiff_t", "size_t",
           "wchar_t", "annotate", "overloadable"}


class AgreementTest(WorkshopTest):
    def program(self, value: str, before: str = "") -> None:
        self.write("a.c", PROGRAM.format(value=value, before=before))

    def cc(self, *arguments: str, status: int = 0) -> Result:
        build = Build.current
        result = run([build.kilnc.with_name("kiln-cc"), *arguments, *build.sanitizer_flags(), "-DKILN_LANE_WIDTHS=0"],
                     {"KILN_CC": os.fspath(build.gcc)}, self.work)
        self.assertEqual(result.status, status, result)
        return result

    def assert_gives(self, expected: int, parallel: bool = True) -> None:
        result = succeed([self.work / "a.out"], {"KILN_DEVICE": "cpu", "KILN_TRACE": "1"})
        lines = (self.work / "a.c").read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "__LINE__" in text)
        self.assertEqual(result.stdout, f"{expected} {line}\n")
        if parallel:
            tracing.check_parallel("fill", 4, {"cpu"}, tracing.parse(result.stderr))

    def by_hand(self, *flags: str) -> Result:
        """kilnc is told nothing about the compiler."""
        self.kilnc("a.c", "-o", "out.c")
        return run([Build.current.gcc, f"-I{Build.current.include}", "-fsyntax-only", "out.c", *flags], cwd=self.work)


class Macros(AgreementTest):
    def test_the_compilers_values_reach_kernels(self) -> None:
        self.write("new.h",
                   "#if defined __OPTIMIZE__ && __GNUC_PREREQ(5, 0)\n#define V 100\n#else\n#define V 1\n#endif\n")
        self.write("other.c", "#ifdef __clang__\nint other(void) { return 0; }\n#else\n"
                   "int other(void) { return 20; }\n#endif\n")
        self.program("V + other() + (__GNUC__ > 4) + sizeof __PRETTY_FUNCTION__",
                     '#if __GNUC__ >= 5\n#include "new.h"\n#endif\nint other(void);')
        self.cc("-O1", "-Wall", "-Werror", "a.c", "other.c")
        self.assert_gives(126)

    def test_another_branch_draws_a_warning(self) -> None:
        self.write("more.h", "#undef V\n#define V 2\n")
        for before, line in (("#if __GNUC__ >= 5\n#define V 100\n#else\n#define V 1\n#endif", 3),
                             ("#ifndef GIVEN\n#define GIVEN 1\n#endif\n#define V GIVEN", 5),
                             ("struct s {\n#ifdef GIVEN\nint more;\n#endif\nint x; };\n#define V sizeof(struct s)", 4),
                             ("#ifdef __clang__\ntypedef int T;\n#elif 1\ntypedef char T;\n#endif\n#define V (T)at",
                              5),
                             ('#define V 1\n#ifdef GIVEN\n#include "more.h"\n#endif', 4)):
            self.program("V", before)
            self.assertRegex(self.by_hand("-DGIVEN=2").stderr, rf"a\.c:{line}:\d+: warning: .*another branch")
        self.assertEqual(self.by_hand("-DGIVEN=2", "-DKILN_ALLOW_MISMATCH").stderr, "")

    def test_branches_that_change_no_kernel_may_differ(self) -> None:
        self.program("twice(at)", """#ifdef __clang__
#define FAST static inline __attribute__((always_inline))
#define NAME "clang"
#else
#define FAST static
#define NAME "gcc"
#endif
const char *name = NAME;
FAST int twice(int x) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
    return 2 * x;
}""")
        result = self.by_hand("-Wall", "-Wpedantic")
        self.assertEqual((result.status, result.stderr), (0, ""))

    def test_portable_spellings_may_differ(self) -> None:
        self.program("({ NOTHING; LIKELY(at > 1) ? at * M_PI : 0; })", """#include <math.h>
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifdef __clang__
#define LIKELY(test) __builtin_expect(!!(test), 1)
#define NOTHING __builtin_assume(1)
#else
#define LIKELY(test) (test)
#define NOTHING ((void)0)
#endif""")
        self.assertEqual(self.by_hand("-std=c99").stderr, "")
        self.program("at * M_PI", "#include <math.h>\n#ifndef M_PI\n#define M_PI 3.14\n#endif")
        self.assertIn("another branch", self.by_hand("-std=c99").stderr)

    def test_a_header_that_is_included_again_for_its_bodies(self) -> None:
        self.write("lib.h", """#ifndef LIB_H
#define LIB_H
typedef int Number;
Number pick(int at);
#endif
#ifdef LIB_BODIES
Number pick(int at) {
    static int table[] = {5, 6, 7, 8};
#ifdef GIVEN
    at = 0;
#endif
    return table[at];
}
#endif
""")
        self.program("pick(at)", '#include "lib.h"\n#define LIB_BODIES\n#include "lib.h"')
        self.cc("-Werror", "a.c")
        self.assert_gives(8)
        self.assertRegex(self.by_hand("-DGIVEN").stderr, r"lib\.h:9:\d+: warning: .*another branch")

    def test_builtins_that_only_clang_has(self) -> None:
        self.program("TURN(at)", """#if __has_builtin(__builtin_rotateleft32)
#define TURN(x) __builtin_rotateleft32(x, 31) + __builtin_rotateright8(x, 1) + (__builtin_bitreverse64(x) >> 60)
#else
#define TURN(x) 0
#endif""")
        self.cc("-DKILN_ALLOW_MISMATCH", "a.c")
        self.assert_gives(0x80000001 + 0x81 + 12)

    def test_other_values_and_types_stop_the_build(self) -> None:
        self.program("__GNUC__ + sizeof(long double) + sizeof \"é\"")
        errors = self.by_hand("-funsigned-char", "-fexec-charset=latin1", "-fpack-struct=4").stderr
        for word in "__GNUC__ == 4", "__CHAR_UNSIGNED__", "UTF-8", "must not be packed":
            self.assertIn(word, errors)

    def test_short_names_may_be_macros(self) -> None:
        """Each word of kiln.h that is not Kiln's own, nor C's."""
        self.write("all.c", "#include <kiln.h>\n")
        text = "".join(succeed([Build.current.gcc, f"-I{Build.current.include}", "-E", "-P", "all.c", mode],
                               cwd=self.work).stdout for mode in ("-D__KILN__", "-U__KILN__"))
        words = set(re.findall(r"\b(?!kiln_|KILN_)[a-zA-Z]\w*", re.sub(r'"[^"]*"|#.*', "", text))) - C_WORDS
        self.program("c + x")
        self.cc("a.c", *(f"-D{word}=21" for word in sorted(words)))
        self.assert_gives(42)


class Flags(AgreementTest):
    def test_forced_headers_in_other_spellings(self) -> None:
        self.write("k.h", "enum { K = 7 };\n")
        self.program("at * K")
        for flags in (["-Wp,-include,k.h"], [os.fspath(Build.current.clang), "-Xclang", "-include", "-Xclang", "k.h"]):
            self.cc(*flags, "a.c")
            self.assert_gives(21)

    def test_packing(self) -> None:
        self.program("at")
        self.assertIn("-fpack-struct=4' is not supported", self.cc("-fpack-struct=4", "a.c", status=1).stderr)
        self.write("packed.c", "#pragma pack(1)\n#include <kiln.h>\nstruct s { char c; int i; };\n"
                   '_Static_assert(_Alignof(kiln_launch_options) == 8 && sizeof(struct s) == 5, "");\n')
        self.cc("-fsyntax-only", "packed.c")


class OnlyGcc(AgreementTest):
    def test_outside_marked_functions(self) -> None:
        self.program("at", "#include <gcov.h>\n#include <math.h>\n#include <stdatomic.h>\n_Float32 z;\n"
                     "void drop(void *);\n__attribute__((malloc(drop, 1))) void *take(void);\n#ifndef __clang__\n"
                     "int outer(int a) { int inner(void) { return a; } return inner(); }\n#endif")
        self.cc("a.c")
        self.assert_gives(3)

    def test_storage_order_keeps_a_function_plain(self) -> None:
        order = '__attribute__((scalar_storage_order("big-endian")))'
        for record in (f"struct {order} s {{ int v; }};", f"#define BIG {order}\nstruct s {{ int v; }} BIG;",
                       "#pragma scalar_storage_order big-endian\nstruct s { int v; };\n"
                       "#pragma scalar_storage_order default"):
            self.program("at + S.v", f"{record}\nstruct s S = {{3}};")
            self.assertRegex(self.kilnc("a.c", "-o", "out.c").stderr, r"a\.c:\d+:\d+: warning: .*scalar_storage_order")
        self.cc("a.c")
        self.assert_gives(6, parallel=False)


class Weak(AgreementTest):
    def test_a_weak_body_is_not_taken(self) -> None:
        body = "int h(int x) { return x + 1; }"
        for before in (f"__attribute__((weak)) {body}", f"int h(int) __attribute__((__weak__));\n{body}",
                       f"{body}\nint h(int) __attribute__((weak));", f"#pragma weak h\n{body}",
                       f"#define WEAK __attribute__((weak))\nWEAK {body}"):
            self.program("h(at)", before)
            self.assertIn("'h', which is weak", self.kilnc("a.c", "-o", "out.c").stderr)

    def test_the_final_definitions_count(self) -> None:
        self.write("final.c", "const int K = 1000;\nint h(int x) { return x + 100; }\n")
        self.program("h(at) + K",
                     "__attribute__((weak)) const int K = 1;\n__attribute__((weak)) int h(int x) { return x; }")
        self.cc("a.c", "final.c")
        self.assert_gives(1103)


class HostText(AgreementTest):
    def test_columns_system_headers_and_the_base_file(self) -> None:
        self.write("inc/sys.h", "#pragma GCC system_header\nstatic int idle(int x) { return 0; }\n")
        line = "KILN_COMPUTE void f(int n, int *o) { int unused; for (int i = 0; i < n; i++) o[i] = i; int spare; }"
        self.write("a.c",
                   f'#include <kiln.h>\n#include "sys.h"\n{line}\n_Static_assert(sizeof __BASE_FILE__ == 4, "");\n')
        self.kilnc("a.c", "-Iinc", "-o", "out.c")
        errors = succeed([Build.current.gcc, f"-I{Build.current.include}", "-DKILN_LANE_WIDTHS=0", "-Wall", "-c",
                          "out.c"], cwd=self.work).stderr
        self.assertEqual(sorted(re.findall(r"(\S+): warning", errors)),
                         [f"a.c:3:{line.index(word) + 1}" for word in ("unused", "spare")])

    def test_a_loop_from_an_include(self) -> None:
        self.write("loop.inc", "for (int i = 0; i < n; i++) o[i] = i;\n")
        source = '#include <kiln.h>\nKILN_COMPUTE void f(int n, int *o) {\n#include "loop.inc"\n}\n'
        self.write("a.c", source)
        self.assertIn("put braces around the #include", self.kilnc("a.c", "-o", "out.c").stderr)
        self.write("a.c", source.replace("{", "{ {").replace("}", "} }"))
        self.assertEqual(self.kilnc("a.c", "-o", "out.c").stderr, "")
