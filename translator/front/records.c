/* Structs and unions as the IR's records, whose fields never overlap.
 *
 * A union is plain words. Each run of bit-fields is a few unsigned pieces that cover its bytes and no others, since
 * another thread may be writing the member next to it. */
#include "front/lower.h"

#include <string.h>

static const char *record_name(CXType type) {
    const char *spelling = take_string(clang_getTypeSpelling(type)), *last_word = strrchr(spelling, ' ');
    return strchr(spelling, '(') ? "unnamed" : last_word ? last_word + 1 : spelling;
}

static const char *field_name(CXCursor field, int position) {
    const char *name = name_of(field);
    return *name && !strchr(name, '(') ? name : format("unnamed%d", position);
}

bool is_union(CXType type) {
    return type.kind == CXType_Record && clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl;
}

static void add_pieces(FieldList *fields, const char *name, int64_t begin, int64_t end) {
    for (int size = 0; begin < end; begin += size) {
        for (size = align_at(4, begin); begin + size > end;)
            size /= 2;
        PUSH(*fields, (Field){name, integer_type(size, false), begin});
    }
}

const Type *bit_field_storage(CXCursor field) {
    FieldList pieces = {0};
    int64_t size = (clang_getFieldDeclBitWidth(field) + 7) / 8;
    add_pieces(&pieces, name_of(field), 0, size);
    return record_type("bit_field", pieces, size, 1);
}

static bool has_bits(CXCursor field) { return clang_Cursor_isBitField(field) && clang_getFieldDeclBitWidth(field) > 0; }

static FieldList struct_fields(Front *front, CursorList cursors) {
    FieldList fields = {0};
    int first = 0; /* of the current run */
    FOR_EACH (cursor, cursors) {
        int64_t bit = clang_Cursor_getOffsetOfField(cursor);
        if (!has_bits(cursor)) {
            Field field = {field_name(cursor, cursor_at), object_type(front, type_of_cursor(cursor)), bit / 8};
            if (!clang_Cursor_isBitField(cursor) && field.type->size > 0)
                PUSH(fields, field);
            first = cursor_at + 1;
        } else if (cursor_at + 1 == cursors.count || !has_bits(cursors.items[cursor_at + 1])) {
            add_pieces(&fields, field_name(cursors.items[first], first),
                       clang_Cursor_getOffsetOfField(cursors.items[first]) / 8,
                       (bit + clang_getFieldDeclBitWidth(cursor) + 7) / 8);
        }
    }
    return fields;
}

static const Type *union_type(Front *front, CXType type, int64_t size, int align) {
    bool holds_pointers = false;
    CursorList members = fields_of(type);
    FOR_EACH (each, members)
        holds_pointers |= object_type(front, type_of_cursor(each))->holds_pointers;
    if (!holds_pointers || size < 8)
        return blob_type(record_name(type), size, align);
    FieldList fields = {0};
    PUSH(fields, (Field){"words", array_type(pointer_type(), size / 8), 0});
    add_pieces(&fields, "rest", size / 8 * 8, size);
    return record_type(record_name(type), fields, size, align);
}

static const Type *lower_record(Front *front, CXType type) {
    int64_t size = clang_Type_getSizeOf(type), align = clang_Type_getAlignOf(type);
    if (size <= 0)
        return blob_type(record_name(type), 0, align > 0 ? (int)align : 1);
    if (is_union(type))
        return union_type(front, type, size, (int)align);
    FieldList fields = is_va_list(type) ? va_list_fields() : struct_fields(front, fields_of(type));
    return record_type(record_name(type), fields, size, (int)align);
}

const Type *record_for(Front *front, CXType type) {
    void **slot = cursor_slot(&front->records, clang_getTypeDeclaration(type));
    if (!*slot)
        *slot = (void *)lower_record(front, type);
    return *slot;
}
