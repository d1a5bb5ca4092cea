/* Initialisers. libclang shows them as written, so designators and left-out braces are worked out here. */
#include "front/lower.h"
#include "ir/bits.h"
#include "ir/walk.h"

#include <string.h>

/* An object being initialised: a value for the whole of it, and then new values for some of its parts. */
typedef struct Object {
    CXType type;
    CursorList fields;
    const Expr *value;
    LIST(struct Object *) parts;
    int64_t next; /* the part that an initialiser with no designator goes to */
} Object;
typedef LIST(Object *) ObjectList;
typedef ObjectList Path;

typedef struct {
    Lowering *l;
    ObjectList *pending; /* the objects whose values have been lowered since the last side effect */
    Table *values;       /* within a range of elements, which evaluates each expression once: by its node */
} Reader;

static Object *new_object(CXType type) {
    Object *object = NEW(Object, .type = plain_type(type));
    CursorList fields = object->type.kind == CXType_Record ? fields_of(object->type) : (CursorList){0};
    FOR_EACH (field, fields)
        if (!clang_Cursor_isBitField(field) || *name_of(field))
            PUSH(object->fields, field);
    return object;
}

static bool has_elements(CXType type) { return is_array(type) || type.kind == CXType_Vector; }

static bool has_parts(const Object *object) { return has_elements(object->type) || object->type.kind == CXType_Record; }

static bool is_flexible(const Object *object) { return object->type.kind == CXType_IncompleteArray; }

static bool is_full(const Object *object) {
    if (has_elements(object->type))
        return !is_flexible(object) && object->next >= clang_getNumElements(object->type);
    return object->next >= object->fields.count || (is_union(object->type) && object->next > 0);
}

static Object *take_part(Object *object) {
    int64_t index = object->next++;
    while (object->parts.count <= index)
        PUSH(object->parts, NULL);
    for (int other = 0; is_union(object->type) && other < object->parts.count; other++)
        if (other != index)
            object->parts.items[other] = NULL;
    Object **slot = &object->parts.items[index];
    if (!*slot)
        *slot = new_object(has_elements(object->type) ? clang_getElementType(object->type)
                                                      : type_of_cursor(object->fields.items[index]));
    return *slot;
}

static bool is_string_for(const Object *object, CXCursor cursor) {
    return is_array(object->type) && bare(cursor).kind == CXCursor_StringLiteral &&
           !is_pointer_value(pointee_of(object->type)) && pointee_of(object->type).kind != CXType_Record;
}

static bool initialises_whole(const Lowering *l, const Object *object, CXCursor cursor) {
    return !has_parts(object) || cursor.kind == CXCursor_InitListExpr || is_string_for(object, cursor) ||
           (object->type.kind == CXType_Vector && type_of_cursor(cursor).kind == CXType_Vector) ||
           (object->type.kind == CXType_Record &&
            value_type(l->front, type_of_cursor(cursor)) == object_type(l->front, object->type));
}

static bool read_whole(Reader r, Object *object, CXCursor cursor);

/* Gives the value to the next part of the path's last object, or to that part's first scalar. */
static bool read_next(Reader r, Path *path, CXCursor item) {
    Object *target = take_part(LAST(*path));
    while (!initialises_whole(r.l, target, item)) {
        target->next = 0;
        if (is_full(target))
            return false;
        PUSH(*path, target);
        target = take_part(target);
    }
    return read_whole(r, target, item);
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

static bool read_designated(Reader r, Path *path, const CXCursor *designators, const CXCursor *value);

static bool read_after_designator(Reader r, Path *path, const CXCursor *rest, const CXCursor *value) {
    if (rest == value)
        return read_next(r, path, *value);
    PUSH(*path, take_part(LAST(*path)));
    return read_designated(r, path, rest, value);
}

static bool read_designated(Reader r, Path *path, const CXCursor *designators, const CXCursor *value) {
    Object *object = LAST(*path);
    if (designators->kind == CXCursor_MemberRef) {
        const char *name = name_of(*designators);
        if (!*name || strchr(name, '('))
            return read_designated(r, path, designators + 1, value);
        return designate_field(path, name) && read_after_designator(r, path, designators + 1, value);
    }
    int count = is_array(object->type) ? count_range_ends(r.l, designators, value, object->type) : 0;
    const Expr *first = count ? evaluate_constant(designators[0], int64_type()) : NULL,
               *last = count ? evaluate_constant(designators[count - 1], int64_type()) : NULL;
    if (!first || !last)
        return false;
    r.values = r.values || count == 1 ? r.values : NEW(Table, 0);
    int depth = path->count;
    for (int64_t index = first->integer; index <= last->integer; index++) {
        path->count = depth;
        object->next = index;
        if (is_full(object) || !read_after_designator(r, path, designators + count, value))
            return false;
    }
    return true;
}

static bool read_item(Reader r, Path *path, CXCursor item) {
    if (item.kind == CXCursor_UnexposedExpr && type_of_cursor(item).kind == CXType_Void) {
        CursorList children = children_of(item);
        path->count = 1;
        return read_designated(r, path, children.items, &LAST(children));
    }
    while (path->count > 1 && is_full(LAST(*path)))
        path->count--;
    return is_full(LAST(*path)) || read_next(r, path, item); /* compilers ignore what is in excess */
}

/* As gcc and clang do, an item takes its value before the side effects of those after it. */
static const Expr *lower_in_order(Reader r, CXCursor cursor) {
    Block effects = {0}, *out = r.l->out;
    r.l->out = &effects;
    const Expr *value = lower_value(r.l, cursor);
    r.l->out = out;
    for (; effects.count && r.pending->count; r.pending->count--)
        if (LAST(*r.pending)->value)
            LAST(*r.pending)->value = snapshot(r.l, LAST(*r.pending)->value, "item");
    append_block(out, effects);
    return value;
}

static const Expr *read_value(Reader r, CXCursor cursor) {
    if (!r.values)
        return lower_in_order(r, cursor);
    if (!map_get(r.values, cursor.data[1]))
        map_set(r.values, cursor.data[1], settled(r.l, lower_in_order(r, cursor)));
    return map_get(r.values, cursor.data[1]);
}

static bool read_whole(Reader r, Object *object, CXCursor cursor) {
    const Type *type = object_type(r.l->front, object->type);
    *object = *new_object(object->type);
    if (cursor.kind != CXCursor_InitListExpr) {
        object->value = is_string_for(object, cursor) ? string_contents(bare(cursor), type)
                                                      : convert_value(r.l, read_value(r, cursor), type);
        if (has_expr(object->value, EXPR_VARIABLE) && object->value->kind != EXPR_ADDRESS)
            PUSH(*r.pending, object);
        object->next = is_flexible(object) ? clang_getArraySize(type_of_cursor(bare(cursor))) : 0;
        return true;
    }
    CursorList items = operands_of(cursor);
    if (items.count && (!has_parts(object) || is_string_for(object, items.items[0])))
        return (items.count == 1 || !is_complex(type)) && read_whole(r, object, items.items[0]);
    object->value = zero_of(type);
    Path path = {0};
    PUSH(path, object);
    FOR_EACH (item, items)
        if (!read_item(r, &path, item))
            return false;
    return true;
}

static const Expr *assemble(Lowering *l, const Object *object, const Expr *before);

static const Expr *assemble_elements(Lowering *l, const Object *object, const Expr *whole) {
    int64_t count = whole->kind == EXPR_COMPOSE ? whole->operands.count : whole->type->length;
    ExprList values = {0};
    for (int i = 0; i < count || i < object->parts.count; i++)
        PUSH(values, assemble(l, i < object->parts.count ? object->parts.items[i] : NULL, part(whole, i)));
    return compose(whole->type, values);
}

static const Expr *with_field(Lowering *l, const Expr *whole, CXCursor field, const Object *object) {
    const Type *type = object_type(l->front, object->type);
    int64_t bit = clang_Cursor_getOffsetOfField(field);
    if (clang_Cursor_isBitField(field))
        return with_bits(whole, bit, clang_getFieldDeclBitWidth(field), settled(l, object->value));
    const Expr *value = assemble(l, object, object->value ? NULL : value_at(whole, bit / 8, type));
    bool is_taken_apart = is_union(type_of_cursor(clang_getCursorSemanticParent(field)));
    return type->size ? with_bits(whole, bit, 8 * type->size, is_taken_apart ? settled(l, value) : value) : whole;
}

/* `before` is what earlier initialisers of an enclosing object have left here. */
static const Expr *assemble(Lowering *l, const Object *object, const Expr *before) {
    const Expr *whole = object && object->value ? object->value : before;
    if (!object || !object->parts.count)
        return whole;
    whole = in_parts(l, whole);
    if (has_elements(object->type))
        return assemble_elements(l, object, whole);
    FOR_EACH (each, object->parts)
        if (each)
            whole = with_field(l, whole, object->fields.items[each_at], each);
    return whole;
}

/* The elements that a struct's flexible member was given, which lie outside its type. */
static int64_t flexible_length(const Object *object) {
    const Object *last = object->parts.count ? LAST(object->parts) : NULL;
    if (!last || !is_flexible(last))
        return 0;
    return last->next > last->parts.count ? last->next : last->parts.count;
}

int64_t filled_size(const Lowering *outer, CXCursor definition) {
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(definition);
    Lowering l = {.front = outer->front, .unit = outer->unit, .definition = definition, .out = &(Block){0}};
    Object *object = new_object(type_of_cursor(definition));
    if (clang_Cursor_isNull(initialiser) || !read_whole((Reader){&l, &(ObjectList){0}, NULL}, object, initialiser))
        return 0;
    CXCursor member = LAST(object->fields);
    int64_t size = clang_Type_getSizeOf(object->type),
            element_size = clang_Type_getSizeOf(pointee_of(type_of_cursor(member)));
    int64_t end = clang_Cursor_getOffsetOfField(member) / 8 + flexible_length(object) * element_size;
    return end > size ? end : size;
}

const Expr *lower_initialiser(Lowering *l, CXCursor initialiser, CXType type) {
    Object *object = new_object(type);
    if (read_whole((Reader){l, &(ObjectList){0}, NULL}, object, initialiser) && !flexible_length(object))
        return assemble(l, object, NULL);
    unsupported(l, initialiser, "this form of initialiser is not supported in kernels");
    return new_local(l, "unknown", object_type(l->front, type), span_of(initialiser));
}
