/* Finds the device's address for a host address whose array is not known beforehand. */
#include "glsl/module.h"
#include "kiln/abi.h"

enum { MOST_REMEMBERED_RANGES = 12 };

void require_lookup(Module *m) {
    const char *name = NULL;
    if (!claim_name(m, "kiln_locate", &name))
        return;
    const char *load = load_function(m, integer_type(8, false), 8, SPACE_DIRECT);
    m->looks_up = true;
    text_line(&m->globals, "uint64_t kiln_ranges;\nuint kiln_range_count, kiln_stray_line = 0u;");
    Text *out = &m->functions;
    m->loops = true;
    text_line(
        out,
        "// Gives the device's address of a host address, or 0. `range` is the last one found: begin, end and shift.");
    text_open(out, "uint64_t kiln_locate(uint64_t address, uint64_t size, uint line, inout u64vec3 range)");
    text_open(out, "if (address < range.x || address + size > range.y)");
    text_line(out, "uint64_t table = kiln_ranges;");
    text_line(out, "uint count = kiln_range_count;");
    text_open(out, "for (; count > 1u; count -= count / 2u)");
    text_line(out, "uint64_t middle = table + %zuul * (count / 2u);", sizeof(kiln_rt_range));
    text_line(out, "table = %s(middle) <= address ? middle : table;", load);
    text_close(out, "}");
    text_line(out, "if (count > 0u)");
    text_line(out, "    range = u64vec3(%s(table), %s(table + 8ul), %s(table + 16ul));", load, load, load);
    text_open(out, "if (address < range.x || address + size > range.y)");
    text_line(out, "kiln_stray_line = kiln_stray_line != 0u ? kiln_stray_line : line + 1u;");
    text_line(out, "return 0ul;");
    text_close(out, "}");
    text_close(out, "}");
    text_line(out, "return address + range.z;");
    text_close(out, "}");
}

void write_lookup_start(Module *m, Text *out) {
    const char *load = sure_load_function(m, integer_type(8, false));
    text_line(out, "kiln_ranges = %s(kiln_control + %zuul);", load, offsetof(kiln_rt_control, ranges));
    text_line(out, "kiln_range_count = uint(%s(kiln_control + %zuul));", load, offsetof(kiln_rt_control, range_count));
}

void write_lookup_end(Module *m, Text *out) {
    const char *store = store_function(m, integer_type(4, false), 4, SPACE_DIRECT);
    text_open(out, "if (kiln_stray_line != 0u)");
    text_line(out, "%s(kiln_control + %zuul, kiln_stray_line - 1u);", store, offsetof(kiln_rt_control, fault_line));
    text_line(out, "%s(kiln_control + %zuul, %du);", store, offsetof(kiln_rt_control, fault),
              KILN_RT_FAULT_STRAY_POINTER);
    text_close(out, "}");
}

/* Each remembered range costs registers, so past the first few the accesses share one. */
const char *lookup_arguments(Module *m, const Expr *place) {
    const char *wanted =
        format("%s_range_%d_%d", place->name ? place->name : "last", place->span.line, place->span.column);
    if (m->ranges.count < MOST_REMEMBERED_RANGES && !is_listed(m->ranges, wanted))
        PUSH(m->ranges, wanted);
    const char *range = NULL;
    if (claim_name(m, is_listed(m->ranges, wanted) ? wanted : "last_range", &range))
        text_line(&m->globals, "u64vec3 %s = u64vec3(0ul);", range);
    return format(", %du, %s", place->span.line, range);
}
