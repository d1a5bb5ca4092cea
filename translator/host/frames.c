/* The struct through which the user's variables reach a nest or a footprint, and come back. */
#include "host/writer.h"

const char *frame_field(Frame *frame, const Var *var) { return name_for(&frame->names, var, var->name); }

static void add_nest_variables(Frame *frame, const Nest *nest) {
    const Block blocks[] = {nest->prologue, nest->handover, nest->epilogue};
    for (int i = 0; i < COUNT_OF(blocks); i++) {
        VarList mentioned = mentioned_variables(blocks[i]);
        FOR_EACH (var, mentioned)
            if (var->storage == STORAGE_LOCAL)
                ADD_ONCE(frame->variables, var);
    }
    FOR_EACH (formula, nest->formulas)
        ADD_ONCE(frame->variables, formula.var);
    FOR_EACH (output, nest->outputs)
        ADD_ONCE(frame->variables, output.var);
    if (nest->has_few_bins)
        PUSH(frame->variables, nest->has_few_bins);
}

Frame *define_frame(HostWriter *h, const char *name, const Footprint *footprint, const Nest *nest) {
    Frame *frame = NEW(Frame, global_name(&h->file, NULL, format("%s_frame", name)), nest, footprint,
                       .names.is_reserved = is_reserved_in_c);
    FOR_EACH (var, footprint->inputs)
        ADD_ONCE(frame->variables, var);
    Text text = {0};
    text_open(&text, "typedef struct");
    if (nest) {
        add_nest_variables(frame, nest);
        text_line(&text, "%s kiln_arguments;", arguments_type(&h->file, nest));
    } else if (!frame->variables.count) {
        text_line(&text, "int kiln_nothing;");
    }
    FOR_EACH (var, frame->variables) {
        const char *type = c_type(&h->file, var->type);
        text_line(&text, "%s %s;", type, frame_field(frame, var));
    }
    text_close(&text, format("} %s;", frame->type));
    text_add(&h->file.text, text_string(&text));
    return frame;
}

static const char *in_frame(CWriter *w, const Var *var) {
    Frame *frame = w->context;
    if (var->storage == STORAGE_ARGUMENT)
        return format("frame->kiln_arguments.%s", argument_field(w->file, frame->nest, var));
    return var->storage == STORAGE_LOCAL ? format("frame->%s", frame_field(frame, var)) : NULL;
}

CWriter frame_writer(HostWriter *h, Frame *frame, Text *out) {
    CWriter writer = new_c_writer(&h->file, out);
    writer.outer_variable = in_frame;
    writer.context = frame;
    writer.peeks = true;
    return writer;
}

/* Nothing outside its function can name the variable. But the linker names a section that holds a pointer to it. */
static void define_by_section(HostWriter *h, const Var *object, const char *name) {
    const TextRange *text = object->declaration;
    const SourceFile *source = h->plan->program->source;
    const char *unique = format("%s %s %s", source->path, source->bytes, join(h->macros, " "));
    uint64_t hash = 0;
    for (; *unique; unique++)
        hash = (hash ^ (unsigned char)*unique) * 0x100000001b3;
    const char *section = format("%s_%lx", name, hash);
    text_line(
        &h->file.text,
        "extern const volatile void *const %s[] __asm__(\"__start_%s\") __attribute__((__visibility__(\"hidden\")));",
        name, section);
    insert_text(&h->edits, text->file, text->end,
                format(" static const volatile void *%s_here __attribute__((__used__, __section__(\"%s\"))) = &%s;",
                       name, section, object->name));
}

static const char *address_text(HostWriter *h, const Var *object) {
    const char *name = NULL;
    if (object->value && (object->naming == NAMED_NOWHERE || object->naming == NAMED_IN_FUNCTION))
        return format("&%s", c_table(&h->file, object));
    if (object->storage == STORAGE_LOCAL || object->naming == NAMED_IN_FUNCTION)
        return format("&%s", object->name);
    bool is_new = claim_global(&h->file, format("%s_address", object->name), object, &name);
    if (object->naming == NAMED_BY_LINKER) {
        if (is_new)
            text_line(&h->file.text, "extern char %s[] __asm__(%s);", name, quoted(object->name));
        return name;
    }
    if (object->naming == NAMED_BY_SECTION) {
        if (is_new)
            define_by_section(h, object, name);
        return format("%s[0]", name);
    }
    /* Where the loop stands, the variable may be hidden or not yet declared. */
    if (is_new) {
        text_line(&h->file.text, "static const volatile void *%s(void);", name);
        text_line(&h->trailer, "static const volatile void *%s(void) { return %s&%s; }", name,
                  object->is_function ? "(const volatile void *)(kiln_u64)" : "", object->name);
    }
    return format("%s()", name);
}

static bool is_region_variable(const HostWriter *h, const Var *var) {
    return h->region && map_get(&h->region->names.names, var);
}

const char *read_from_user(HostWriter *h, const Var *var) {
    if (is_region_variable(h, var))
        return c_expr(h->region, variable(var));
    const char *text = var->object ? address_text(h, var->object) : var->spelling ? var->spelling : var->name;
    /* By way of an integer, which drops `const` without a warning. */
    return var->type == pointer_type() ? format("(char *)(kiln_u64)%s", text) : text;
}

const char *write_to_user(HostWriter *h, const Var *var, const char *value) {
    if (is_region_variable(h, var))
        return format("%s = %s;", c_expr(h->region, variable(var)), value);
    return format("%s = (__typeof__(%s))%s%s;", var->name, var->name, var->type == pointer_type() ? "(void *)" : "",
                  value);
}

/* The kernels have libclang's idea of each type, and the user's compiler may have been told otherwise. */
static const char *layout_check(const HostWriter *h, const Var *var) {
    const Var *named = var->object ? var->object : var;
    if (h->region || named->is_temporary || named->is_sized_array || named->storage != STORAGE_LOCAL)
        return "";
    if (named->type == pointer_type())
        return named->pointee_size ? format("KILN_RT_SAME_SIZE(*%s, %ld); ", named->name, named->pointee_size) : "";
    return format("KILN_RT_SAME_SIZE(%s, %ld); ", named->name, named->type->size);
}

const char *fill_frame(HostWriter *h, Frame *frame) {
    Text text = {0};
    text_add(&text, format("%s kiln_frame; ", frame->type));
    FOR_EACH (var, frame->footprint->inputs)
        text_add(&text, frame->nest ? layout_check(h, var) : "");
    FOR_EACH (var, frame->footprint->inputs) {
        const char *value = read_from_user(h, var);
        text_add(&text, format("kiln_frame.%s = %s; ", frame_field(frame, var), value));
    }
    return text_string(&text);
}
