/* memcpy and memset of one whole object, which are assignments. */
#include "front/calls.h"
#include "ir/bits.h"

enum { LARGEST_ASSIGNED = 1024 }; /* beyond this, they stay loops */

/* The type of what a pointer argument names before it becomes `void *`: a whole array, if it has this size. */
static const Type *addressed_type(const Lowering *l, CXCursor argument, int64_t size) {
    CXType type = type_of_cursor(bare(argument));
    if (type.kind == CXType_ConstantArray && clang_Type_getSizeOf(type) == size && size <= LARGEST_ASSIGNED)
        return object_type(l->front, type);
    return is_pointer_value(type) ? object_type(l->front, pointee_of(type)) : NULL;
}

static bool is_packed_member(CXCursor cursor) {
    if (cursor.kind != CXCursor_MemberRefExpr)
        return false;
    CXCursor field = clang_getCursorReferenced(cursor);
    int64_t align = clang_Type_getAlignOf(type_of_cursor(field));
    return align > 1 && (clang_Type_getAlignOf(clang_getCursorType(clang_getCursorSemanticParent(field))) < align ||
                         clang_Cursor_getOffsetOfField(field) % (8 * align) != 0);
}

/* memcpy is how people read a member of a packed struct, whose address is not aligned as its type says. */
static int alignment_behind(CXCursor argument, const Type *type) {
    CursorList parts = descendants_of(argument);
    FOR_EACH (each, parts)
        if (is_packed_member(each))
            return 1;
    return type ? type->align : 1;
}

static const Expr *object_behind(CXCursor argument, const Expr *pointer, const Type *named, const Type *moved) {
    return deref(pointer, moved, alignment_behind(argument, named), describe_place(argument));
}

static const Expr *constant_argument(CXCursor call_cursor, unsigned index) {
    CXCursor argument = clang_Cursor_getArgument(call_cursor, index);
    return has_only_constants(argument) ? evaluate_constant(argument, int64_type()) : NULL;
}

/* The first is also the call's value, and may be read from the object that is about to be overwritten. */
static ExprList lower_ends(Lowering *l, CXCursor cursor, bool value_is_used) {
    ExprList arguments = lower_arguments(l, cursor);
    if (value_is_used)
        arguments.items[0] = snapshot(l, arguments.items[0], "destination");
    return arguments;
}

static const Expr *lower_object_clear(Lowering *l, CXCursor cursor, bool value_is_used) {
    const Expr *value = constant_argument(cursor, 1), *size = constant_argument(cursor, 2);
    const Type *type = size ? addressed_type(l, clang_Cursor_getArgument(cursor, 0), size->integer) : NULL;
    if (!type || !value || value->integer || type->size != size->integer || type->size > LARGEST_ASSIGNED ||
        has_padding(type))
        return NULL;
    const Expr *pointer = lower_ends(l, cursor, value_is_used).items[0];
    int align = alignment_behind(clang_Cursor_getArgument(cursor, 0), type);
    emit(l, assign(at(span_of(cursor), deref(pointer, type, align, NULL)), zero_of(type)));
    return pointer;
}

static bool is_exactly(const Type *type, int64_t size) {
    return type && type->size == size && keeps_all_bits(type, 0, size);
}

/* What can carry the bytes: the type at one end, or an integer. */
static const Type *carrier_between(const Type *to, const Type *from, int64_t size) {
    if (is_exactly(to, size) || (to && to == from && to->size == size && !has_padding(to)))
        return to;
    if (is_exactly(from, size))
        return from;
    return size == 2 || size == 4 || size == 8 ? integer_type(size, false) : NULL;
}

static const Expr *lower_object_copy(Lowering *l, CXCursor cursor, bool value_is_used) {
    const Expr *size = constant_argument(cursor, 2);
    if (!size || size->integer <= 0 || size->integer > LARGEST_ASSIGNED)
        return NULL;
    CXCursor ends[2] = {clang_Cursor_getArgument(cursor, 0), clang_Cursor_getArgument(cursor, 1)};
    const Type *to = addressed_type(l, ends[0], size->integer), *from = addressed_type(l, ends[1], size->integer);
    const Type *target = carrier_between(to, from, size->integer);
    if (!target)
        return NULL;
    const Type *source =
        is_exactly(from, size->integer) && !is_aggregate(from) && !is_aggregate(target) ? from : target;
    ExprList arguments = lower_ends(l, cursor, value_is_used);
    const Expr *value = at(span_of(cursor), object_behind(ends[1], arguments.items[1], from, source));
    emit(l, assign(at(span_of(cursor), object_behind(ends[0], arguments.items[0], to, target)),
                   source == target ? value : bitcast(value, target)));
    return arguments.items[0];
}

const Expr *lower_memory_call(Lowering *l, CXCursor cursor, const char *name, bool value_is_used) {
    if (!is_among(name, "memcpy memset") || clang_Cursor_getNumArguments(cursor) != 3)
        return NULL;
    return equal(name, "memcpy") ? lower_object_copy(l, cursor, value_is_used)
                                 : lower_object_clear(l, cursor, value_is_used);
}

bool moves_whole_words(const Lowering *l, CXCursor cursor, const char *name) {
    if (!is_among(name, "memcpy memset") || clang_Cursor_getNumArguments(cursor) != 3)
        return false;
    for (int i = 0; i <= equal(name, "memcpy"); i++) {
        CXCursor end = clang_Cursor_getArgument(cursor, (unsigned)i);
        if (alignment_behind(end, addressed_type(l, end, -1)) < 4)
            return false;
    }
    CXCursor size = bare(clang_Cursor_getArgument(cursor, 2));
    bool is_product =
        size.kind == CXCursor_BinaryOperator && clang_getCursorBinaryOperatorKind(size) == CXBinaryOperator_Mul;
    CursorList factors = is_product ? operands_of(size) : (CursorList){&size, 1, 0};
    FOR_EACH (factor, factors) {
        const Expr *value =
            bare(factor).kind == CXCursor_UnaryExpr ? evaluate_constant(bare(factor), int64_type()) : NULL;
        if (value && value->integer % 4 == 0)
            return true;
    }
    return false;
}
