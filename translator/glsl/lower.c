/* Replaces what GLSL lacks or does otherwise than C: addresses of variables, _Float16, division and some conversions.
 */
#include "glsl/module.h"
#include "ir/verify.h"
#include "ir/walk.h"
#include "passes/passes.h"

#include <math.h>

typedef struct {
    Module *m;
    const Function *function;
    Table frame; /* the Expr for each variable that lives there */
} Lowering;

static const Expr *call_library(const Lowering *l, const char *name, ExprList arguments) {
    const Program *program = l->m->plan->program;
    return call(program->library_function(program, name), arguments, arguments.items[0]->span);
}

static const Expr *convert_half(const Lowering *l, const Expr *value, const Type *to) {
    const Type *bits = integer_type(2, false), *single = float_type(4);
    if (is_half(value->type))
        return convert(
            call_library(l, "kiln_op_half_to_f32", EXPRS(convert(bitcast(value, bits), integer_type(4, false)))), to);
    /* An integer that a float rounds is infinite as a half anyway. */
    bool is_single =
        value->type != float_type(8) || (value->kind == EXPR_CONSTANT && convert(value, single)->real == value->real);
    const Expr *half = is_single ? call_library(l, "kiln_op_f32_to_half", EXPRS(convert(value, single)))
                                 : call_library(l, "kiln_op_f64_to_half", EXPRS(value));
    return bitcast(convert(half, bits), to);
}

static const Expr *lower_conversion(const Lowering *l, const Expr *expr) {
    const Expr *value = operand(expr, 0);
    if (is_half(expr->type) || is_half(value->type))
        return convert_half(l, value, expr->type);
    /* Out of range these are undefined, but programs lean on the CPU's way: through a wider signed type. */
    if (value->type->kind == TYPE_FLOAT && expr->type->kind == TYPE_INTEGER && !l->function->is_library) {
        if (expr->type->size < 4)
            return convert(convert(value, int32_type()), expr->type);
        if (expr->type == integer_type(4, false))
            return convert(convert(value, int64_type()), expr->type);
    }
    return expr;
}

static bool is_power_of_two(const Expr *expr) {
    return expr->kind == EXPR_CONSTANT && fabs(frexp(expr->real, &(int){0})) == 0.5 &&
           fabs(log2(fabs(expr->real))) < 100;
}

/* A driver that knows the integer to be 0 would fold the product to 0, even by an infinity. */
static const Expr *opaque_if_converted(const Expr *factor) {
    bool is_converted = factor->kind == EXPR_CONVERT && operand(factor, 0)->type->kind != TYPE_FLOAT;
    return is_converted ? binary(OP_ADD, factor, zero_of(factor->type)) : factor;
}

static const Expr *lower_binary(const Lowering *l, const Expr *expr) {
    const Expr *left = operand(expr, 0), *right = operand(expr, 1);
    if (expr->op == OP_DIVIDE && expr->type->kind == TYPE_FLOAT && !l->function->is_library) {
        if (is_power_of_two(right))
            return binary(OP_MULTIPLY, left, real_constant(expr->type, 1 / right->real));
        return call_library(l, format("kiln_op_divide_%s", expr->type->name), expr->operands);
    }
    if (expr->op == OP_MULTIPLY && expr->type->kind == TYPE_FLOAT && !l->function->is_library &&
        !l->m->plan->options.fast_math && left->kind != EXPR_CONSTANT && right->kind != EXPR_CONSTANT)
        return binary(OP_MULTIPLY, opaque_if_converted(left), opaque_if_converted(right));
    /* lavapipe 22 compares a sign-extended int with a constant wrongly. With the sign bit flipped, it does not notice.
     */
    if (is_comparison(expr->op) && left->type == int64_type()) {
        const Expr *sign = integer_constant(integer_type(8, false), INT64_MIN);
        return binary(expr->op, binary(OP_ADD, convert(left, sign->type), sign),
                      binary(OP_ADD, convert(right, sign->type), sign));
    }
    /* Undefined too is `x >> (32 - n)` in a rotation where n is 0, and CPUs mask the count. */
    if ((expr->op == OP_SHIFT_LEFT || expr->op == OP_SHIFT_RIGHT) && right->kind != EXPR_CONSTANT &&
        !l->function->is_library)
        return binary(
            expr->op, left,
            binary(OP_BIT_AND, convert(right, int32_type()), integer_constant(int32_type(), 8 * expr->type->size - 1)));
    return expr;
}

static const Expr *lower_expr(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    const Lowering *l = context;
    if (expr->kind == EXPR_CONVERT)
        return lower_conversion(l, expr);
    if (expr->kind == EXPR_BINARY)
        return lower_binary(l, expr);
    if (expr->kind != EXPR_DEREF)
        return expr;
    /* A closed function has no other memory than its frame. */
    const Expr *root = root_pointer(operand(expr, 0));
    int64_t tags = l->function->is_closed ? FRAME_TAG : root->kind == EXPR_CONSTANT ? root->integer : 0;
    if (tags < SHARED_TAG)
        return expr;
    Expr *tagged = duplicate(expr, sizeof *expr);
    tagged->space = tags >= FRAME_TAG ? SPACE_FRAME : SPACE_SHARED;
    return tagged;
}

static const Expr *place_in_frame(Module *m, const Var *var) {
    int align = var->align > var->type->align ? var->align : var->type->align;
    int64_t start = round_up(m->frame_bytes, align < 8 ? 8 : align);
    m->frame_bytes = start + (var->type->size ? var->type->size : 1);
    return deref(integer_constant(pointer_type(), FRAME_TAG + start), var->type, align, var->name);
}

/* No function is recursive, so each variable can have one place for good. */
static Block move_to_frame(Lowering *l, Block body) {
    VarList addressed = addressed_variables(body);
    VarList declared = l->m->nest->is_roomy ? declared_variables(body) : (VarList){0};
    FOR_EACH (var, declared)
        if (var->type->size >= LARGE_VARIABLE)
            ADD_ONCE(addressed, var);
    Block before = {0}, after = {0};
    FOR_EACH (var, addressed) {
        const Expr *place = place_in_frame(l->m, var);
        map_set(&l->frame, var, place);
        if (var->storage == STORAGE_CONSTANT || CONTAINS(l->function->parameters, var))
            PUSH(before, assign(place, variable(var)));
        if (var == l->function->result)
            PUSH(after, assign(variable(var), place));
    }
    append_block(&before, substitute(&l->frame, body));
    append_block(&before, after);
    return before;
}

Block lower_for_glsl(Module *m, const Function *function) {
    Lowering l = {m, function, {0}};
    Block body = rewrite_block(&(Rewriter){&l, lower_expr, NULL}, move_to_frame(&l, function->body));
    body = m->nest->is_roomy || m->nest->has_long_moves ? split_large_moves(body) : body;
    verify(body, "lowering for GLSL");
    return body;
}
