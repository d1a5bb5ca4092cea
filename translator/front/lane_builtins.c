/* clang's built-in functions on vectors, which the headers of intrinsics expand to. */
#include "front/calls.h"
#include "front/x86.h"

#include <string.h>

static const Expr *saturated(const Expr *exact, const Type *type) {
    const Expr *low = integer_constant(exact->type, integer_min(type)),
               *high = integer_constant(exact->type, integer_max(type));
    return select_between(binary(OP_LESS, exact, low), low,
                          select_between(binary(OP_GREATER, exact, high), high, exact));
}

static const Expr *integer_lane(Lowering *l, const char *name, const Expr *a, const Expr *b) {
    if (equal(name, "abs"))
        return call_library(l, a->type->size == 8 ? "kiln_dev_labs" : "kiln_dev_abs", EXPRS(a), a->span);
    if (is_among(name, "min max"))
        return select_between(arithmetic(l, equal(name, "min") ? OP_LESS : OP_GREATER, a, b), a, b);
    const Type *wide = a->type->size < 4 ? int32_type() : int64_type();
    return saturated(binary(equal(name, "add_sat") ? OP_ADD : OP_SUBTRACT, convert(a, wide), convert(b, wide)),
                     a->type);
}

static const Expr *lower_elementwise(Lowering *l, CXCursor cursor, const char *name, const Type *type) {
    if (!is_simd_vector(type) || type->element->kind != TYPE_INTEGER ||
        !is_among(name, type->element->size < 8 ? "abs min max add_sat sub_sat" : "abs min max"))
        return NULL;
    ExprList arguments = settled_arguments(l, cursor), lanes = {0};
    for (int64_t i = 0; i < type->length; i++)
        PUSH(lanes,
             convert(integer_lane(l, name, part(arguments.items[0], i), part(LAST(arguments), i)), type->element));
    return compose(type, lanes);
}

static const Expr *lower_streaming(Lowering *l, CXCursor cursor) {
    ExprList arguments = lower_arguments(l, cursor);
    CXCursor pointer = clang_Cursor_getArgument(cursor, (unsigned)arguments.count - 1);
    const Type *type = object_type(l->front, pointee_of(type_of_cursor(pointer)));
    const Expr *place = at(span_of(cursor), deref(LAST(arguments), type, type->align, NULL));
    if (arguments.count == 1)
        return place;
    emit(l, assign(place, convert_value(l, arguments.items[0], type)));
    return zero_of(int32_type());
}

const Expr *lower_lane_builtin(Lowering *l, CXCursor cursor, const char *name) {
    const Type *type = value_type(l->front, type_of_cursor(cursor));
    if (starts_with(name, "elementwise_"))
        return lower_elementwise(l, cursor, name + strlen("elementwise_"), type);
    if (is_among(name, "nontemporal_load nontemporal_store"))
        return lower_streaming(l, cursor);
    if (equal(name, "nondeterministic_value") || starts_with(name, "ia32_undef"))
        return zero_of(type);
    if (!starts_with(name, "ia32_"))
        return NULL;
    name += strlen("ia32_");
    if (ends_with(name, "128") || ends_with(name, "256"))
        name = format("%.*s", (int)strlen(name) - 3, name);
    const Expr *value = lower_x86_arithmetic(l, cursor, name, type);
    if (value || (value = lower_x86_shuffle(l, cursor, name, type)))
        return value;
    return lower_x86_masked(l, cursor, name, type);
}
