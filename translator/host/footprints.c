/* A footprint's tables, and the function that works its boxes out at the call. */
#include "analysis/algebra.h"
#include "host/merges.h"
#include "host/writer.h"

static const char *flags_text(const Footprint *footprint, const Box *box) {
    const Access *access = box->access;
    bool steers = access->is_relied_on || (access->is_on_host && !access->is_write);
    bool is_atomic = access->bins || access->expr->is_atomic;
    return format("%s%s%s%s%s%s%s", access->is_write ? "KILN_RT_WRITE" : "KILN_RT_READ",
                  access->is_on_host ? " | KILN_RT_HOST_ONLY" : "", box->is_looked_up ? " | KILN_RT_LOOKED_UP" : "",
                  steers ? " | KILN_RT_STEERS" : "", is_atomic ? " | KILN_RT_ATOMIC" : "",
                  merge_flags(footprint, access), box->advances ? " | KILN_RT_ADVANCES" : "");
}

static const char *write_accesses(CFile *file, const Footprint *footprint, const char *stem) {
    const char *name = NULL;
    if (!footprint->boxes.count)
        return "0";
    if (!claim_global(file, format("%s_accesses", stem), footprint, &name))
        return name;
    text_open(&file->text, "static const kiln_rt_access %s[] =", name);
    FOR_EACH (box, footprint->boxes)
        text_line(&file->text, "{%s, %d, %s, %d, %d},", quoted(box->name), box->access->expr->span.line,
                  flags_text(footprint, box), box->base, box->table);
    text_close(&file->text, "};");
    return name;
}

static const char *write_tests(CFile *file, const Footprint *footprint, const char *stem) {
    const char *name = global_name(file, NULL, format("%s_tests", stem));
    text_open(&file->text, "static const kiln_rt_test %s[] =", name);
    FOR_EACH (test, footprint->tests)
        text_line(&file->text, "{%d, %d, %s},", test.first, test.second,
                  test.may_be_in_place ? "KILN_RT_APART_OR_IN_PLACE" : "KILN_RT_APART");
    text_close(&file->text, "};");
    return name;
}

static void write_bounds(Formulas *f, const Box *box, const char *self, const char *reached) {
    Text *out = f->writer.syntax.out;
    FOR_EACH (axis, box->axes) {
        const char *stride = formula_text(f, axis.stride), *low = formula_text(f, axis.low),
                   *high = formula_text(f, axis.high);
        text_line(out, "kiln_rt_add_axis(%s, %s, %s, %s);", self, stride, low, high);
    }
    const char *begin = formula_text(f, box->begin), *end = formula_text(f, box->end);
    const Poly *exact_if = box->exact_if ? box->exact_if : f->frame->footprint->is_whole;
    const char *is_exact = !box->is_exact ? "0" : exact_if ? format("%s >= 0", formula_text(f, exact_if)) : "1";
    const char *close = format("kiln_rt_close_box(%s, %s, %s, %s, %s)", self, reached, is_exact, begin, end);
    text_line(out, box->needs_axes ? "if (!%s) return 0;" : "%s;", close);
}

static bool has_scan(const Poly *p) { return has_atom(p, ATOM_SCAN_LOW) || has_atom(p, ATOM_SCAN_HIGH); }

static void write_box(Formulas *f, const Box *box, int index) {
    Text *out = f->writer.syntax.out;
    const Access *access = box->access;
    const char *self = format("&boxes[%d]", index);
    const char *pointer = access->table ? "0" : formula_text(f, access->base ? atom_poly(access->base) : NULL);
    const char *reached = formula_text(f, box->takes_extent && has_scan(box->is_reached) ? NULL : box->is_reached);
    text_line(out, "kiln_rt_open_box(%s, %s);", self, pointer);
    if (box->takes_extent) {
        int defined = f->defined.count;
        text_open(out, "if (kiln_rt_tighter(%s, 0) < 0 || !kiln_rt_find_extent(%s))", reached, self);
        write_bounds(f, box, self, formula_text(f, box->is_reached));
        text_close(out, "}");
        forget_formulas(f, defined);
    } else {
        write_bounds(f, box, self, reached);
    }
    if (box->must_be_readable) /* rows are left to the host */
        text_line(out,
                  access->table ? "if (boxes[%d].reach != KILN_RT_NOWHERE) return 0;"
                                : "if (!kiln_rt_is_readable(&boxes[%d])) return 0;",
                  index);
    if (box->is_scanned && !access->table)
        text_line(out, "if (!kiln_rt_trim(%s)) return 0;", self);
    if (box->align > 1 && !access->table)
        text_line(out, "if (boxes[%d].reach != KILN_RT_NOWHERE && %s %% %d) return 0;", index, pointer, box->align);
}

static bool follows_survey(const Poly *p) { return has_atom(p, ATOM_TOTAL); }

static void write_bin_ranges(Formulas *f, const Nest *nest) {
    Text *out = f->writer.syntax.out;
    const char *are_few = nest->has_few_bins ? c_expr(&f->writer, variable(nest->has_few_bins)) : NULL;
    if (are_few)
        text_line(out, "%s = 1;", are_few);
    FOR_EACH (bins, nest->bins) {
        if (!bins.begin)
            continue;
        const char *begin = c_expr(&f->writer, variable(bins.begin)), *bytes = c_expr(&f->writer, variable(bins.bytes));
        text_line(out, "%s = 0, %s = 0;", begin, bytes);
        FOR_EACH (box, bins.boxes)
            text_line(out, "%s &= kiln_rt_widen_bins(&%s, &%s, &boxes[%d]);", are_few, begin, bytes,
                      INDEX_OF(nest->footprint.boxes, box));
        text_line(out, "%s &= %s <= %ld;", are_few, bytes, shared_bytes_for_bins(nest));
    }
}

static void write_watched_slots(Formulas *f, const Nest *nest) {
    Text *out = f->writer.syntax.out;
    const char *slots = c_expr(&f->writer, variable(nest->watched_slots));
    text_line(out, "%s = %s;", slots,
              nest->grid ? format("(kiln_u64)(last - first + 1) * (kiln_u64)%s",
                                  c_expr(&f->writer, variable(nest->grid->shared_bytes)))
                         : "0");
    FOR_EACH (box, nest->footprint.boxes)
        text_line(out, "%s += kiln_rt_elements_in(&boxes[%d], %d);", slots, box_at, box->watched_bytes);
    text_line(out, "%s = kiln_rt_slots_for(%s);", slots, slots);
}

const char *write_footprint(HostWriter *h, Frame *frame, const char *name, bool is_survey) {
    const Footprint *footprint = frame->footprint;
    const char *accesses = write_accesses(&h->file, footprint, name);
    int test_count = is_survey ? 0 : footprint->tests.count;
    const char *tests = test_count ? write_tests(&h->file, footprint, name) : "0";
    const char *derive = global_name(&h->file, NULL, format("%s_derive%s", name, is_survey ? "_survey" : ""));
    Text text = {0};
    text_open(&text, "static int %s(void *given, kiln_i64 first, kiln_i64 last, kiln_rt_box *boxes)", derive);
    Formulas f = new_formulas(h, frame, &text);
    f.accesses = accesses;
    FOR_EACH (box, footprint->boxes) {
        if (is_survey && box->follows_survey)
            text_line(&text, "kiln_rt_open_box(&boxes[%d], 0), boxes[%d].reach = KILN_RT_NOWHERE;", box_at, box_at);
        else
            write_box(&f, box, box_at);
    }
    FOR_EACH (assumption, footprint->assumptions)
        if (!is_survey || !follows_survey(assumption))
            text_line(&text, "if (%s < 0) return 0;", formula_text(&f, assumption));
    if (frame->nest)
        write_bin_ranges(&f, frame->nest);
    if (frame->nest && frame->nest->watched_slots)
        write_watched_slots(&f, frame->nest);
    text_line(&text, "return 1;");
    text_close(&text, "}");
    text_add(&h->file.text, text_string(&text));
    return format("{%d, %d, %d, %s, %s, %s}", footprint->boxes.count, footprint->bases.count, test_count, accesses,
                  tests, derive);
}

HostFootprint define_host_footprint(HostWriter *h, const char *purpose, const Footprint *footprint) {
    const char *stem = format("%s_%s", h->function->source->function->name, purpose);
    Frame *frame = define_frame(h, stem, footprint, NULL);
    const char *fields = write_footprint(h, frame, stem, false), *name = global_name(&h->file, NULL, stem);
    text_line(&h->file.text, "static const kiln_rt_footprint %s = %s;\n", name, fields);
    return (HostFootprint){name, fill_frame(h, frame)};
}
