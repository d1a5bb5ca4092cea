/* The function that works out a nest's arguments and its shape at the call: how many iterations, and how much work. */
#include "glsl/glsl.h"
#include "host/writer.h"
#include "ir/device.h"

enum { GUESSED_PASSES = 16 };

static const char *passes_text(Formulas *f, const Nest *nest, const Loop *loop, const char *otherwise) {
    return format("kiln_rt_passes(%s, %s)", formula_text(f, map_get(&nest->most_passes, loop)), otherwise);
}

const char *work_text(Formulas *f, const Nest *nest, const Loop *loop, const char *unknown_passes) {
    const char *sum = format("%d", loop->operations + 1);
    FOR_EACH (child, loop->children)
        sum = format("%s + %s", sum, work_text(f, nest, child, unknown_passes));
    return CONTAINS(nest->parallel, loop) ? sum : format("%s * (%s)", passes_text(f, nest, loop, unknown_passes), sum);
}

/* A loop's last test is a pass too, and under a mask the driver makes that pass even where the loop is not reached. */
static const char *steps_text(Formulas *f, const Nest *nest, const Loop *loop) {
    const char *sum = loop->has_hidden_loops ? "__builtin_inf()" : "0";
    FOR_EACH (child, loop->children)
        sum = format("%s + %s", sum, steps_text(f, nest, child));
    return CONTAINS(nest->parallel, loop)
               ? sum
               : format("(%s + 1) * (1 + %s)", passes_text(f, nest, loop, "__builtin_inf()"), sum);
}

static void write_grid_shape(Formulas *f, const Nest *nest, Text *out) {
    StringList sizes = {0};
    for (int d = 0; d < 3; d++)
        PUSH(sizes, c_expr(&f->writer, variable(nest->grid->threads[d])));
    text_line(out, "shape->group_threads = (kiln_i64)%s;", join(sizes, " * "));
    text_line(out, "shape->shared_bytes = %s;", c_expr(&f->writer, variable(nest->grid->shared_bytes)));
    FOR_EACH (argument, nest->arguments)
        if (argument.constant)
            text_line(out, "shape->constants[%d] = %s;", argument.constant - 1,
                      c_expr(&f->writer, variable(argument.var)));
}

static void write_extents(Formulas *f, const Nest *nest, Text *out) {
    FOR_EACH (reachable, nest->reachable) {
        const char *pointer = formula_text(f, reachable.pointer);
        text_line(out, "kiln_rt_reach_into(%s, %s);", pointer, formula_text(f, reachable.bytes));
    }
    FOR_EACH (extent, nest->checked_extents) {
        const char *pointer = formula_text(f, extent.pointer), *bytes = c_expr(&f->writer, variable(extent.bytes));
        text_line(out, "%s = kiln_rt_extent_at(%s, &%s);", bytes, pointer, c_expr(&f->writer, variable(extent.begin)));
    }
}

/* Those that the shader adds, whose passes no formula counts. */
static bool has_unseen_loops(const Nest *nest) {
    return may_retry_updates(nest) || may_retry_atomics(nest) ||
           find_device(nest->kernel.iteration->body, DEVICE_ANY) || has_lookups(nest) || nest->is_roomy ||
           nest->has_long_moves || nest->watched_slots;
}

static void write_row_passes(Formulas *f, const Nest *nest, const Loop *loop, Text *out) {
    if (!CONTAINS(nest->parallel, loop)) {
        const char *passes = passes_text(f, nest, loop, "0");
        text_line(out, "if (%s > shape->row_passes) shape->row_passes = %s;", passes, passes);
        return;
    }
    FOR_EACH (child, loop->children)
        write_row_passes(f, nest, child, out);
}

static void write_shape_for_schedules(Formulas *f, const Nest *nest, Text *out) {
    if (nest->counts.count > 2)
        text_line(out, "shape->plane_rows = %s;",
                  c_expr(&f->writer, variable(nest->counts.items[nest->counts.count - 2])));
    write_row_passes(f, nest, nest->loops->children.items[0], out);
}

static void write_shape(Formulas *f, const Nest *nest, Text *out) {
    const char *product = c_expr(&f->writer, variable(nest->counts.items[0]));
    text_line(out, "shape->outer_iterations = %s;", product);
    for (int i = 1; i < nest->counts.count; i++)
        product = format("kiln_rt_multiply(%s, %s)", product, c_expr(&f->writer, variable(nest->counts.items[i])));
    text_line(out, "shape->iterations = %s;", product);
    if (nest->counts.count > 1)
        text_line(out, "shape->row_length = %s;", c_expr(&f->writer, variable(LAST(nest->counts))));
    (nest->grid ? write_grid_shape : write_shape_for_schedules)(f, nest, out);
    const Loop *loop = nest->grid ? nest->loops : nest->loops->children.items[0];
    text_line(out, "shape->work = %s;", work_text(f, nest, loop, format("%d", GUESSED_PASSES)));
    text_line(out, "shape->steps = %s;", has_unseen_loops(nest) ? "-1" : steps_text(f, nest, loop));
    text_line(out, "if (shape->steps > 1e18) shape->steps = -1;");
    text_line(out, "return shape->iterations >= 0;");
}

const char *write_measure(HostWriter *h, Frame *frame) {
    const Nest *nest = frame->nest;
    const char *name = global_name(&h->file, NULL, format("%s_measure", nest->name));
    Text text = {0};
    text_open(&text, "static int %s(void *given, kiln_rt_shape *shape)", name);
    Formulas f = new_formulas(h, frame, &text);
    print_statements(&f.writer.syntax, nest->prologue);
    FOR_EACH (formula, nest->formulas) {
        const char *value = formula_text(&f, formula.value);
        text_line(&text, "if ((%s = %s) == KILN_RT_NONE) return 0;", c_expr(&f.writer, variable(formula.var)), value);
    }
    print_statements(&f.writer.syntax, nest->handover);
    write_extents(&f, nest, &text);
    write_shape(&f, nest, &text);
    text_close(&text, "}");
    text_add(&h->file.text, text_string(&text));
    return name;
}
