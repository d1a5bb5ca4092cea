/* A whole shader: its interface to the runtime, and the order of its parts. */
#include "glsl/module.h"
#include "ir/device.h"
#include "ir/walk.h"

#include <string.h>

enum { STACK_ALIGNMENT = 16 };

/* Names that the fixed text below and in the other files uses. */
static const char *const own_names[] = {"address", "value", "memory", "line",  "range", "old",
                                        "seen",    "bit",   "size",   "table", "count", "middle"};

static bool is_reserved_globally(const char *name) {
    for (int i = 0; i < COUNT_OF(own_names); i++)
        if (equal(name, own_names[i]))
            return true;
    return is_reserved_in_glsl(name);
}

static void write_interface(Module *m, Text *out) {
    text_line(out, "layout(local_size_x_id = %d) in;", KILN_RT_SPEC_GROUP_SIZE);
    text_line(out, "layout(constant_id = %d) const bool kiln_probe_loops = false;", KILN_RT_SPEC_PROBE_LOOPS);
    text_line(out, "layout(constant_id = %d) const bool kiln_wide = false;", KILN_RT_SPEC_WIDE);
    if (m->nest->bins.count)
        text_line(out, "layout(constant_id = %d) const bool kiln_few_bins = false;", KILN_RT_SPEC_FEW_BINS);
    const Schedules *schedules = &m->shader.schedules;
    if (schedules->tiles.function || schedules->rows.function || schedules->sum_states)
        text_line(out, "layout(constant_id = %d) const int kiln_schedule = 0;", KILN_RT_SPEC_SCHEDULE);
    text_line(out, "layout(constant_id = %d) const bool kiln_exact_driver = false;\n", KILN_RT_SPEC_EXACT_DRIVER);
    text_open(out, "layout(push_constant, std430) uniform kiln_Dispatch");
    text_line(out, "uint64_t kiln_first, kiln_end, kiln_control;");
    text_line(out, "uint kiln_items, kiln_first_group;");
    if (!pushes_arguments(m->nest)) {
        text_line(out, "uint64_t kiln_arguments;");
        text_close(out, "};");
    }
    FOR_EACH (argument, m->nest->arguments)
        text_line(out, "%s %s;", glsl_type(m, argument.var->type),
                  argument.constant ? format("kiln_unused_%d", argument.constant) : argument_name(m, argument.var));
    if (pushes_arguments(m->nest))
        text_close(out, "};");
    FOR_EACH (argument, m->nest->arguments)
        if (argument.constant)
            text_line(out, "layout(constant_id = %d) const int %s = 1;", KILN_RT_SPEC_SHAPE + argument.constant - 1,
                      argument_name(m, argument.var));
    text_line(out, "#define kiln_zero uintBitsToFloat(kiln_items >> 31) // which the driver cannot fold\n");
}

static void write_preamble(const Module *m, Text *out, bool is_survey) {
    const char *file = strrchr(m->nest->span.file, '/');
    text_line(out, "#version 450");
    text_line(out, "// %s%s, from %s line %d", is_survey ? "The survey of " : "", quoted(m->nest->name),
              quoted(file ? file + 1 : m->nest->span.file), m->nest->span.line);
    text_line(out, "// kilnc marks every float operation NoContraction in the SPIR-V, as if all were `precise`.");
    text_line(out, "#extension GL_EXT_buffer_reference : require");
    text_line(out, "#extension GL_EXT_shader_explicit_arithmetic_types : require");
    if (m->coherence)
        text_line(out, "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require");
    static const char *const for_subgroups[] = {"KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_ballot",
                                                "KHR_shader_subgroup_shuffle",
                                                "EXT_shader_subgroup_extended_types_int64"};
    if (m->may_skip_loads && !m->uses_subgroups)
        text_line(out, "#extension GL_KHR_shader_subgroup_basic : require");
    for (int i = 0; m->uses_subgroups && i < COUNT_OF(for_subgroups); i++)
        text_line(out, "#extension GL_%s : require", for_subgroups[i]);
    text_line(out, "#extension GL_EXT_shader_atomic_int64 : require\n");
}

/* The qualifier goes on each reference's member: glslang drops one that stands on the block. */
static const char *coherence_of(const Kernel *kernel) {
    const char *coherence = NULL;
    Block all = all_statements(kernel->iteration->body);
    FOR_EACH (stmt, all) {
        if (stmt->is_ordered || is_device(stmt, DEVICE_FENCE))
            return "queuefamilycoherent";
        if (is_device(stmt, DEVICE_BARRIER) || is_device(stmt, DEVICE_ANY))
            coherence = "workgroupcoherent";
    }
    return coherence;
}

static bool has_load(Block block) {
    ExprList all = all_expressions(block);
    int count = 0;
    FOR_EACH (expr, all)
        count += expr->kind == EXPR_DEREF;
    Block statements = all_statements(block);
    FOR_EACH (stmt, statements)
        count -= stmt->kind == STMT_ASSIGN && is_store(stmt);
    return count > 0;
}

static bool may_skip_a_load(const Nest *nest, Block body) {
    bool skips = has_lookups(nest) || nest->is_roomy;
    FOR_EACH (stmt, body)
        skips |= has_load(stmt->kind == STMT_LOOP ? block_of(stmt) : stmt->body) || has_load(stmt->other);
    ExprList all = all_expressions(body);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_SELECT || (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR)))
            for (int i = 1; i < expr->operands.count; i++)
                skips |= has_expr(operand(expr, i), EXPR_DEREF);
    return skips;
}

static void write_own_memory(Module *m) {
    const Grid *grid = m->nest->grid;
    if (m->nest->is_roomy) {
        m->shader.frame_bytes = round_up(m->frame_bytes, STACK_ALIGNMENT);
        text_line(&m->globals,
                  "uint64_t kiln_stack; // this thread's memory: its large and addressed variables, then its stack");
        text_line(&m->globals, "const uint64_t kiln_frame_bytes = %ldul;", m->shader.frame_bytes);
    } else if (m->uses_frame) {
        text_line(&m->globals, "uint kiln_frame[%ld]; // the variables whose address is taken", m->frame_bytes / 4 + 1);
    }
    if (grid && grid->words)
        text_line(&m->globals, "shared %s kiln_shared[%s]; // the variables that pointers or atomics reach",
                  grid->word_bytes == 8 ? "uint64_t" : "uint", count_text(m, grid->words));
}

Shader write_shader(const Plan *plan, const Nest *nest, const Kernel *kernel) {
    Module m = {.plan = plan,
                .nest = nest,
                .shader = {.span = nest->span, .schedules = schedule_kernel(plan, nest, kernel)},
                .names.is_reserved = is_reserved_globally,
                .narrows_offsets = !takes_pointers_apart(kernel->iteration->body),
                .may_skip_loads = may_skip_a_load(nest, kernel->iteration->body),
                .coherence = coherence_of(kernel)};
    Text out = {0}, interface = {0}, main_text = {0};
    write_interface(&m, &interface);
    write_main(&m, kernel, &main_text);
    write_own_memory(&m);
    write_preamble(&m, &out, kernel == nest->survey);
    text_add(&out, text_string(&interface));
    const Text *parts[] = {&m.types, &m.globals, &m.functions};
    for (int i = 0; i < COUNT_OF(parts); i++)
        text_add(&out, parts[i]->size && i < 2 ? format("%s\n", text_string(parts[i])) : text_string(parts[i]));
    text_add(&out, text_string(&main_text));
    m.shader.source = text_string(&out);
    return m.shader;
}
