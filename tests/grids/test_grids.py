"""What a grid kernel's output cannot show: its SPIR-V's memory semantics, its diagnostics, and gdb's view of it."""
import re

from harness.tools import run, succeed
from harness.workshop import WorkshopTest

HANDOVER = """#include <kiln.h>
KILN_KERNEL static void hand_over(int *cells, int *count) {
    KILN_SHARED int total;
    int t = kiln_local_id(0);
    cells[t] = t;
    total = 0;
    kiln_barrier();
    int next = cells[(t + 1) % 8];
    kiln_atomic_add(&total, next);
    kiln_barrier();
    if (t == 0)
        kiln_atomic_add(count, total);
}
int main(void) {
    int cells[8], count = 0;
    KILN_LAUNCH(hand_over(cells, &count), .groups = {1}, .threads = {8});
    return count != 28;
}
"""

# An ordered atomic puts a shader under Vulkan's memory model, and with it the barriers that Kiln adds.
COUNTED_LOOP = """#include <kiln.h>
KILN_COMPUTE int greatest(int n, const unsigned char *restrict x, int *restrict bins, int *restrict count) {
    int most = 0;
    for (int i = 0; i < n; i++) {
        __atomic_fetch_add(count, 1, __ATOMIC_SEQ_CST);
        bins[x[i]]++;
        most = x[i] > most ? x[i] : most;
    }
    return most;
}
"""

WORKGROUP, QUEUE_FAMILY = 2, 5
ACQUIRE_RELEASE, BUFFERS, SHARED, MAKE_AVAILABLE, MAKE_VISIBLE = 0x8, 0x40, 0x100, 0x2000, 0x4000


def number(operand: str) -> int:
    """spirv-dis names a constant after its value."""
    return int(operand.rsplit("_", 1)[1])


class Semantics(WorkshopTest):
    def setUp(self) -> None:
        super().setUp()
        self.spirv = self.disassemble(HANDOVER)

    def disassemble(self, source: str) -> str:
        self.write("kernel.c", source)
        self.kilnc("kernel.c", "--emit=spirv", "-o", "kernel.spv")
        return succeed(["spirv-dis", self.work / "kernel.spv"]).stdout

    def test_barriers_order_buffers_and_shared_memory(self) -> None:
        semantics = ACQUIRE_RELEASE | BUFFERS | SHARED | MAKE_AVAILABLE | MAKE_VISIBLE
        for spirv in self.spirv, self.disassemble(COUNTED_LOOP):
            self.assertRegex(spirv, r"OpMemoryModel \w+ Vulkan")
            barriers = re.findall(r"OpControlBarrier (\S+) (\S+) (\S+)", spirv)
            self.assertTrue(barriers)
            for barrier in barriers:
                self.assertEqual(list(map(number, barrier)), [WORKGROUP, WORKGROUP, semantics])

    def test_no_access_to_a_buffer_is_private(self) -> None:
        accesses = re.findall(r"Op(?:Load|Store) .*Aligned.*", self.spirv)
        self.assertTrue(accesses)
        for access in accesses:
            self.assertIn("NonPrivatePointer", access)
        self.assertNotIn("MakePointer", self.spirv)

    def test_a_copy_claims_no_alignment_for_a_packed_member(self) -> None:
        spirv = self.disassemble("""#include <kiln.h>
#include <string.h>
struct __attribute__((packed)) Packet { char tag; int one, many[3]; };
KILN_KERNEL void k(struct Packet *p, const struct Packet *q) {
    int i = kiln_global_id(0);
    memcpy(&p[i].one, &q[i].one, sizeof(int));
    memset(p[i].many, 0, sizeof p->many);
    memcpy(p[i].many, q[i].many, i % 3 * sizeof(int));
}""")
        self.assertEqual(set(re.findall(r"OpLoad (%\w+) .*Aligned", spirv)), {"%uchar"})
        self.assertEqual(len(re.findall(r"OpStore .*Aligned\S* 4", spirv)), 1)  # the loop probe's

    def test_atomics_reach_every_group(self) -> None:
        scopes = re.findall(r"OpAtomicIAdd \S+ \S+ (\S+)", self.spirv)
        self.assertEqual(list(map(number, scopes)), [QUEUE_FAMILY, QUEUE_FAMILY])


class Diagnostics(WorkshopTest):
    def translate(self, text: str, status: int) -> str:
        self.write("kernel.c", "#include <kiln.h>\n" + text)
        return self.kilnc("kernel.c", "-o", "out.c", status=status).stderr

    def test_divergent_barriers_draw_warnings(self) -> None:
        for way in ("if (t < 4)", "for (int i = 0; i < t; i++)", "if (t >= n) return;", "while (x[t]--)"):
            messages = self.translate("KILN_KERNEL void k(int n, int *x) {\n"
                                      f"int t = kiln_global_id(0); {way}\nkiln_barrier();\nx[t] = n; }}", 0)
            self.assertRegex(messages, r"kernel.c:4:\d+: warning: only some threads")

    def test_uniform_barriers_draw_none(self) -> None:
        for way in ("if (n < 4)", "for (int i = kiln_group_size(0); i; i /= 2)", "if (kiln_group_id(1)) return;",
                    "if (x[0])", "int v = kiln_local_id(0); y[v] = v; v = x[0]; if (v)"):
            self.assertEqual("", self.translate("KILN_KERNEL void k(int n, const int *x, int *y) {\n"
                                                f"{way} kiln_barrier();\ny[kiln_global_id(0)] = n + *x; }}", 0))

    def test_the_grid_means_nothing_outside_a_kernel(self) -> None:
        for text in ("int main(void) {\nreturn kiln_global_id(0); }",
                     "KILN_COMPUTE void f(int n, int *x) { for (int i = 0; i < n; i++) {\nkiln_barrier(); x[i]++; } }",
                     "KILN_COMPUTE void f(int n, int *x) {\nKILN_SHARED int s; s = n; while (n--) x[n] = s; }"):
            self.assertRegex(self.translate(text, 1), r"kernel.c:3:\d+: error: .*grid kernel")

    def test_a_launch_needs_its_shape(self) -> None:
        messages = self.translate("KILN_KERNEL void k(int *x) { *x = 1; }\n"
                                  "void f(int *x) {\nKILN_LAUNCH(k(x), .groups = {1}); }", 1)
        self.assertRegex(messages, r"kernel.c:4:\d+: error: .*threads")


class Debugger(WorkshopTest):
    def test_gdb_stops_on_a_line_of_the_kernel(self) -> None:
        self.write("kernel.c", HANDOVER)
        self.kilnc("kernel.c", "-o", "out.c")
        commands = ["break kernel.c:9", "run", "continue", "print next"]
        session = run(["gdb", "-batch", "-nx", *(f"-ex={each}" for each in commands), self.link("out.c", "-g")],
                      {"KILN_DEVICE": "cpu"}, self.work)
        self.assertRegex(session.stdout, r"9\s+kiln_atomic_add\(&total, next\);")
        self.assertIn("$1 = 2", session.stdout)
