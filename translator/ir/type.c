#include "ir/type.h"

#include "base/table.h"
#include "base/text.h"

static Table interned;

static const Type *intern(const char *key, Type type) {
    void **slot = string_slot(&interned, key);
    if (!*slot)
        *slot = duplicate(&type, sizeof type);
    return *slot;
}

#define SCALAR(of_kind, spelled, bytes, signedness)                                                                    \
    {.kind = (of_kind),                                                                                                \
     .name = (spelled),                                                                                                \
     .size = (bytes),                                                                                                  \
     .align = (bytes),                                                                                                 \
     .is_signed = (signedness),                                                                                        \
     .holds_pointers = (of_kind) == TYPE_POINTER}

const Type *bool_type(void) {
    static const Type type = SCALAR(TYPE_BOOL, "bool", 1, false);
    return &type;
}

const Type *pointer_type(void) {
    static const Type type = SCALAR(TYPE_POINTER, "pointer", 8, false);
    return &type;
}

const Type *integer_type(int64_t size, bool is_signed) {
    static const Type types[][2] = {
        {SCALAR(TYPE_INTEGER, "u8", 1, false), SCALAR(TYPE_INTEGER, "i8", 1, true)},
        {SCALAR(TYPE_INTEGER, "u16", 2, false), SCALAR(TYPE_INTEGER, "i16", 2, true)},
        {SCALAR(TYPE_INTEGER, "u32", 4, false), SCALAR(TYPE_INTEGER, "i32", 4, true)},
        {SCALAR(TYPE_INTEGER, "u64", 8, false), SCALAR(TYPE_INTEGER, "i64", 8, true)},
    };
    return &types[__builtin_ctzll((uint64_t)size)][is_signed];
}

const Type *float_type(int64_t size) {
    static const Type types[] = {SCALAR(TYPE_FLOAT, "f16", 2, true), SCALAR(TYPE_FLOAT, "f32", 4, true),
                                 SCALAR(TYPE_FLOAT, "f64", 8, true)};
    return &types[size / 4];
}

const Type *int32_type(void) { return integer_type(4, true); }

const Type *int64_type(void) { return integer_type(8, true); }

const Type *array_type(const Type *element, int64_t length) {
    return intern(format("%p[%ld]", (const void *)element, length),
                  (Type){.kind = TYPE_ARRAY,
                         .name = format("%s[%ld]", element->name, length),
                         .size = element->size * length,
                         .align = element->align,
                         .element = element,
                         .length = length,
                         .holds_pointers = element->holds_pointers});
}

const Type *record_type(const char *name, FieldList fields, int64_t size, int align) {
    Type type = {.kind = TYPE_RECORD, .name = name, .size = size, .align = align, .fields = fields};
    Text key = {0};
    text_add(&key, format("%s %ld %d", name, size, align));
    FOR_EACH (field, fields) {
        text_add(&key, format(" %s:%p@%ld", field.name, (const void *)field.type, field.offset));
        type.holds_pointers |= field.type->holds_pointers;
    }
    return intern(text_string(&key), type);
}

const Type *laid_out_record_type(const char *name, FieldList fields) {
    FieldList placed = {0};
    int64_t size = 0;
    int align = 1;
    FOR_EACH (field, fields) {
        field.offset = round_up(size, field.type->align);
        size = field.offset + field.type->size;
        align = field.type->align > align ? field.type->align : align;
        PUSH(placed, field);
    }
    return record_type(name, placed, round_up(size, align), align);
}

const Type *blob_type(const char *name, int64_t size, int align) {
    int word = align < 4 ? align : 4;
    FieldList fields = {0};
    if (size > 0)
        PUSH(fields, (Field){"words", array_type(integer_type(word, false), size / word), 0});
    return record_type(name, fields, size, align);
}

const Type *complex_type(const Type *part) {
    FieldList fields = {0};
    PUSH(fields, (Field){"re", part, 0});
    PUSH(fields, (Field){"im", part, 0});
    return laid_out_record_type(part->size == 4 ? "kiln_complexf" : "kiln_complex", fields);
}

bool is_aggregate(const Type *type) { return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD; }

bool is_half(const Type *type) { return type->kind == TYPE_FLOAT && type->size == 2; }

int64_t integer_min(const Type *type) { return type->is_signed ? -integer_max(type) - 1 : 0; }

int64_t integer_max(const Type *type) {
    if (type->kind == TYPE_BOOL)
        return 1;
    return type->size == 8 ? INT64_MAX : ((int64_t)1 << (8 * type->size - type->is_signed)) - 1;
}

int64_t wrap_integer(const Type *type, uint64_t bits) {
    int unused = 64 - 8 * (int)type->size;
    return type->is_signed ? (int64_t)(bits << unused) >> unused : (int64_t)(bits << unused >> unused);
}

bool holds_all_of(const Type *to, const Type *from) {
    if (from->kind == TYPE_BOOL || to->kind == TYPE_BOOL)
        return from->kind == TYPE_BOOL;
    return to->is_signed == from->is_signed ? to->size >= from->size : to->is_signed && to->size > from->size;
}

int64_t part_count(const Type *type) { return type->kind == TYPE_ARRAY ? type->length : type->fields.count; }

Field part_of(const Type *type, int64_t index) {
    if (type->kind == TYPE_RECORD)
        return type->fields.items[index];
    return (Field){NULL, type->element, index * type->element->size};
}

bool has_padding(const Type *type) {
    int64_t bytes = 0;
    for (int64_t i = 0; i < (type->kind == TYPE_ARRAY ? 1 : part_count(type)); i++) {
        if (has_padding(part_of(type, i).type))
            return true;
        bytes += part_of(type, i).type->size;
    }
    return type->kind == TYPE_RECORD && bytes != type->size;
}

int64_t leaf_count(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return type->length * leaf_count(type->element);
    int64_t count = type->kind != TYPE_RECORD;
    FOR_EACH (field, type->fields)
        count += leaf_count(field.type);
    return count;
}

static void add_leaves(FieldList *leaves, Field whole) {
    if (!is_aggregate(whole.type))
        PUSH(*leaves, whole);
    for (int64_t i = 0; i < part_count(whole.type); i++) {
        Field part = part_of(whole.type, i);
        const char *path = part.name ? format("%s.%s", whole.name, part.name) : format("%s[%ld]", whole.name, i);
        add_leaves(leaves, (Field){path, part.type, whole.offset + part.offset});
    }
}

FieldList leaves_of(const Type *type) {
    FieldList leaves = {0};
    add_leaves(&leaves, (Field){"", type, 0});
    return leaves;
}

int align_at(int align, int64_t offset) {
    while (offset % align != 0)
        align /= 2;
    return align;
}

int64_t round_up(int64_t value, int64_t multiple) { return (value + multiple - 1) / multiple * multiple; }
