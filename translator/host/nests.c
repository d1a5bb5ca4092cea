/* A nest's descriptor, with its kernels and tables, and the text that launches it. */
#include "glsl/glsl.h"
#include "host/verification.h"
#include "kiln/abi.h"

enum { WORDS_A_LINE = 12, WATCHED_SLOT_BYTES = 32 };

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
