/* Initialisers. libclang shows them as written, so designators and left-out braces are worked out here. */
#include "front/lower.h"

#include <stdlib.h>
#include <string.h>

/* An object being initialised: a value for the whole of it, or some of its parts. */
typedef struct Object {
    CXType type;
    CursorList fields;
    const Expr *value;
    LIST(struct Object *) parts;
    int64_t next; /* the part that an initialiser with no designator goes to */
} Object;
typedef LIST(Object *) Path;

static unsigned char unescape(const char **text) {
    static const char names[] = "abfnrtv", values[] = "\a\b\f\n\r\t\v";
    const char *c = (*text)++;
    if (*c != '\\')
        return (unsigned char)*c;
    if (c[1] >= '0' && c[1] <= '7') { /* clang always writes three digits */
        *text += 3;
        return (unsigned char)strtol(format("%.3s", c + 1), NULL, 8);
    }
    const char *name = strchr(names, *(*text)++);
    return (unsigned char)(name ? values[name - names] : c[1]);
}

const Expr *string_contents(CXCursor literal, const Type *array) {
    const char *text = strchr(name_of(literal), '"');
    if (!text || array->element->size != 1)
        return NULL;
    ExprList characters = {0};
    for (text++; *text && *text != '"' && characters.count < array->length;)
        PUSH(characters, integer_constant(array->element, unescape(&text)));
    return compose(array, characters);
}

static Object *new_object(CXType type) {
    Object *object = NEW(Object, .type = clang_getCanonicalType(type));
    CursorList fields = object->type.kind == CXType_Record ? fields_of(object->type) : (CursorList){0};
    FOR_EACH (field, fields)
        if (!clang_Cursor_isBitField(field) || *name_of(field))
            PUSH(object->fields, field);
    return object;
}

static bool is_union(const Object *object) { return clang_getTypeDeclaration(object->type).kind == CXCursor_UnionDecl; }

static bool has_parts(const Object *object) { return is_array(object->type) || object->type.kind == CXType_Record; }

static bool is_full(const Object *object) {
    if (is_array(object->type))
        return object->next >= clang_getArraySize(object->type);
    return object->next >= object->fields.count || (is_union(object) && object->parts.count);
}

static Object *take_part(Object *object) {
    int64_t index = object->next++;
    while (object->parts.count <= index)
        PUSH(object->parts, NULL);
    FOR_EACH (other, object->parts)
        if (!is_union(object))
            break;
        else if (other && other_at != index)
            object->parts.items[other_at] = NULL;
    Object **slot = &object->parts.items[index];
    if (!*slot)
        *slot =
            new_object(is_array(object->type) ? pointee_of(object->type) : type_of_cursor(object->fields.items[index]));
    return *slot;
}

/* Points the path at a field, through unnamed structs and unions. */
static bool designate_field(Path *path, const char *name) {
    Object *object = LAST(*path);
    FOR_EACH (field, object->fields) {
        object->next = field_at;
        if (equal(name_of(field), name))
            return true;
        CXCursor record = clang_getTypeDeclaration(type_of_cursor(field));
        if (clang_Cursor_isAnonymousRecordDecl(record) && clang_Type_getOffsetOf(type_of_cursor(field), name) >= 0) {
            PUSH(*path, take_part(object));
            return designate_field(path, name);
        }
    }
    return false;
}

static bool designate_one(Path *path, CXCursor designator) {
    if (designator.kind == CXCursor_MemberRef)
        return designate_field(path, name_of(designator));
    const Expr *index = evaluate_constant(designator, int64_type());
    LAST(*path)->next = index ? index->integer : 0;
    return index && is_array(LAST(*path)->type) && !is_full(LAST(*path));
}

static bool has_range(CXCursor designated) { return is_among("...", join(tokens_of(designated), " ")); }

static bool designate(Path *path, CXCursor designated) {
    CursorList children = children_of(designated);
    if (children.count > 2 && has_range(designated))
        return false;
    path->count = 1;
    bool is_first = true;
    for (int i = 0; i < children.count - 1; i++) {
        const char *name = name_of(children.items[i]);
        if (children.items[i].kind == CXCursor_MemberRef && (!*name || strchr(name, '(')))
            continue;
        if (!is_first)
            PUSH(*path, take_part(LAST(*path)));
        is_first = false;
        if (LAST(*path)->value || !designate_one(path, children.items[i]))
            return false;
    }
    return true;
}

static bool is_string_for(const Object *object, CXCursor cursor) {
    return is_array(object->type) && bare(cursor).kind == CXCursor_StringLiteral &&
           !is_pointer_value(pointee_of(object->type)) && pointee_of(object->type).kind != CXType_Record;
}

static bool initialises_whole(const Lowering *l, const Object *object, CXCursor cursor) {
    return !has_parts(object) || cursor.kind == CXCursor_InitListExpr || is_string_for(object, cursor) ||
           (object->type.kind == CXType_Record &&
            value_type(l->front, type_of_cursor(cursor)) == object_type(l->front, object->type));
}

static bool read_whole(Lowering *l, Object *object, CXCursor cursor);

static bool read_item(Lowering *l, Path *path, CXCursor item) {
    if (item.kind == CXCursor_UnexposedExpr && type_of_cursor(item).kind == CXType_Void) {
        if (!designate(path, item))
            return false;
        item = last_operand(item);
    } else {
        while (path->count > 1 && is_full(LAST(*path)))
            path->count--;
        if (is_full(LAST(*path)))
            return true; /* compilers ignore what is in excess */
    }
    Object *target = take_part(LAST(*path));
    while (!initialises_whole(l, target, item)) {
        target->next = 0;
        if (target->value || (is_array(target->type) ? is_full(target) : !target->fields.count))
            return false;
        PUSH(*path, target);
        target = take_part(target);
    }
    return read_whole(l, target, item);
}

static bool read_whole(Lowering *l, Object *object, CXCursor cursor) {
    const Type *type = object_type(l->front, object->type);
    *object = *new_object(object->type);
    if (is_string_for(object, cursor))
        return (object->value = string_contents(bare(cursor), type)) != NULL;
    if (cursor.kind != CXCursor_InitListExpr) {
        object->value = convert_value(l, lower_value(l, cursor), type);
        return true;
    }
    CursorList items = operands_of(cursor);
    if (items.count == 1 && (!has_parts(object) || is_string_for(object, items.items[0])))
        return read_whole(l, object, items.items[0]);
    if (!has_parts(object))
        return items.count == 0;
    Path path = {0};
    PUSH(path, object);
    FOR_EACH (item, items)
        if (!read_item(l, &path, item))
            return false;
    return true;
}

static bool is_zero(const Expr *value) {
    FOR_EACH (each, value->operands)
        if (!is_zero(each))
            return false;
    return value->kind == EXPR_COMPOSE || is_constant(value, 0);
}

static const Expr *assemble(Lowering *l, const Object *object, const Type *type);

/* For a record whose IR type has other fields than C's: a union, or one with bit-fields or empty members. */
static const Expr *assemble_by_stores(Lowering *l, const Object *object, const Type *type) {
    const Expr *whole = NULL;
    FOR_EACH (each, object->parts) {
        const Expr *value = each ? assemble(l, each, object_type(l->front, each->type)) : NULL;
        if (!value || is_zero(value))
            continue;
        whole = whole ? whole : snapshot(l, zero_of(type), "value");
        emit(l, assign(field_of(l, whole, object->fields.items[each_at]), value));
    }
    return whole ? whole : zero_of(type);
}

static bool has_same_fields(const Lowering *l, const Object *object, const Type *type) {
    if (is_union(object) || object->fields.count != type->fields.count)
        return false;
    FOR_EACH (field, object->fields)
        if (clang_Cursor_isBitField(field) ||
            object_type(l->front, type_of_cursor(field)) != type->fields.items[field_at].type)
            return false;
    return true;
}

static const Expr *assemble(Lowering *l, const Object *object, const Type *type) {
    if (!object || object->value || !object->parts.count)
        return object && object->value ? object->value : zero_of(type);
    if (type->kind == TYPE_RECORD && !has_same_fields(l, object, type))
        return assemble_by_stores(l, object, type);
    ExprList parts = {0};
    FOR_EACH (each, object->parts)
        PUSH(parts, assemble(l, each, part_of(type, each_at).type));
    return compose(type, parts);
}

const Expr *lower_initialiser(Lowering *l, CXCursor initialiser, CXType type) {
    Object *object = new_object(type);
    const Type *lowered = object_type(l->front, type);
    if (read_whole(l, object, initialiser))
        return assemble(l, object, lowered);
    unsupported(l, initialiser, "this form of initialiser is not supported in kernels yet");
    return new_local(l, "unknown", lowered, span_of(initialiser));
}
