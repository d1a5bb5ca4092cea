/* A nest's descriptor, the functions that run on the host before and after its kernels, and the text that launches it.
 */
#include "glsl/glsl.h"
#include "host/verification.h"
#include "ir/device.h"

enum { GUESSED_PASSES = 16, WORDS_A_LINE = 12, WATCHED_SLOT_BYTES = 32 };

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

/* As glsl/atomic_operations.c has it, or more often. */
static bool may_be_retried(const Nest *nest, const Stmt *atomic) {
    const Type *type = atomic->arguments.items[0]->type;
    bool has_words = nest->grid && nest->grid->words;
    return type->kind == TYPE_FLOAT || type->size < 4 ||
           (has_words &&
            (type->size != nest->grid->word_bytes || atomic->variant == ATOMIC_MIN || atomic->variant == ATOMIC_MAX));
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

static bool has_unseen_loops(const Nest *nest) {
    FOR_EACH (bins, nest->bins)
        if (bins.type->kind == TYPE_FLOAT || bins.type->size < 4 || bins.op == OP_MULTIPLY)
            return true;
    Block all = all_statements(nest->kernel.iteration->body);
    FOR_EACH (stmt, all)
        if (is_device(stmt, DEVICE_ANY) || (is_device(stmt, DEVICE_ATOMIC) && may_be_retried(nest, stmt)))
            return true;
    return has_lookups(nest) || nest->is_roomy || nest->has_long_moves || nest->watched_slots;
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

static const char *write_measure(HostWriter *h, Frame *frame) {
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

static const char *write_finish(HostWriter *h, Frame *frame) {
    const char *name = global_name(&h->file, NULL, format("%s_finish", frame->nest->name));
    Text text = {0};
    CWriter writer = frame_writer(h, frame, &text);
    text_open(&text, "static void %s(void *given)", name);
    text_line(&text, "%s *frame = given;", frame->type);
    print_statements(&writer.syntax, frame->nest->epilogue);
    text_close(&text, "}");
    text_add(&h->file.text, text_string(&text));
    return name;
}

static const char *write_spirv(HostWriter *h, const Nest *nest, const Kernel *kernel) {
    h->schedules = (Schedules){0};
    if (nest->fused_loops)
        return "0, 0";
    Shader shader = write_shader(h->plan, nest, kernel);
    Spirv spirv = compile_shader(&shader, h->diagnostics);
    h->schedules = shader.schedules;
    h->frame_bytes = shader.frame_bytes > h->frame_bytes ? shader.frame_bytes : h->frame_bytes;
    const char *name = global_name(&h->file, NULL, format("%s_spirv", nest->name));
    Text *out = &h->file.text;
    text_add(out, format("static const kiln_u32 %s[] = {", name));
    FOR_EACH (word, spirv)
        text_add(out, format("%s0x%x,", word_at % WORDS_A_LINE ? "" : "\n    ", word));
    text_add(out, "\n};\n");
    return format("%s, %d", name, spirv.count);
}

static const char *write_relocations(CFile *file, const Nest *nest) {
    StringList rows = {0};
    FOR_EACH (argument, nest->arguments)
        if (argument.base >= 0)
            PUSH(rows, format("{%d, %d, %s}", argument.offset, argument.base,
                              argument.is_shift ? "KILN_RT_STORE_SHIFT" : "KILN_RT_MOVE_POINTER"));
    const char *name = "0";
    if (rows.count && claim_global(file, format("%s_relocations", nest->name), nest, &name))
        text_line(&file->text, "static const kiln_rt_relocation %s[] = {%s};", name, join(rows, ", "));
    return format("%d, %s", rows.count, name);
}

static const char *write_bin_question(HostWriter *h, Frame *frame, const Kernel *kernel) {
    const Nest *nest = frame->nest;
    if (!nest->has_few_bins || kernel == nest->survey)
        return "0";
    const char *name = global_name(&h->file, NULL, format("%s_has_few_bins", nest->name));
    text_line(&h->file.text, "static int %s(const void *given) { return ((const %s *)given)->%s; }", name, frame->type,
              frame_field(frame, nest->has_few_bins));
    return name;
}

static const char *write_kernel(HostWriter *h, Frame *frame, const Kernel *kernel) {
    const Nest *nest = frame->nest;
    StringList fields = {0};
    PUSH(fields, write_footprint(h, frame, nest->name, kernel == nest->survey));
    PUSH(fields, kernel->combine ? format("%ld, __builtin_offsetof(%s, %s)", nest->state->size, frame->type,
                                          frame_field(frame, kernel->result))
                                 : "0, 0");
    PUSH(fields, write_combine(&h->file, nest, kernel));
    const char *lane_flags = NULL;
    PUSH(fields, write_cpu_kernel(&h->file, nest, kernel, &lane_flags));
    PUSH(fields, write_spirv(h, nest, kernel));
    PUSH(fields, format("%s%s%s%s", is_batched(nest) ? "KILN_RT_BATCHED" : "0", lane_flags,
                        h->plan->options.fast_math ? " | KILN_RT_FAST_MATH" : "",
                        nest->stores_pointers ? " | KILN_RT_STORES_POINTERS" : ""));
    PUSH(fields, write_relocations(&h->file, nest));
    PUSH(fields, write_bin_question(h, frame, kernel));
    return format("{\n    %s}", join(fields, ",\n    "));
}

static const char *write_messages(CFile *file, const Nest *nest) {
    static const char *const kinds[] = {"PRINTS_OUT", "PRINTS_ERR", "FAILS", "STACK_FULL", "STRAYS"};
    if (!nest->messages.count)
        return "0, 0";
    const char *name = global_name(file, NULL, format("%s_messages", nest->name));
    text_open(&file->text, "static const kiln_rt_message %s[] =", name);
    FOR_EACH (message, nest->messages) {
        Span span = message->span.file ? message->span : nest->span;
        text_line(&file->text, "{KILN_RT_%s, %s, %d, %s},", kinds[message->variant], quoted(span.file), span.line,
                  message->format ? quoted(message->format) : "0");
    }
    text_close(&file->text, "};");
    return format("%d, %s", nest->messages.count, name);
}

static const char *write_workspace(HostWriter *h, Frame *frame) {
    const Nest *nest = frame->nest;
    if (!nest->watched_slots)
        return "0";
    const char *name = global_name(&h->file, NULL, format("%s_workspace", nest->name));
    text_line(&h->file.text,
              "static kiln_u64 %s(const void *given) { return %d * ((const %s *)given)->kiln_arguments.%s; }", name,
              WATCHED_SLOT_BYTES, frame->type, argument_field(&h->file, nest, nest->watched_slots));
    return name;
}

static const char *schedule_flags(const Schedules *schedules) {
    return format("%s%s%s%s", schedules->tiles.function ? " | KILN_RT_HAS_TILES" : "",
                  schedules->rows.function ? " | KILN_RT_HAS_ROWS" : "",
                  schedules->rows.coalesces ? " | KILN_RT_ROWS_COALESCE" : "",
                  schedules->rows.beats_tiles ? " | KILN_RT_ROWS_BEAT_TILES" : "");
}

static const char *nest_flags(const HostWriter *h, const Nest *nest) {
    return format("0%s%s%s%s%s%s", schedule_flags(&h->schedules), nest->fused_loops ? " | KILN_RT_IS_FUSED" : "",
                  nest->grid ? " | KILN_RT_IS_GRID" : "", nest->is_roomy ? " | KILN_RT_HAS_STACKS" : "",
                  nest->has_stack ? " | KILN_RT_STACKS_GROW" : "",
                  h->plan->options.check ? " | KILN_RT_IS_CHECKED" : "");
}

static const char *write_descriptor(HostWriter *h, Frame *frame, const char *finish) {
    const Nest *nest = frame->nest;
    CFile *file = &h->file;
    h->frame_bytes = 0;
    const char *survey = "0", *measure = write_measure(h, frame);
    if (nest->survey) {
        const char *fields = write_kernel(h, frame, nest->survey),
                   *name = global_name(file, NULL, format("%s_survey", nest->name));
        text_line(&file->text, "static const kiln_rt_kernel %s = %s;", name, fields);
        survey = format("&%s", name);
    }
    const char *kernel = write_kernel(h, frame, &nest->kernel);
    const char *cache = global_name(file, NULL, format("%s_cache", nest->name)),
               *name = global_name(file, NULL, format("%s_nest", nest->name));
    const char *messages = write_messages(file, nest), *workspace = write_workspace(h, frame);
    const char *types = write_types(h, frame, finish), *glance = write_glance(h, frame);
    text_line(&file->text, "static void *%s;", cache);
    text_line(
        &file->text,
        "static const kiln_rt_nest %s = {%d, %s, %d, %d, %s, %s, %s, &%s, %s, %s, %ld, %s, %s, %s, %d, %d, %d};\n",
        name, KILN_ABI_VERSION, quoted(nest->span.file), nest->span.line, nest->arguments_size, measure, survey, kernel,
        cache, nest_flags(h, nest), messages, h->frame_bytes, workspace, types, glance, h->schedules.tiles.width,
        h->schedules.tiles.height, h->schedules.tiles.threads);
    return name;
}

const char *launch_text(HostWriter *h, const Nest *nest) {
    Frame *frame = define_frame(h, nest->name, &nest->footprint, nest);
    const char *finish = nest->epilogue.count ? write_finish(h, frame) : NULL;
    const char *descriptor = write_descriptor(h, frame, finish);
    Text text = {0};
    text_add(&text, format("{ kiln_rt_outcome kiln_outcome; { %s", fill_frame(h, frame)));
    text_add(&text, format("kiln_outcome = kiln_rt_run(&%s, &kiln_frame); if (kiln_outcome == KILN_RT_DONE) { %s",
                           descriptor, finish ? format("%s(&kiln_frame); ", finish) : ""));
    FOR_EACH (output, nest->outputs) {
        const char *write = write_to_user(h, output.var, format("kiln_frame.%s", frame_field(frame, output.var)));
        text_add(&text, output.condition
                            ? format("if (kiln_frame.%s) { %s } ", frame_field(frame, output.condition), write)
                            : format("%s ", write));
    }
    text_add(&text, format("%s} } if (kiln_outcome == KILN_RT_FAILED) { %s } if (kiln_outcome != KILN_RT_DONE) { { ",
                           h->function->is_eager ? "kiln_rt_host_anywhere(); " : "", failure_return(h)));
    return text_string(&text);
}

const char *launch_end_text(HostWriter *h, const Nest *nest) { return format(" }%s } } ", verification_text(h, nest)); }
