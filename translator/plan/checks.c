/* --check: tests each index and each integer division before it is used. */
#include "ir/device.h"
#include "plan/grid.h"

#include <string.h>

typedef struct {
    const Expr *begin, *bytes; /* the latter is negative if there turns out to be no extent */
} Bounds;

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

static void check_element(const Assembly *a, const Expr *expr, Block *out) {
    const Expr *array = operand(expr, 0), *index = operand(expr, 1);
    const Var *var = root_variable(expr);
    const Expr *length = array->type->length == LENGTH_AT_LAUNCH ? shared_variable(a->nest, var)->length
                                                                 : integer_constant(int32_type(), array->type->length);
    if (var && !is_constant(length, 0))
        fail_if(binary(OP_GREATER_EQUAL, as_uint64(index), as_uint64(length)),
                outside_text(expr->name ? expr->name : var->name), EXPRS(index, length), expr->span, out);
}

static Bounds *bounds_for(Assembly *a, const void *thing, const char *name) {
    if (!map_get(&a->bounds, thing))
        map_set(&a->bounds, thing,
                NEW(Bounds, variable(new_temporary(format("%s_begin", name), pointer_type(), (Span){0})),
                    variable(new_temporary(format("%s_bytes", name), int64_type(), (Span){0}))));
    return map_get(&a->bounds, thing);
}

static void set_bounds(const Bounds *bounds, const Expr *begin, const Expr *bytes, Block *out) {
    PUSH(*out, declare(bounds->begin->var));
    PUSH(*out, declare(bounds->bytes->var));
    PUSH(*out, assign(bounds->begin, begin));
    PUSH(*out, assign(bounds->bytes, as_int64(bytes)));
}

void keep_promise(Assembly *a, const Stmt *stmt, const Stmt *original, Block *out) {
    if (a->c->planner->plan->options.check && stmt->arguments.count)
        set_bounds(bounds_for(a, original, "extent"), stmt->arguments.items[0], stmt->arguments.items[1], out);
}

static Bounds bounds_of_own(Assembly *a, const Var *var) {
    if (map_get(&a->bounds, var))
        return *bounds_for(a, var, var->name);
    if (!var->type || var->type == pointer_type())
        return (Bounds){0};
    const Expr *bytes = integer_constant(int64_type(), var->type->size);
    if (var->type->length == LENGTH_AT_LAUNCH)
        bytes = binary(OP_MULTIPLY, as_int64(shared_variable(a->nest, var)->length),
                       integer_constant(int64_type(), var->type->element->size));
    return (Bounds){address_of(variable(var)), bytes};
}

/* Only the call knows what was declared for a pointer. */
static Bounds declared_bounds(Assembly *a, Atom *base) {
    if (!map_get(&a->bounds, base)) {
        CheckedExtent extent = {atom_poly(base), new_argument(a, "extent_begin", pointer_type(), -1, false),
                                new_argument(a, "extent_bytes", int64_type(), -1, false)};
        PUSH(a->nest->checked_extents, extent);
        map_set(&a->bounds, base, NEW(Bounds, variable(extent.begin), variable(extent.bytes)));
    }
    return *(Bounds *)map_get(&a->bounds, base);
}

static Bounds bounds_of(Assembly *a, const Access *access) {
    const Var *var = access->base->var;
    if (is_in_frame(access))
        return bounds_of_own(a, var);
    if (access->promise && map_get(&a->bounds, access->promise))
        return *bounds_for(a, access->promise, "extent");
    if (var && var->object && var->object->type->size > 0)
        return (Bounds){variable(var), integer_constant(int64_type(), var->object->type->size)};
    /* A pointer with no extent may lie within another's. A function that declares none goes by its caller's. */
    const Planner *p = a->c->planner;
    bool may_have_one = !access->base->loop && (!p->extents.count || has_extent(p, access->base));
    return may_have_one ? declared_bounds(a, access->base) : (Bounds){0};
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

/* The array, and the name by which the faulting line knows it. */
static const char *array_name(const Access *access, const Expr *place) {
    const Var *var = access->base->var;
    bool is_named = access->base->name && (!is_in_frame(access) || (var->type && !var->is_temporary));
    if (!is_named || !place->name)
        return is_named ? access->base->name : place->name ? place->name : "the array";
    const char *name = access->base->name;
    bool is_alike = starts_with(place->name, name) && strchr(".-", place->name[strlen(name)]);
    return is_alike ? name : format("%s' through '%s", name, place->name);
}

static void check_access(Assembly *a, const Expr *place, Block *out) {
    const Access *access = map_get(&a->sole_accesses, place);
    Bounds bounds = access && place->type->size > 0 ? bounds_of(a, access) : (Bounds){0};
    if (!bounds.begin)
        return;
    const Expr *size = integer_constant(int64_type(), place->type->size), *zero = zero_of(int64_type());
    const Expr *at_byte = binary(OP_SUBTRACT, as_int64(operand(place, 0)), as_int64(bounds.begin));
    const Expr *is_outside =
        binary(OP_OR, binary(OP_LESS, at_byte, zero), binary(OP_GREATER, binary(OP_ADD, at_byte, size), bounds.bytes));
    /* A member counts in the structs that it belongs to. */
    for (const Expr *pointer = operand(place, 0); pointer->kind == EXPR_OFFSET && pointer->record;
         pointer = operand(pointer, 0))
        size = integer_constant(int64_type(), pointer->record->size);
    fail_if(binary(OP_AND, binary(OP_GREATER_EQUAL, bounds.bytes, zero), is_outside),
            outside_text(array_name(access, place)),
            EXPRS(binary(OP_DIVIDE, at_byte, size), binary(OP_DIVIDE, bounds.bytes, size)), place->span, out);
}

static void check_division(const Expr *expr, Block *out) {
    const Expr *divisor = operand(expr, 1);
    fail_if(binary(OP_EQUAL, divisor, zero_of(expr->type)), "integer division by zero", (ExprList){0}, expr->span, out);
    if (expr->type->is_signed)
        fail_if(binary(OP_AND, binary(OP_EQUAL, divisor, integer_constant(expr->type, -1)),
                       binary(OP_EQUAL, operand(expr, 0), integer_constant(expr->type, integer_min(expr->type)))),
                "the least integer is divided by -1, which overflows", (ExprList){0}, expr->span, out);
}

static void check_one(Assembly *a, const Expr *expr, bool is_stored, Block *out) {
    (void)is_stored;
    if (expr->kind == EXPR_ELEMENT)
        check_element(a, expr, out);
    if (expr->kind == EXPR_DEREF) {
        check_subscripts(operand(expr, 0), expr->span, out);
        check_access(a, expr, out);
    }
    if (is_risky_division(expr))
        check_division(expr, out);
}

static void add_for_expr(Assembly *a, Instrument *instrument, const Expr *expr, bool is_stored, Block *out) {
    bool is_lazy =
        expr->kind == EXPR_SELECT || (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR));
    Block arms[3] = {{0}, {0}, {0}};
    /* An address may be that of the element after the last. */
    ExprList operands = expr->kind == EXPR_ADDRESS ? operand(expr, 0)->operands : expr->operands;
    FOR_EACH (each, operands)
        add_for_expr(a, instrument, each, false, is_lazy && each_at > 0 ? &arms[each_at] : out);
    bool is_or = expr->kind == EXPR_BINARY && expr->op == OP_OR;
    if (arms[1].count || arms[2].count)
        PUSH(*out, if_else(operand(expr, 0), arms[1 + is_or], arms[2 - is_or]));
    instrument(a, expr, is_stored, out);
}

typedef struct {
    Assembly *a;
    Instrument *instrument;
} Instrumenting;

static void add_for_stmt(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Instrumenting *i = context;
    Stmt *copy = copy_stmt(stmt);
    ExprList own = stmt->kind == STMT_DECLARE ? (ExprList){0} : own_expressions(stmt);
    FOR_EACH_REVERSED (expr, own)
        add_for_expr(i->a, i->instrument, expr, expr == stmt->target, stmt->kind == STMT_LOOP ? &copy->other : out);
    PUSH(*out, copy);
}

Block instrumented(Assembly *a, Block code, Instrument *instrument) {
    return rewrite_block(&(Rewriter){&(Instrumenting){a, instrument}, NULL, add_for_stmt}, code);
}

static void note_allocation(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    PUSH(*out, stmt);
    if (is_device(stmt, DEVICE_ALLOCATE) && !stmt->target->var->is_temporary)
        set_bounds(bounds_for(context, stmt->target->var, stmt->target->var->name), stmt->target,
                   stmt->arguments.items[0], out);
}

Block with_checks(Assembly *a, Block code) {
    if (!a->c->planner->plan->options.check)
        return code;
    return instrumented(a, rewrite_block(&(Rewriter){a, NULL, note_allocation}, code), check_one);
}
