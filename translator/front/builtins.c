/* The compiler's built-in functions that need no body. */
#include "front/calls.h"
#include "ir/device.h"

#include <string.h>

static const char constants[] = "inf inff huge_val huge_valf nan nanf constant_p classify_type flt_rounds";

/* The operation of __builtin_add_overflow, __builtin_umull_overflow and their kin. */
static bool is_overflow_test(const char *name, Op *op) {
    const char *stem = starts_with(name, "sub") || !strchr("su", *name) ? name : name + 1;
    *op = starts_with(stem, "add") ? OP_ADD : starts_with(stem, "sub") ? OP_SUBTRACT : OP_MULTIPLY;
    return ends_with(name, "_overflow") && (*op != OP_MULTIPLY || starts_with(stem, "mul"));
}

/* In twice the width, a result that wraps still fits none of the narrow types. */
static const Expr *lower_overflow_test(Lowering *l, CXCursor cursor, Op op) {
    CXCursor result = clang_Cursor_getArgument(cursor, 2);
    const Type *type = object_type(l->front, pointee_of(type_of_cursor(result)));
    int64_t widest = type->size;
    for (unsigned i = 0; i < 2; i++) {
        int64_t size = clang_Type_getSizeOf(type_of_cursor(clang_Cursor_getArgument(cursor, i)));
        widest = size > widest ? size : widest;
    }
    if (widest > 8)
        return NULL;
    const Type *wide = widest == 8 ? wide_integer_type(false) : integer_type(8, false);
    const Expr **arguments = lower_arguments(l, cursor).items;
    const Expr *left = convert_value(l, arguments[0], wide), *right = convert_value(l, arguments[1], wide);
    const Expr *exact = snapshot(l, arithmetic(l, op, left, right), "exact"), *kept = convert_value(l, exact, type);
    emit(l, assign(at(span_of(cursor), deref(arguments[2], type, type->align, describe_place(result))), kept));
    return arithmetic(l, OP_NOT_EQUAL, convert_value(l, kept, wide), exact);
}

/* The memory must last until the function returns, and a compute function outlasts its loops' threads. */
static const Expr *lower_alloca(Lowering *l, CXCursor cursor) {
    if (!l->function || (l->function->is_compute && !l->function->is_kernel))
        return NULL;
    l->allocas++;
    const Expr *bytes = convert_value(l, lower_arguments(l, cursor).items[0], int64_type());
    const Expr *memory = new_local(l, "allocated", pointer_type(), span_of(cursor));
    emit(l, device_stmt(DEVICE_ALLOCATE, 0, memory, EXPRS(bytes), span_of(cursor)));
    return memory;
}

static const Expr *lower_object_size(CXCursor cursor, const Type *type) {
    const Expr *known = evaluate_constant(cursor, type),
               *kind = evaluate_constant(clang_Cursor_getArgument(cursor, 1), int32_type());
    return known ? known : integer_constant(type, kind && kind->integer & 2 ? 0 : -1);
}

const Expr *lower_builtin(Lowering *l, CXCursor cursor, const char *name) {
    int count = clang_Cursor_getNumArguments(cursor);
    const Type *type = value_type(l->front, type_of_cursor(cursor));
    Op op = OP_ADD;
    if (is_among(name, constants))
        return evaluate_constant(cursor, type);
    if (equal(name, "complex"))
        return compose(type, lower_arguments(l, cursor));
    if (is_among(name, "expect expect_with_probability assume_aligned unpredictable") && count > 0)
        return convert_value(l, lower_arguments(l, cursor).items[0], type);
    if (is_among(name, "object_size dynamic_object_size"))
        return lower_object_size(cursor, type);
    if (equal(name, "alloca") && count == 1)
        return lower_alloca(l, cursor);
    if (is_overflow_test(name, &op) && count == 3)
        return lower_overflow_test(l, cursor, op);
    if (is_among(name, "prefetch unreachable assume ia32_pause ia32_vzeroupper ia32_emms _mm_pause")) {
        lower_arguments(l, cursor);
        return zero_of(type);
    }
    return lower_va_builtin(l, cursor, name);
}
