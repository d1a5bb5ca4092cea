/* The IR's types and constants in C. */
#include "cpu/c_writer.h"

#include <math.h>

bool is_reserved_in_c(const char *name) {
    return is_among(
        name, "alignas alignof asm auto bool break case char const constexpr continue default do double else enum "
              "extern false float for goto if inline int linux long nullptr register restrict return short signed "
              "sizeof static static_assert struct switch thread_local true typedef typeof typeof_unqual union unix "
              "unsigned void volatile while");
}

const char *global_name(CFile *file, const void *thing, const char *wanted) {
    return name_for(&file->names, thing ? thing : NEW(char, 0), format("kiln_g_%s", wanted));
}

bool claim_global(CFile *file, const char *wanted, const void *about, const char **name) {
    void **made = string_slot(&file->made, format("%s %p", wanted, about));
    bool is_new = !*made;
    *made = (void *)made;
    *name = global_name(file, (const void *)made, wanted);
    return is_new;
}

const char *c_field(CFile *file, const Type *record, int64_t index) {
    if (!map_get(&file->fields, record))
        map_set(&file->fields, record, NEW(Namer, .is_reserved = is_reserved_in_c));
    return name_for(map_get(&file->fields, record), &record->fields.items[index], record->fields.items[index].name);
}

static void write_fields(CFile *file, Text *out, const Type *type) {
    int64_t end = 0;
    for (int i = 0; i <= type->fields.count; i++) {
        int64_t start = i < type->fields.count ? type->fields.items[i].offset : type->size;
        if (start > end)
            text_line(out, "char kiln_gap_%d[%ld];", i, start - end);
        if (i == type->fields.count)
            break;
        const char *field_type = c_type(file, type->fields.items[i].type);
        text_line(out, "%s %s;", field_type, c_field(file, type, i));
        end = start + type->fields.items[i].type->size;
    }
}

/* An array is wrapped in a struct, to be a value like any other. */
static const char *struct_name(CFile *file, const Type *type) {
    const char *name = NULL;
    if (!claim_global(file, type->name, type, &name))
        return name;
    Text text = {0};
    text_open(&text, "typedef struct __attribute__((__packed__, __aligned__(%d)))", type->align);
    if (type->kind == TYPE_ARRAY)
        text_line(&text, "%s kiln_at[%ld];", c_type(file, type->element), type->length);
    else
        write_fields(file, &text, type);
    text_close(&text, format("} %s;", name));
    text_add(&file->text, text_string(&text));
    return name;
}

const char *c_type(CFile *file, const Type *type) {
    switch (type->kind) {
    case TYPE_BOOL: return "_Bool";
    case TYPE_INTEGER: return format("kiln_%s", type->name);
    case TYPE_FLOAT: return type->size == 2 ? "_Float16" : type->size == 4 ? "float" : "double";
    case TYPE_POINTER: return "kiln_g_pointer";
    case TYPE_ARRAY:
    case TYPE_RECORD: break;
    }
    return struct_name(file, type);
}

/* The IR forgets the types that C's aliasing rules go by. */
const char *c_memory_type(CFile *file, const Type *type, int align) {
    const char *name = NULL, *value_type = c_type(file, type);
    align = align < type->align ? align : type->align;
    if (claim_global(file, format("stored_%s%s", type->name, align < type->align ? format("_%d", align) : ""), type,
                     &name))
        text_line(&file->text,
                  "typedef struct __attribute__((__packed__, __aligned__(%d), __may_alias__)) { %s kiln_stored; } %s;",
                  align, value_type, name);
    return name;
}

static const char *real_text(const Expr *constant) {
    const char *suffix = constant->type->size == 8 ? "" : "f";
    const char *sign = signbit(constant->real) ? "-" : "";
    if (!isfinite(constant->real))
        return format(isnan(constant->real) ? "(%s__builtin_nan%s(\"\"))" : "(%s__builtin_inf%s())", sign, suffix);
    return format(*sign ? "(%s%s)" : "%s%s", real_digits(constant), suffix);
}

static const char *integer_text(const Type *type, int64_t value) {
    const char *width = type->size == 8 ? "l" : "";
    if (type == pointer_type())
        return format("((char *)%luul)", (uint64_t)value);
    if (!type->is_signed && type->size >= 4)
        return format("%luu%s", (uint64_t)value, width);
    if (type->is_signed && value == integer_min(type))
        return format("(%ld%s - 1)", value + 1, width);
    return format(value < 0 ? "(%ld%s)" : "%ld%s", value, width);
}

const char *c_constant(CFile *file, const Expr *constant) {
    if (constant->kind == EXPR_CONSTANT)
        return constant->type->kind == TYPE_FLOAT ? real_text(constant)
                                                  : integer_text(constant->type, constant->integer);
    if (constant->kind == EXPR_CONVERT)
        return format("(%s)%s", c_type(file, constant->type), c_constant(file, operand(constant, 0)));
    StringList parts = {0};
    FOR_EACH (each, constant->operands) {
        const char *value = c_constant(file, each);
        PUSH(parts, constant->type->kind == TYPE_ARRAY
                        ? value
                        : format(".%s = %s", c_field(file, constant->type, each_at), value));
    }
    return format(constant->type->kind == TYPE_ARRAY ? "{{%s}}" : "{%s}", join(parts, ", "));
}

const char *c_table(CFile *file, const Var *table) {
    const char *name = NULL;
    if (claim_global(file, table->name, table, &name)) {
        const char *type = c_type(file, table->type);
        text_line(&file->text, "static const %s %s = %s;", type, name, c_constant(file, table->value));
    }
    return name;
}
