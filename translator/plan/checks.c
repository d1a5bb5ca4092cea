/* --check: tests each index and each integer division before it is used. */
#include "plan/checks.h"
#include "ir/device.h"

#include <string.h>

typedef struct {
    Assembly *a;
    Provenance *provenance;
} Checking;

static const Expr *as_int64(const Expr *value) { return convert(value, int64_type()); }

static void fail_if(const Expr *condition, const char *pattern, ExprList values, Span span, Block *out) {
    Block failure = {0};
    FOR_EACH (value, values)
        PUSH(failure, log_number(value, span));
    PUSH(failure, message_stmt(KILN_RT_FAILS, pattern, span));
    if (!is_constant(condition, false))
        PUSH(*out, if_else(condition, failure, (Block){0}));
}

static const char *outside_text(const char *name) {
    return format("index %%lld is out of range for '%s', which has %%lld elements", as_format(name));
}

/* A wide index was made INT32_MAX if it did not fit. */
static const Expr *as_written(const Expr *index) {
    const Expr *wide = index->kind == EXPR_CONVERT ? operand(index, 0) : index;
    return wide->kind == EXPR_SELECT && is_constant(operand(wide, 2), INT32_MAX) ? operand(wide, 1) : index;
}

static void check_element(const Assembly *a, const Expr *expr, Block *out) {
    const Expr *array = operand(expr, 0), *index = operand(expr, 1);
    const Var *var = root_variable(expr);
    const Expr *length = array->type->length == LENGTH_AT_LAUNCH ? shared_variable(a->nest, var)->length
                                                                 : integer_constant(int32_type(), array->type->length);
    if (var && !is_constant(length, 0))
        fail_if(binary(OP_GREATER_EQUAL, as_uint64(index), as_uint64(length)),
                outside_text(expr->name ? expr->name : var->name), EXPRS(as_written(index), length), expr->span, out);
}

/* Beyond other arithmetic, a subscript only made an address, which may be that of the element after the last. */
static void check_subscripts(const Expr *pointer, Span span, Block *out) {
    if (pointer->kind != EXPR_OFFSET || (!pointer->record && pointer->operands.count < 3))
        return;
    check_subscripts(operand(pointer, 0), span, out);
    if (!pointer->record)
        fail_if(binary(OP_GREATER_EQUAL, as_uint64(operand(pointer, 1)), as_uint64(operand(pointer, 2))),
                outside_text(pointer->name), EXPRS(operand(pointer, 1), operand(pointer, 2)), span, out);
}

/* The array, and the name by which the faulting line knows it. `access` is null if it may be one of several. */
static const char *array_name(const Access *access, const Expr *place) {
    bool is_named = access && access->base->name &&
                    (!is_in_frame(access) || (access->base->var->type && !access->base->var->is_temporary));
    if (!is_named || !place->name)
        return is_named ? access->base->name : place->name ? place->name : "the array";
    const char *name = access->base->name;
    bool is_alike = starts_with(place->name, name) && strchr(".-", place->name[strlen(name)]);
    return is_alike ? name : format("%s' through '%s", name, place->name);
}

static void check_bounds(const Expr *place, Bounds bounds, const char *name, Block *out) {
    const Expr *size = integer_constant(int64_type(), place->type->size), *zero = zero_of(int64_type());
    const Expr *at_byte = binary(OP_SUBTRACT, as_int64(operand(place, 0)), as_int64(bounds.begin));
    const Expr *is_outside =
        binary(OP_OR, binary(OP_LESS, at_byte, zero), binary(OP_GREATER, binary(OP_ADD, at_byte, size), bounds.bytes));
    /* A member counts in the structs that it belongs to. */
    for (const Expr *pointer = operand(place, 0); pointer->kind == EXPR_OFFSET && pointer->record;
         pointer = operand(pointer, 0))
        size = integer_constant(int64_type(), pointer->record->size);
    fail_if(binary(OP_AND, binary(OP_GREATER_EQUAL, bounds.bytes, zero), is_outside), outside_text(name),
            EXPRS(binary(OP_DIVIDE, at_byte, size), binary(OP_DIVIDE, bounds.bytes, size)), place->span, out);
}

static void check_access(const Checking *c, const Expr *place, Block *out) {
    check_subscripts(operand(place, 0), place->span, out);
    if (place->type->size == 0)
        return;
    const Access *access = map_get(&c->a->sole_accesses, place);
    Bounds bounds = access ? bounds_of_access(c->a, access) : (Bounds){0};
    if (!bounds.begin && (!access || is_in_frame(access)))
        bounds = bounds_of_pointer(c->provenance, operand(place, 0));
    if (bounds.begin)
        check_bounds(place, bounds, array_name(access, place), out);
}

static void check_division(const Expr *is_by_zero, const Expr *overflows, Span span, Block *out) {
    fail_if(is_by_zero, "integer division by zero", (ExprList){0}, span, out);
    if (overflows)
        fail_if(overflows, "the least integer is divided by -1, which overflows", (ExprList){0}, span, out);
}

static const Expr *equals(const Expr *value, int64_t number) {
    return binary(OP_EQUAL, value, integer_constant(value->type, number));
}

static void check_narrow_division(const Expr *expr, Block *out) {
    const Expr *dividend = operand(expr, 0), *divisor = operand(expr, 1);
    const Expr *overflows = binary(OP_AND, equals(divisor, -1), equals(dividend, integer_min(expr->type)));
    check_division(equals(divisor, 0), expr->type->is_signed ? overflows : NULL, expr->span, out);
}

static const Expr *has_halves(const Expr *wide, int64_t low, int64_t high) {
    return binary(OP_AND, equals(member(wide, 0), low), equals(member(wide, 1), high));
}

/* Of __int128, which devlib does. */
static void check_wide_division(const Expr *expr, Block *out) {
    const char *name = expr->callee->name;
    bool is_signed = is_among(name, "kiln_op_divide_i128 kiln_op_remainder_i128");
    if (!is_signed && !is_among(name, "kiln_op_divide_u128 kiln_op_remainder_u128"))
        return;
    const Expr *dividend = operand(expr, 0), *divisor = operand(expr, 1);
    const Expr *overflows = binary(OP_AND, has_halves(divisor, -1, -1), has_halves(dividend, 0, INT64_MIN));
    check_division(has_halves(divisor, 0, 0), is_signed ? overflows : NULL, expr->span, out);
}

static void check_one(void *context, const Expr *expr, const Stmt *store, Block *out) {
    (void)store;
    const Checking *c = context;
    if (expr->kind == EXPR_ELEMENT)
        check_element(c->a, expr, out);
    else if (expr->kind == EXPR_DEREF)
        check_access(c, expr, out);
    else if (expr->kind == EXPR_CALL)
        check_wide_division(expr, out);
    else if (is_risky_division(expr))
        check_narrow_division(expr, out);
}

Block with_checks(Assembly *a, Block code) {
    if (!a->c->planner->plan->options.check)
        return code;
    Checking c = {a, new_provenance(a, code)};
    return with_provenance(c.provenance, instrumented(with_allocations_noted(a, code), check_one, &c));
}
