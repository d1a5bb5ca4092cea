/* The IR's types and constants in GLSL. Values have GLSL's layout; only loads and stores know the host's. */
#include "glsl/module.h"

#include <math.h>
#include <string.h>

static const char *vector_prefix(const Type *scalar) {
    if (scalar->kind == TYPE_FLOAT && scalar->size >= 4)
        return scalar->size == 4 ? "" : "d";
    return scalar->kind == TYPE_INTEGER && scalar->size == 4 ? scalar->is_signed ? "i" : "u" : NULL;
}

bool is_vector(const Type *type) {
    int64_t count = part_count(type);
    if (count < 2 || count > 4 || !vector_prefix(part_of(type, 0).type) || equal(type->name, "State"))
        return false;
    for (int64_t i = 0; i < count; i++)
        if (part_of(type, i).type != part_of(type, 0).type ||
            part_of(type, i).offset != i * part_of(type, 0).type->size)
            return false;
    return true;
}

/* C's rows are GLSL's columns, so that m[r][c] means the same in both. */
static bool is_matrix(const Type *type) {
    return type->kind == TYPE_ARRAY && type->element->kind == TYPE_ARRAY && is_vector(type->element) &&
           type->length == type->element->length && type->element->element->kind == TYPE_FLOAT;
}

static bool is_matrix_wrapper(const Type *type) {
    return type->kind == TYPE_RECORD && starts_with(type->name, "kiln_") && type->fields.count == 1 &&
           is_matrix(type->fields.items[0].type);
}

static const char *field_name(Module *m, const Type *record, int64_t index) {
    if (!map_get(&m->fields, record))
        map_set(&m->fields, record, NEW(Namer, .is_reserved = is_reserved_in_glsl));
    return name_for(map_get(&m->fields, record), &record->fields.items[index], record->fields.items[index].name);
}

static const char *struct_name(Module *m, const Type *type) {
    if (!map_get(&m->names.names, type)) {
        Text text = {0};
        text_open(&text, "struct %s", name_for(&m->names, type, type->name));
        FOR_EACH (field, type->fields) {
            const char *field_type = glsl_type(m, field.type);
            text_line(&text, "%s %s;", field_type, field_name(m, type, field_at));
        }
        if (!type->fields.count)
            text_line(&text, "int nothing;");
        text_close(&text, "};");
        text_add(&m->types, text_string(&text));
    }
    return name_for(&m->names, type, type->name);
}

static const char *array_name(Module *m, const Type *type) {
    const char *element_name = glsl_type(m, type->element);
    int stem = (int)strcspn(element_name, "[");
    return format("%.*s[%ld]%s", stem, element_name, type->length ? type->length : 1, element_name + stem);
}

const char *glsl_type(Module *m, const Type *type) {
    if (is_matrix_wrapper(type))
        type = type->fields.items[0].type;
    if (is_matrix(type))
        return format("%smat%ld", vector_prefix(type->element->element), type->length);
    if (is_vector(type))
        return format("%svec%ld", vector_prefix(part_of(type, 0).type), part_count(type));
    switch (type->kind) {
    case TYPE_BOOL: return "bool";
    case TYPE_INTEGER:
        return type->size == 4 ? type->is_signed ? "int" : "uint"
                               : format("%sint%ld_t", type->is_signed ? "" : "u", 8 * type->size);
    case TYPE_FLOAT: return type->size == 2 ? "uint16_t" : type->size == 4 ? "float" : "double";
    case TYPE_POINTER: return "uint64_t";
    case TYPE_ARRAY: return array_name(m, type);
    case TYPE_RECORD: break;
    }
    return struct_name(m, type);
}

const char *part_text(Module *m, const char *whole, const Type *type, int64_t index) {
    if (type->kind == TYPE_ARRAY)
        return format("%s[%ld]", whole, index);
    if (is_matrix_wrapper(type))
        return whole;
    return is_vector(type) ? format("%s.%c", whole, "xyzw"[index]) : format("%s.%s", whole, field_name(m, type, index));
}

const char *construct(Module *m, const Type *type, StringList parts) {
    if (is_matrix_wrapper(type) && parts.count)
        return parts.items[0];
    int64_t count = type->kind == TYPE_ARRAY && !type->length ? 1 : part_count(type);
    const Type *last = NULL;
    const char *zero = NULL;
    while (parts.count < count) {
        const Type *next = part_of(type, parts.count).type;
        zero = next == last ? zero : constant_text(m, zero_of(next));
        last = next;
        PUSH(parts, zero);
    }
    return format("%s(%s)", glsl_type(m, type), count ? join(parts, ", ") : "0");
}

static const char *real_text(const Expr *constant) {
    const char *suffix = constant->type->size == 8 ? "lf" : "";
    if (is_half(constant->type))
        return "uint16_t(0)";
    if (isfinite(constant->real))
        return format(signbit(constant->real) ? "(%s%s)" : "%s%s", real_digits(constant), suffix);
    return format("(%s.0%s / 0.0%s)", isnan(constant->real) ? "0" : constant->real < 0 ? "-1" : "1", suffix, suffix);
}

static const char *integer_text(Module *m, const Type *type, int64_t value) {
    const char *width = type->size == 8 ? "l" : "";
    if (type->size < 4)
        return format("%s(%ld)", glsl_type(m, type), value);
    if (!type->is_signed)
        return format((uint64_t)value > 0xffff ? "0x%lxu%s" : "%luu%s", (uint64_t)value, width);
    if (value == integer_min(type))
        return format("(%ld%s - 1)", value + 1, width);
    return format(value < 0 ? "(%ld%s)" : "%ld%s", value, width);
}

const char *constant_text(Module *m, const Expr *constant) {
    if (constant->kind == EXPR_COMPOSE) {
        StringList parts = {0};
        FOR_EACH (each, constant->operands)
            PUSH(parts, constant_text(m, each));
        return construct(m, constant->type, parts);
    }
    if (constant->type->kind == TYPE_BOOL)
        return constant->integer ? "true" : "false";
    return constant->type->kind == TYPE_FLOAT ? real_text(constant)
                                              : integer_text(m, constant->type, constant->integer);
}
