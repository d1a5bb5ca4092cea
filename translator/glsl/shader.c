/* A whole shader: its interface to the runtime, and the `main` that deals the iterations out and combines their states.
 */
#include "glsl/module.h"
#include "kiln/abi.h"

#include <string.h>

/* Names that the fixed text below and in the other files uses. */
static const char *const own_names[] = {"address", "value", "memory", "line",  "range", "old",
                                        "seen",    "bit",   "size",   "table", "count", "middle"};

typedef struct {
    Module *m;
    const Kernel *kernel;
    Text text;
    const char *state; /* the type */
    bool is_survey;
} Entry;

static bool is_reserved_globally(const char *name) {
    for (int i = 0; i < COUNT_OF(own_names); i++)
        if (equal(name, own_names[i]))
            return true;
    return is_reserved_in_glsl(name);
}

static bool pushes_arguments(const Nest *nest) { return nest->arguments_size <= KILN_RT_PUSHED_ARGS; }

static void write_interface(Module *m, Text *out) {
    text_line(out, "layout(local_size_x_id = %d) in;", KILN_RT_SPEC_GROUP_SIZE);
    text_line(out, "layout(constant_id = %d) const bool kiln_probe_loops = false;", KILN_RT_SPEC_PROBE_LOOPS);
    text_line(out, "layout(constant_id = %d) const bool kiln_wide = false;", KILN_RT_SPEC_WIDE);
    if (m->nest->bins.count)
        text_line(out, "layout(constant_id = %d) const bool kiln_few_bins = false;", KILN_RT_SPEC_FEW_BINS);
    text_line(out, "layout(constant_id = %d) const bool kiln_exact_driver = false;\n", KILN_RT_SPEC_EXACT_DRIVER);
    text_open(out, "layout(push_constant, std430) uniform kiln_Dispatch");
    text_line(out, "uint64_t kiln_first, kiln_end, kiln_control;");
    text_line(out, "uint kiln_items, kiln_first_group;");
    if (!pushes_arguments(m->nest)) {
        text_line(out, "uint64_t kiln_arguments;");
        text_close(out, "};");
    }
    FOR_EACH (argument, m->nest->arguments)
        text_line(out, "%s %s;", glsl_type(m, argument.var->type), argument_name(m, argument.var));
    if (pushes_arguments(m->nest))
        text_close(out, "};");
    text_line(out, "#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold\n");
}

static const char *control_address(Entry *e, size_t field, const char *index) {
    const char *load = load_function(e->m, integer_type(8, false), 8, SPACE_DIRECT);
    return format("%s(kiln_control + %zuul) + %ldul * %s", load, field, e->m->nest->state->size, index);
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
    if (is_batched(e->m->nest))
        text_line(out, "uint kiln_quotient = kiln_divide(uint(kiln_outer), uint(%s), kiln_inverse_%d);", count,
                  dimension);
    else
        text_line(out, "uint kiln_quotient = uint(kiln_outer) / uint(%s);", count);
    text_line(out, "kiln_inner_%d = uint(kiln_outer) - kiln_quotient * uint(%s);", dimension, count);
    text_line(out, "kiln_outer = kiln_quotient;");
    text_close(out, "}");
}

/* Runs iteration `kiln_index` of the collapsed loops. */
static void write_iteration(Entry *e) {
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
    text_line(&e->text, "%s%s(%s);", e->state ? "kiln_state = " : "", glsl_function(e->m, e->kernel->iteration),
              join(arguments, ", "));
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

/* Neighbours combine first, so the iterations' order is kept. */
static void write_reduction(Entry *e, const char *combine) {
    Text *out = &e->text;
    text_open(out, "for (uint kiln_step = 1u; kiln_step < kiln_lanes; kiln_step *= 2u)");
    text_line(out, "barrier();");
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
    text_line(out, "barrier();");
    text_open(out, "for (uint kiln_step = 1u; kiln_step < kiln_lanes; kiln_step *= 2u)");
    text_line(out, "if (kiln_lane >= kiln_step)");
    text_line(out, "    kiln_state = %s(kiln_states[kiln_lane - kiln_step], kiln_state);", combine);
    text_line(out, "barrier();");
    text_line(out, "kiln_states[kiln_lane] = kiln_state;");
    text_line(out, "barrier();");
    text_close(out, "}");
    store_state(e, offsetof(kiln_rt_control, thread_prefixes), "(uint64_t(kiln_group) * kiln_lanes + kiln_lane)",
                format("kiln_lane > 0u ? kiln_states[kiln_lane - 1u] : %s()", glsl_function(e->m, e->kernel->start)));
    text_open(out, "if (kiln_lane == kiln_lanes - 1u)");
    store_state(e, offsetof(kiln_rt_control, states), "kiln_group", "kiln_state");
    text_close(out, "}");
}

/* Integer division is slow on every device, so a thread divides once for all its iterations. */
static void write_inverses(Entry *e) {
    Text *functions = &e->m->functions;
    text_open(functions, "uint kiln_divide(uint value, uint count, uint kiln_inverse)");
    text_line(functions, "uint kiln_guess = uint(uint64_t(value) * kiln_inverse >> 32); // at most 1 too small");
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
    text_line(out, "uint64_t kiln_index = kiln_start + kiln_item;");
    write_iteration(e);
    text_close(out, "}");
    if (has_bins)
        write_bins(e->m, out, false);
    if (!e->kernel->combine)
        return;
    text_line(&e->m->globals, "shared %s kiln_states[gl_WorkGroupSize.x];", e->state);
    text_line(out, "kiln_states[kiln_lane] = kiln_state;");
    (e->is_survey ? write_scan : write_reduction)(e, glsl_function(e->m, e->kernel->combine));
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

static void write_main(Entry *e) {
    Module *m = e->m;
    text_open(&e->text, "\nvoid main()");
    FOR_EACH (argument, m->nest->arguments)
        if (!pushes_arguments(m->nest))
            text_line(&e->text, "%s = %s(kiln_arguments + %dul);", argument_name(m, argument.var),
                      load_function(m, argument.var->type, argument.var->type->align, SPACE_DIRECT), argument.offset);
    if (is_batched(m->nest)) {
        write_batch(e);
    } else {
        text_line(&e->text, "uint64_t kiln_index = kiln_first + gl_GlobalInvocationID.x;");
        text_open(&e->text, "if (kiln_index < kiln_end)");
        write_iteration(e);
        text_close(&e->text, "}");
    }
    if (m->loops)
        write_loop_probe(e);
    text_close(&e->text, "}");
}

static void write_preamble(const Module *m, Text *out, bool is_survey) {
    const char *file = strrchr(m->nest->span.file, '/');
    text_line(out, "#version 450");
    text_line(out, "// %s%s, from %s line %d", is_survey ? "The survey of " : "", quoted(m->nest->name),
              quoted(file ? file + 1 : m->nest->span.file), m->nest->span.line);
    text_line(out, "// kilnc marks every float operation NoContraction in the SPIR-V, as if all were `precise`.");
    text_line(out, "#extension GL_EXT_buffer_reference : require");
    text_line(out, "#extension GL_EXT_shader_explicit_arithmetic_types : require");
    text_line(out, "#extension GL_EXT_shader_atomic_int64 : require\n");
}

Shader write_shader(const Plan *plan, const Nest *nest, const Kernel *kernel) {
    Module m = {.plan = plan, .nest = nest, .shader.span = nest->span, .names.is_reserved = is_reserved_globally};
    Entry entry = {.m = &m, .kernel = kernel, .is_survey = kernel == nest->survey};
    Text out = {0};
    write_preamble(&m, &out, entry.is_survey);
    write_interface(&m, &out);
    entry.state = nest->state ? glsl_type(&m, nest->state) : NULL;
    write_main(&entry);
    if (m.uses_frame)
        text_line(&m.globals, "uint kiln_frame[%ld]; // the variables whose address is taken", m.frame_bytes / 4 + 1);
    const Text *parts[] = {&m.types, &m.globals, &m.functions};
    for (int i = 0; i < COUNT_OF(parts); i++)
        text_add(&out, parts[i]->size && i < 2 ? format("%s\n", text_string(parts[i])) : text_string(parts[i]));
    text_add(&out, text_string(&entry.text));
    m.shader.source = text_string(&out);
    return m.shader;
}
