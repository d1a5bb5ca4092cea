/* A kernel for the CPU: one function that runs a stretch of the iterations. */
#include "cpu/c_writer.h"

/* A part has bins of its own if there are at most this many more of them than it has iterations. */
enum { SPARE_BINS = 1 << 14 };

const char *argument_field(CFile *file, const Nest *nest, const Var *argument) {
    if (!map_get(&file->fields, nest))
        map_set(&file->fields, nest, NEW(Namer, .is_reserved = is_reserved_in_c));
    return name_for(map_get(&file->fields, nest), argument, argument->name);
}

const char *arguments_type(CFile *file, const Nest *nest) {
    const char *name = NULL;
    if (!claim_global(file, format("%s_arguments", nest->name), nest, &name))
        return name;
    text_open(&file->text, "typedef struct __attribute__((__aligned__(8)))");
    FOR_EACH (argument, nest->arguments)
        text_line(&file->text, "%s %s;", c_type(file, argument.var->type), argument_field(file, nest, argument.var));
    if (!nest->arguments.count)
        text_line(&file->text, "int kiln_nothing;");
    text_close(&file->text, format("} %s;", name));
    return name;
}

static const char *argument_text(CWriter *w, const Var *var) {
    return var->storage == STORAGE_ARGUMENT ? format("kiln_arguments->%s", argument_field(w->file, w->nest, var))
                                            : NULL;
}

/* Unsigned, since one part's sum may overflow where the whole does not. */
static const char *working_type(CFile *file, const Type *type) {
    return c_type(file, type->kind == TYPE_FLOAT ? type : integer_type(type->size == 8 ? 8 : 4, false));
}

static const char *update_function(CFile *file, const Bins *bins) {
    const char *name = NULL, *type = c_type(file, bins->type), *op = op_spelling(bins->op),
               *working = working_type(file, bins->type);
    if (!claim_global(file, format("update_%s", bins->type->name), op, &name))
        return name;
    Text *out = &file->text;
    text_open(out, "static __inline__ void %s(char *at, %s value, char *bins, const char *begin, kiln_u64 bytes)", name,
              type);
    text_line(out, "kiln_u64 place = (kiln_u64)at - (kiln_u64)begin;");
    text_line(out, "%s old, next;", type);
    text_open(out, "if (__builtin_expect(bins && place < bytes, 1))");
    text_line(out, "*(%s *)(bins + place) = (%s)*(%s *)(bins + place) %s (%s)value;", type, working, type, op, working);
    text_line(out, "return;");
    text_close(out, "}");
    text_line(out, "__atomic_load((%s *)at, &old, __ATOMIC_RELAXED);", type);
    text_line(out, "do");
    text_line(out, "    next = (%s)old %s (%s)value;", working, op, working);
    text_line(out, "while (!__atomic_compare_exchange((%s *)at, &old, &next, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED));",
              type);
    text_close(out, "}");
    return name;
}

const char *update_text(CWriter *w, const Stmt *update) {
    const Bins *bins = &w->nest->bins.items[update->bins - 1];
    const char *pointer = c_expr(w, operand(update->target, 0)), *value = c_expr(w, update->value);
    const char *range = bins->begin ? format("kiln_bins[%d], %s, %s", update->bins - 1, argument_text(w, bins->begin),
                                             argument_text(w, bins->bytes))
                                    : "0, 0, 0";
    return format("%s(%s, %s, %s)", update_function(w->file, bins), pointer, value, range);
}

const char *kernel_parameters(CWriter *w, const Nest *nest, const Function *function, const char *arguments) {
    w->nest = nest;
    w->outer_variable = argument_text;
    StringList parameters = {0};
    PUSH(parameters, format("const %s *%s", arguments_type(w->file, nest), arguments));
    if (nest->bins.count)
        PUSH(parameters, "char *const *kiln_bins");
    FOR_EACH (var, function->parameters)
        PUSH(parameters, w->syntax.declaration(&w->syntax, var));
    return join(parameters, ", ");
}

static const char *write_stretch(CFile *file, const Nest *nest, const Kernel *kernel, const char *name) {
    const Function *function = kernel->stretch;
    Text text = {0};
    CWriter w = new_c_writer(file, &text);
    const char *parameters = kernel_parameters(&w, nest, function, "kiln_arguments");
    name = global_name(file, NULL, format("%s_stretch", name));
    text_open(&text, "static __inline__ __attribute__((__always_inline__)) %s %s(%s)",
              nest->state ? c_type(file, nest->state) : "void", name, parameters);
    print_function_body(&w.syntax, function, function->body);
    text_close(&text, "}");
    text_add(&file->text, text_string(&text));
    return name;
}

static void write_bins(CFile *file, const Nest *nest, Text *out, bool is_start) {
    FOR_EACH (bins, nest->bins) {
        if (!bins.begin)
            continue;
        const char *type = c_type(file, bins.type), *own = format("((%s *)bins[%d])", type, bins_at);
        const char *count =
            format("(kiln_i64)(arguments.%s / sizeof(%s))", argument_field(file, nest, bins.bytes), type);
        if (is_start) {
            text_line(out, "if (%s <= end - first + %d)", count, SPARE_BINS);
            text_line(out, "    bins[%d] = (char *)__builtin_malloc(arguments.%s + 1);", bins_at,
                      argument_field(file, nest, bins.bytes));
        }
        text_open(out, "for (index = 0; bins[%d] && index < %s; index++)", bins_at, count);
        text_line(out, "%s identity = %s;", type, c_constant(file, bins.identity));
        if (is_start) {
            text_line(out, "%s[index] = identity;", own);
        } else {
            text_line(out, "if (__builtin_memcmp(&%s[index], &identity, sizeof identity))", own);
            text_line(out, "    %s(arguments.%s + index * sizeof(%s), %s[index], 0, 0, 0);",
                      update_function(file, &bins), argument_field(file, nest, bins.begin), type, own);
        }
        text_close(out, "}");
        if (!is_start)
            text_line(out, "__builtin_free(bins[%d]);", bins_at);
    }
}

static const char *flags_text(const Nest *nest, LaneChoice lanes) {
    if (!lanes.widths)
        return "";
    return format(" | (KILN_BUILT_LANES & %d) << KILN_RT_WIDTHS_SHIFT%s%s%s", lanes.widths,
                  lanes.is_across_iterations && !nest->grid ? " | KILN_RT_IN_LANES" : "",
                  lanes.tile ? " | KILN_RT_LARGE_PARTS" : "",
                  lanes.may_bypass_cache ? " | KILN_RT_MAY_BYPASS_CACHE" : "");
}

const char *write_cpu_kernel(CFile *file, const Nest *nest, const Kernel *kernel, const char **flags) {
    bool is_survey = kernel == nest->survey;
    const char *stem = is_survey ? format("%s_survey", nest->name) : nest->name,
               *state = nest->state ? c_type(file, nest->state) : NULL;
    const char *stretch = write_stretch(file, nest, kernel, stem),
               *name = global_name(file, NULL, format("%s_on_cpu", stem));
    Text text = {0};
    LaneChoice lanes = write_lane_functions(file, nest, kernel, stem);
    *flags = flags_text(nest, lanes);
    text_open(&text,
              "static void %s(const void *given, kiln_i64 first, kiln_i64 end, void *result, const void *prefix)",
              name);
    text_line(&text, "const %s arguments = *(const %s *)given;", arguments_type(file, nest),
              arguments_type(file, nest));
    text_line(&text, "kiln_i64 index;");
    if (state)
        text_line(&text, "%s state = %s(%s);", state, c_function(file, kernel->start),
                  kernel->start->parameters.count ? format("*(const %s *)prefix", state) : "");
    if (nest->bins.count)
        text_line(&text, "char *bins[%d] = {0};", nest->bins.count);
    if (!is_survey)
        write_bins(file, nest, &text, true);
    write_iterations(file, nest, &text, name, stretch, lanes);
    if (!is_survey)
        write_bins(file, nest, &text, false);
    if (kernel->combine)
        text_line(&text, "*(%s *)result = state;", state);
    text_close(&text, "}");
    text_add(&file->text, text_string(&text));
    return name;
}

const char *write_combine(CFile *file, const Nest *nest, const Kernel *kernel) {
    if (!kernel->combine)
        return "0";
    const char *state = c_type(file, nest->state), *combine = c_function(file, kernel->combine);
    const char *name = global_name(file, NULL, format("%s_fold", nest->name));
    text_line(&file->text,
              "static void %s(void *into, const void *later) { *(%s *)into = %s(*(%s *)into, *(const %s *)later); }",
              name, state, combine, state, state);
    return name;
}
