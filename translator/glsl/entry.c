/* A shader's `main`, which deals the iterations out and combines their states. */
#include "glsl/module.h"

typedef struct {
    Module *m;
    const Kernel *kernel;
    Text text;
    const char *state; /* the type */
    bool is_survey;
} Entry;

static const char *control_address(Entry *e, size_t field, const char *index) {
    return format("%s + %ldul * %s", control_word(e->m, field), e->m->nest->state->size, index);
}

static const char *load_state(Entry *e, size_t field, const char *index) {
    const Type *state = e->m->nest->state;
    const char *address = control_address(e, field, index);
    return format("%s(%s)", load_function(e->m, state, state->align, SPACE_DIRECT), address);
}

static void store_state(Entry *e, size_t field, const char *index, const char *value) {
    const Type *state = e->m->nest->state;
    const char *address = control_address(e, field, index);
    text_line(&e->text, "%s(%s, %s);", store_function(e->m, state, state->align, SPACE_DIRECT), address, value);
}

/* Takes a dimension's counter out of `kiln_outer`, in 32 bits where they suffice. */
static void write_inner_counter(Entry *e, const char *count, int dimension) {
    Text *out = &e->text;
    text_line(out, "uint64_t kiln_inner_%d;", dimension);
    text_open(out, "if (kiln_wide)");
    text_line(out, "kiln_inner_%d = kiln_outer %% uint64_t(%s);", dimension, count);
    text_line(out, "kiln_outer /= uint64_t(%s);", count);
    text_else(out);
    if (is_batched(e->m->nest) && e->m->schedule == KILN_RT_PLAINLY)
        text_line(out, "uint kiln_quotient = kiln_divide(uint(kiln_outer), uint(%s), kiln_inverse_%d);", count,
                  dimension);
    else
        text_line(out, "uint kiln_quotient = uint(kiln_outer) / uint(%s);", count);
    text_line(out, "kiln_inner_%d = uint(kiln_outer) - kiln_quotient * uint(%s);", dimension, count);
    text_line(out, "kiln_outer = kiln_quotient;");
    text_close(out, "}");
}

/* Runs iteration `kiln_index` of the collapsed loops. */
static void write_iteration(Entry *e, Function *function, const char *further_arguments) {
    const Nest *nest = e->m->nest;
    StringList arguments = {0};
    if (e->state)
        PUSH(arguments, "kiln_state");
    PUSH(arguments, nest->inner_counts.count ? "int64_t(kiln_outer)" : "int64_t(kiln_index)");
    for (int i = 1; i <= nest->inner_counts.count; i++)
        PUSH(arguments, format("int64_t(kiln_inner_%d)", i));
    if (nest->inner_counts.count)
        text_line(&e->text, "uint64_t kiln_outer = kiln_index;");
    FOR_EACH_REVERSED (count, nest->inner_counts)
        write_inner_counter(e, argument_name(e->m, count), count_at + 1);
    text_line(&e->text, "%s%s(%s%s);", e->state ? "kiln_state = " : "", glsl_function(e->m, function),
              join(arguments, ", "), further_arguments);
}

static void write_first_state(Entry *e) {
    const Kernel *survey = e->is_survey ? NULL : e->m->nest->survey;
    const char *prefix = "";
    if (survey) {
        const char *group = load_state(e, offsetof(kiln_rt_control, group_prefixes), "kiln_group");
        const char *thread = load_state(e, offsetof(kiln_rt_control, thread_prefixes),
                                        "(uint64_t(kiln_group) * kiln_lanes + kiln_lane)");
        prefix = format("%s(%s, %s)", glsl_function(e->m, survey->combine), group, thread);
    }
    text_line(&e->text, "%s kiln_state = %s(%s);", e->state, glsl_function(e->m, e->kernel->start), prefix);
}

static void write_barrier(Entry *e) { text_line(&e->text, "%s;", barrier_text(e->m, BARRIER_OF_SHARED)); }

/* Neighbours combine first, so the iterations' order is kept. */
static void write_reduction(Entry *e, const char *combine) {
    Text *out = &e->text;
    text_open(out, "for (uint kiln_step = 1u; kiln_step < kiln_lanes; kiln_step *= 2u)");
    write_barrier(e);
    text_line(out, "uint kiln_left = 2u * kiln_step * kiln_lane;");
    text_line(out, "if (kiln_left < kiln_lanes)");
    text_line(out, "    kiln_states[kiln_left] = %s(kiln_states[kiln_left], kiln_states[kiln_left + kiln_step]);",
              combine);
    text_close(out, "}");
    text_open(out, "if (kiln_lane == 0u)");
    store_state(e, offsetof(kiln_rt_control, states), "kiln_group", "kiln_states[0]");
    text_close(out, "}");
}

static void write_scan(Entry *e, const char *combine) {
    Text *out = &e->text;
    write_barrier(e);
    text_open(out, "for (uint kiln_step = 1u; kiln_step < kiln_lanes; kiln_step *= 2u)");
    text_line(out, "if (kiln_lane >= kiln_step)");
    text_line(out, "    kiln_state = %s(kiln_states[kiln_lane - kiln_step], kiln_state);", combine);
    write_barrier(e);
    text_line(out, "kiln_states[kiln_lane] = kiln_state;");
    write_barrier(e);
    text_close(out, "}");
    store_state(e, offsetof(kiln_rt_control, thread_prefixes), "(uint64_t(kiln_group) * kiln_lanes + kiln_lane)",
                format("kiln_lane > 0u ? kiln_states[kiln_lane - 1u] : %s()", glsl_function(e->m, e->kernel->start)));
    text_open(out, "if (kiln_lane == kiln_lanes - 1u)");
    store_state(e, offsetof(kiln_rt_control, states), "kiln_group", "kiln_state");
    text_close(out, "}");
}

static void write_group_state(Entry *e) {
    Function *sum = e->m->shader.schedules.sum_states;
    if (sum) {
        text_line(&e->text, "kiln_state = %s(kiln_state);", glsl_function(e->m, sum));
        text_open(&e->text, "if (kiln_lane == 0u)");
        store_state(e, offsetof(kiln_rt_control, states), "kiln_group", "kiln_state");
        text_close(&e->text, "}");
        return;
    }
    text_line(&e->m->globals, "shared %s kiln_states[gl_WorkGroupSize.x];", e->state);
    text_line(&e->text, "kiln_states[kiln_lane] = kiln_state;");
    (e->is_survey ? write_scan : write_reduction)(e, glsl_function(e->m, e->kernel->combine));
}

/* Integer division is slow on every device, so a thread divides once for all its iterations. */
static void write_inverses(Entry *e) {
    Text *functions = &e->m->functions;
    text_open(functions, "uint kiln_divide(uint value, uint count, uint kiln_inverse)");
    text_line(functions, "uint kiln_guess, kiln_fraction;");
    text_line(functions, "umulExtended(value, kiln_inverse, kiln_guess, kiln_fraction); // at most 1 too small");
    text_line(functions, "return kiln_guess + uint(value - kiln_guess * count >= count);");
    text_close(functions, "}");
    FOR_EACH (count, e->m->nest->inner_counts)
        text_line(&e->text, "uint kiln_inverse_%d = 0xffffffffu / max(uint(%s), 1u);", count_at + 1,
                  argument_name(e->m, count));
}

static void write_batch(Entry *e) {
    const Nest *nest = e->m->nest;
    Text *out = &e->text;
    bool has_bins = nest->bins.count && !e->is_survey;
    e->m->loops = true;
    text_line(out, "uint kiln_lane = gl_LocalInvocationID.x, kiln_lanes = gl_WorkGroupSize.x;");
    text_line(out, "uint kiln_group = kiln_first_group + gl_WorkGroupID.x;");
    text_line(out, "uint64_t kiln_start = kiln_first + uint64_t(gl_WorkGroupID.x) * kiln_lanes * kiln_items + %s;",
              nest->keeps_order ? "uint64_t(kiln_lane) * kiln_items" : "kiln_lane");
    text_line(out, "uint kiln_stride = %s;", nest->keeps_order ? "1u" : "kiln_lanes");
    text_line(
        out, "uint kiln_span = uint(min(max(kiln_end, kiln_start) - kiln_start, uint64_t(kiln_items * kiln_stride)));");
    if (nest->inner_counts.count)
        write_inverses(e);
    if (e->state)
        write_first_state(e);
    if (has_bins)
        write_bins(e->m, out, true);
    text_open(out, "for (uint kiln_item = 0u; kiln_item < kiln_span; kiln_item += kiln_stride)");
    text_line(out, "uint64_t kiln_index = kiln_wide ? kiln_start + kiln_item : uint(kiln_start) + kiln_item;");
    write_iteration(e, e->m->shader.schedules.iteration, "");
    text_close(out, "}");
    if (has_bins)
        write_bins(e->m, out, false);
    if (e->kernel->combine)
        write_group_state(e);
}

static void write_one_each(Entry *e) {
    text_line(&e->text, "uint64_t kiln_index = kiln_wide ? kiln_first + gl_GlobalInvocationID.x : uint(kiln_first) + "
                        "gl_GlobalInvocationID.x;");
    text_open(&e->text, "if (kiln_wide ? kiln_index < kiln_end : uint(kiln_index) < uint(kiln_end))");
    write_iteration(e, e->m->shader.schedules.iteration, "");
    text_close(&e->text, "}");
}

static void begin_schedule(Entry *e, kiln_rt_schedule schedule) {
    e->m->schedule = schedule;
    text_open(&e->text, "if (kiln_schedule == %d)", schedule);
}

static void write_schedules(Entry *e) {
    Module *m = e->m;
    const Schedules *schedules = &m->shader.schedules;
    bool has_choice = schedules->tiles.function || schedules->rows.function;
    if (has_choice)
        begin_schedule(e, KILN_RT_PLAINLY);
    (is_batched(m->nest) ? write_batch : write_one_each)(e);
    if (has_choice)
        text_close(&e->text, "}");
    if (schedules->tiles.function) {
        begin_schedule(e, KILN_RT_IN_TILES);
        text_line(&e->text,
                  "%s(int(kiln_first_group + gl_WorkGroupID.x), int(kiln_first), int(kiln_end), "
                  "int(gl_LocalInvocationID.x));",
                  glsl_function(m, schedules->tiles.function));
        text_close(&e->text, "}");
    }
    if (schedules->rows.function) {
        begin_schedule(e, KILN_RT_IN_ROWS);
        text_line(&e->text, "uint64_t kiln_index = kiln_first + gl_WorkGroupID.x;");
        write_iteration(e, schedules->rows.function, ", int(gl_LocalInvocationID.x), int(gl_WorkGroupSize.x)");
        text_close(&e->text, "}");
    }
}

/* Once lavapipe's budget of passes is spent, every later loop runs once. A flag set at a loop's end would not show it.
 */
static void write_loop_probe(Entry *e) {
    Text *out = &e->text;
    text_open(out, "if (kiln_probe_loops)");
    text_line(out, "uint kiln_trace = 0u;");
    text_line(out, "for (uint kiln_pass = 0u; kiln_pass < 2u + (kiln_items >> 31); kiln_pass++)");
    text_line(out, "    kiln_trace = 2u * kiln_trace + 1u;");
    text_line(out, "if (kiln_trace != 3u)");
    text_line(out, "    %s(kiln_control + %zuul, %du);", store_function(e->m, integer_type(4, false), 4, SPACE_DIRECT),
              offsetof(kiln_rt_control, fault), KILN_RT_FAULT_LOOP_LIMIT);
    text_close(out, "}");
}

/* lavapipe 22 fills up a group's last subgroup with lanes whose loads give zero. They would go round loops that the
 * real threads have left, and so hold those at barriers that no other subgroup comes to. */
static void write_grid_thread(Entry *e) {
    Text *out = &e->text;
    text_line(&e->m->globals, "layout(constant_id = %d) const bool kiln_spare_lanes = false;",
              KILN_RT_SPEC_SPARE_LANES);
    text_line(out, "if (!kiln_spare_lanes || gl_WorkGroupSize.x %% 16u == 0u ||");
    text_line(out, "    gl_LocalInvocationID.x < gl_WorkGroupSize.x + (kiln_items >> 31))");
    text_line(out, "    %s(int64_t(kiln_first + gl_WorkGroupID.x), int(gl_LocalInvocationID.x));",
              glsl_function(e->m, e->kernel->iteration));
}

static void write_entry(Entry *e) {
    Module *m = e->m;
    text_open(&e->text, "\nvoid main()");
    FOR_EACH (argument, m->nest->arguments)
        if (!pushes_arguments(m->nest) && !argument.constant)
            text_line(&e->text, "%s = %s(kiln_arguments + %dul);", argument_name(m, argument.var),
                      sure_load_function(m, argument.var->type), argument.offset);
    glsl_function(m, m->shader.schedules.iteration);
    if (m->looks_up)
        write_lookup_start(m, &e->text);
    if (m->nest->is_roomy)
        text_line(&e->text, "kiln_stack = %s;", stack_address_text(m));
    (m->nest->grid ? write_grid_thread : write_schedules)(e);
    if (m->looks_up)
        write_lookup_end(m, &e->text);
    if (m->loops)
        write_loop_probe(e);
    text_close(&e->text, "}");
}

void write_main(Module *m, const Kernel *kernel, Text *out) {
    Entry entry = {m, kernel, .state = m->nest->state ? glsl_type(m, m->nest->state) : NULL,
                   .is_survey = kernel == m->nest->survey};
    write_entry(&entry);
    *out = entry.text;
}
