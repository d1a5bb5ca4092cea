/* A kernel's functions for each width of gang, and the math functions that they call. */
#include "cpu/c_lanes.h"
#include "lanes/candidate.h"

#include <string.h>

static const int widths[] = {16, 8, 4};

/* A line that is stored partly past the cache and partly not, as at a row's ends, takes many times as long. */
enum { LEAST_ROW_TO_BYPASS = 128 };

static LaneWriter new_lane_writer(CFile *file, Text *out, int width, const Gangs *gangs) {
    LaneWriter w = {.scalar = new_c_writer(file, out), .width = width, .gangs = gangs};
    w.scalar.syntax.mark_line = NULL;
    return w;
}

static void add_for_width(CFile *file, const Text *text, int width) {
    text_line(&file->text, "#ifdef KILN_LANES_%d\n%s#endif", width, text_string(text));
}

static const char *parameter_text(LaneWriter *w, const Var *var) {
    return lane_name(w, "%s %s", lane_kind(var->type), gang_copy(w, var, 0));
}

/* A pair of registers would be passed through memory, in pieces that stall the loads. So the function takes the two
 * apart, and a wrapper that is always inlined hands them over. */
static void write_library_function(LaneWriter *w, const Function *function, const char *name) {
    Text *out = w->scalar.syntax.out;
    StringList whole = {0}, apart = {0}, handed = {0};
    FOR_EACH (var, function->parameters) {
        const char *own = gang_copy(w, var, 0),
                   *half = lane_name(w, var->type->kind == TYPE_FLOAT ? "half_f64" : "raw64");
        PUSH(whole, parameter_text(w, var));
        PUSH(apart,
             var->type->size < 8 ? LAST(whole) : format("%s kiln_low_%d, %s kiln_high_%d", half, var_at, half, var_at));
        PUSH(handed, var->type->size < 8 ? own : format("%s.low_, %s.high_", own, own));
    }
    const char *start = format("KILN_TARGET_%d %s", w->width, lane_name(w, "%s", lane_kind(function->result->type))),
               *inner = global_name(w->scalar.file, NULL, format("%s_itself", name + strlen("kiln_g_")));
    text_open(out, "static __inline__ %s %s(%s)", start, inner, join(apart, ", "));
    FOR_EACH (var, function->parameters)
        if (var->type->size == 8)
            text_line(out, "%s = {kiln_low_%d, kiln_high_%d};", parameter_text(w, var), var_at, var_at);
    write_gangs_body(w, function->parameters);
    text_line(out, "return %s;", gang_copy(w, function->result, 0));
    text_close(out, "}");
    text_line(out, "static __inline__ __attribute__((__always_inline__)) %s %s(%s) { return %s(%s); }", start, name,
              join(whole, ", "), inner, join(handed, ", "));
}

const char *library_name_in_lanes(CFile *file, Function *function, int width) {
    const char *name = NULL;
    if (!claim_global(file, format("%s_in_%d_lanes", function->name, width), function, &name))
        return name;
    Text text = {0};
    LaneWriter w = new_lane_writer(file, &text, width, library_in_lanes(&file->lanes, function));
    write_library_function(&w, w.gangs->function, name);
    add_for_width(file, &text, width);
    return name;
}

static void declare_locals(LaneWriter *w, const Function *function) {
    const Gangs *scalar = w->gangs;
    VarList mentioned = mentioned_variables(function->body), addressed = addressed_variables(function->body);
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all) {
        w->gangs = stmt->kind == STMT_BLOCK ? gangs_of(&w->scalar.file->lanes, stmt) : scalar;
        VarList changed = changed_variables(w->gangs->body), read = mentioned_variables(w->gangs->body),
                shared = addressed_variables(w->gangs->body);
        FOR_EACH (var, read)
            if (!CONTAINS(changed, var) && is_uniform(w->gangs->shapes, variable(var)))
                ADD_ONCE(mentioned, var);
        FOR_EACH (var, shared)
            ADD_ONCE(addressed, var);
        for (int i = 0; w->gangs->is_merge && i < w->gangs->accumulators.count; i++) {
            declare_in_lanes(w, w->gangs->accumulators.items[i].own);
            ADD_ONCE(mentioned, w->gangs->accumulators.items[i].merged);
        }
    }
    w->gangs = scalar;
    FOR_EACH (var, mentioned)
        if (!CONTAINS(function->parameters, var))
            declare_in_lanes(w, var);
    /* A gather reaches them by addresses that the compiler cannot follow. */
    FOR_EACH (var, addressed)
        if (var->storage == STORAGE_LOCAL)
            text_line(w->scalar.syntax.out, "__asm__(\"\" : : \"r\"(&%s) : \"memory\");",
                      c_expr(&w->scalar, variable(var)));
}

/* Its copy of the arguments is one that no store can reach. */
static const char *write_function(CFile *file, const Nest *nest, const Function *function, const char *stem, int width,
                                  bool may_bypass_cache) {
    Text text = {0};
    LaneWriter w = new_lane_writer(file, &text, width, NEW(Gangs, .count = 1, .shapes = new_shapes(NULL, NULL)));
    w.marks_lines = true;
    w.may_bypass_cache = may_bypass_cache;
    const char *parameters = kernel_parameters(&w.scalar, nest, function, "kiln_given"),
               *name = global_name(file, NULL, format("%s_in_%d_lanes", stem, width)),
               *type = arguments_type(file, nest);
    text_open(&text, "static KILN_TARGET_%d %s %s(%s)", width,
              function->result ? c_type(file, function->result->type) : "void", name, parameters);
    text_line(&text, "const %s kiln_copy = *kiln_given, *const kiln_arguments = &kiln_copy;", type);
    if (may_bypass_cache)
        text_line(&text, "const kiln_u64 kiln_unfit = %s >= %d && kiln_rt_bypasses_cache() ? 15 : ~(kiln_u64)0;",
                  c_expr(&w.scalar, variable(LAST(function->parameters))), LEAST_ROW_TO_BYPASS);
    declare_locals(&w, function);
    write_lane_statements(&w, function->body);
    if (function->result)
        text_line(&text, "return %s;", c_expr(&w.scalar, variable(function->result)));
    mark_line(&w.scalar, (Span){0});
    text_close(&text, "}");
    add_for_width(file, &text, width);
    return format("KILN_IF_LANES_%d(lanes == %d ? %s :) ", width, width, name);
}

LaneChoice write_lane_functions(CFile *file, const Nest *nest, const Kernel *kernel, const char *stem) {
    LaneChoice choice = {.stretch = ""};
    file->lanes.plan = file->plan;
    for (int i = 0; i < COUNT_OF(widths); i++) {
        LaneKernel planned = plan_lanes(&file->lanes, nest, kernel, widths[i]);
        if (!planned.stretch)
            continue;
        if (claim_global(file, "lanes", NULL, &(const char *){0}))
            text_line(&file->text, "#include <kiln/lanes.h>");
        choice.whole_row = planned.whole_row;
        choice.widths |= widths[i];
        choice.least_rows[widths[i]] = planned.least_row;
        choice.is_across_iterations |= planned.least_row > 0;
        choice.may_bypass_cache |= planned.may_bypass_cache;
        choice.stretch = format("%s%s", choice.stretch,
                                write_function(file, nest, planned.stretch, stem, widths[i], planned.may_bypass_cache));
        if (planned.tile)
            choice.tile = format("%s%s", choice.tile ? choice.tile : "",
                                 write_function(file, nest, planned.tile, format("%s_tile", stem), widths[i], false));
    }
    return choice;
}
