/* A nest's descriptor, the functions that run on the host before and after its kernels, and the text that launches it.
 */
#include "glsl/glsl.h"
#include "host/writer.h"
#include "kiln/abi.h"

enum { GUESSED_PASSES = 16, WORDS_A_LINE = 12 };

static const char *passes_text(Formulas *f, const Nest *nest, const Loop *loop, const char *otherwise) {
    return format("kiln_rt_passes(%s, %s)", formula_text(f, map_get(&nest->most_passes, loop)), otherwise);
}

static const char *work_text(Formulas *f, const Nest *nest, const Loop *loop) {
    const char *sum = format("%d", loop->operations + 1);
    FOR_EACH (child, loop->children)
        sum = format("%s + %s", sum, work_text(f, nest, child));
    return CONTAINS(nest->parallel, loop)
               ? sum
               : format("%s * (%s)", passes_text(f, nest, loop, format("%d", GUESSED_PASSES)), sum);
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

static bool has_unseen_loops(const Nest *nest) {
    FOR_EACH (bins, nest->bins)
        if (bins.type->kind == TYPE_FLOAT || bins.type->size < 4 || bins.op == OP_MULTIPLY)
            return true;
    return has_lookups(nest);
}

static void write_shape(Formulas *f, const Nest *nest, Text *out) {
    const char *product = c_expr(&f->writer, variable(nest->counts.items[0]));
    text_line(out, "shape->outer_iterations = %s;", product);
    for (int i = 1; i < nest->counts.count; i++)
        product = format("kiln_rt_multiply(%s, %s)", product, c_expr(&f->writer, variable(nest->counts.items[i])));
    text_line(out, "shape->iterations = %s;", product);
    const Loop *loop = nest->loops->children.items[0];
    text_line(out, "shape->work = %s;", work_text(f, nest, loop));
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
    write_shape(&f, nest, &text);
    text_close(&text, "}");
    text_add(&h->file.text, text_string(&text));
    return name;
}

static const char *write_finish(HostWriter *h, Frame *frame) {
    const char *name = global_name(&h->file, NULL, format("%s_finish", frame->nest->name));
    Text text = {0};
    CWriter writer = frame_writer(h, frame, &text);
    text_open(&text, "static void %s(%s *frame)", name, frame->type);
    print_statements(&writer.syntax, frame->nest->epilogue);
    text_close(&text, "}");
    text_add(&h->file.text, text_string(&text));
    return name;
}

static const char *write_spirv(HostWriter *h, const Nest *nest, const Kernel *kernel) {
    Shader shader = write_shader(h->plan, nest, kernel);
    Spirv spirv = compile_shader(&shader, h->diagnostics);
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
    PUSH(fields, write_cpu_kernel(&h->file, nest, kernel));
    PUSH(fields, write_spirv(h, nest, kernel));
    PUSH(fields, format("%s%s", is_batched(nest) ? "KILN_RT_BATCHED" : "0",
                        h->plan->options.fast_math ? " | KILN_RT_FAST_MATH" : ""));
    PUSH(fields, write_relocations(&h->file, nest));
    PUSH(fields, write_bin_question(h, frame, kernel));
    return format("{\n    %s}", join(fields, ",\n    "));
}

static const char *write_descriptor(HostWriter *h, Frame *frame) {
    const Nest *nest = frame->nest;
    CFile *file = &h->file;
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
    text_line(&file->text, "static void *%s;", cache);
    text_line(&file->text, "static const kiln_rt_nest %s = {%d, %s, %d, %d, %s, %s, %s, &%s};\n", name,
              KILN_ABI_VERSION, quoted(nest->span.file), nest->span.line, nest->arguments_size, measure, survey, kernel,
              cache);
    return name;
}

const char *launch_text(HostWriter *h, const Nest *nest) {
    Frame *frame = define_frame(h, nest->name, &nest->footprint, nest);
    const char *finish = nest->epilogue.count ? format("%s(&kiln_frame); ", write_finish(h, frame)) : "";
    const char *descriptor = write_descriptor(h, frame);
    Text text = {0};
    text_add(&text, format("{ kiln_rt_outcome kiln_outcome; { %s", fill_frame(h, frame)));
    text_add(&text, format("kiln_outcome = kiln_rt_run(&%s, &kiln_frame); if (kiln_outcome == KILN_RT_DONE) { %s",
                           descriptor, finish));
    FOR_EACH (output, nest->outputs) {
        const char *write = write_to_user(h, output.var, format("kiln_frame.%s", frame_field(frame, output.var)));
        text_add(&text, output.condition
                            ? format("if (kiln_frame.%s) { %s } ", frame_field(frame, output.condition), write)
                            : format("%s ", write));
    }
    text_add(&text, format("%s} } if (kiln_outcome == KILN_RT_FAILED) { %s } if (kiln_outcome != KILN_RT_DONE) { ",
                           h->function->is_eager ? "kiln_rt_host_anywhere(); " : "", failure_return(h)));
    return text_string(&text);
}
