/* A variable that is set where the lanes have parted stays uniform, unless lanes that wait elsewhere will read it. */
#include "lanes/shapes.h"

#include "ir/live_sets.h"

#include <stdlib.h>

static const Shape uniform = {SHAPE_UNIFORM, 0, false}, varying_shape = {SHAPE_VARYING, 0, false};

static Shape line(bool is_known, int64_t stride, bool wraps) {
    is_known = is_known && stride && llabs(stride) <= INT32_MAX;
    return (Shape){is_known ? SHAPE_LINEAR : SHAPE_STRIDED, is_known ? stride : 0, wraps};
}

static Shape joined(Shape a, Shape b) {
    if (a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING)
        return varying_shape;
    if (a.kind == SHAPE_UNIFORM && b.kind == SHAPE_UNIFORM)
        return uniform;
    return line(a.stride == b.stride, a.stride, a.wraps || b.wraps);
}

static Shape summed(Shape a, Shape b, int64_t factor) {
    if (a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING)
        return varying_shape;
    bool is_known = a.kind != SHAPE_STRIDED && b.kind != SHAPE_STRIDED && factor >= -INT32_MAX && factor <= INT32_MAX;
    return line(is_known, is_known ? a.stride + b.stride * factor : 0, a.wraps || b.wraps);
}

static Shape widened_shape(Shape shape, const Expr *value, ExprList *hopes) {
    if (!shape.wraps)
        return shape;
    if (!hopes || shape.kind != SHAPE_LINEAR)
        return varying_shape;
    PUSH(*hopes, value);
    shape.wraps = false;
    return shape;
}

static bool is_small_shift(const Expr *count) {
    return count->kind == EXPR_CONSTANT && count->integer >= 0 && count->integer < 31;
}

static Shape product_shape(const Expr *expr, Shape a, Shape b) {
    if (a.kind != SHAPE_UNIFORM && b.kind != SHAPE_UNIFORM)
        return varying_shape;
    const Expr *factor = operand(expr, b.kind == SHAPE_UNIFORM);
    return summed(uniform, b.kind == SHAPE_UNIFORM ? a : b, factor->kind == EXPR_CONSTANT ? factor->integer : 0);
}

static Shape arithmetic_shape(const Expr *expr, Shape a, Shape b) {
    if (expr->op == OP_NEGATE)
        return summed(uniform, a, -1);
    if (expr->op == OP_ADD || expr->op == OP_SUBTRACT)
        return summed(a, b, expr->op == OP_ADD ? 1 : -1);
    if (expr->op == OP_SHIFT_LEFT && is_small_shift(operand(expr, 1)))
        return summed(uniform, a, (int64_t)1 << operand(expr, 1)->integer);
    return expr->op == OP_MULTIPLY ? product_shape(expr, a, b) : varying_shape;
}

/* Some operand is not uniform. */
static Shape derived_shape(const Expr *expr, const Shape *parts, ExprList *hopes) {
    Shape shape = parts[0];
    bool is_narrow = expr->type->size == 4;
    if (is_unwrapped(expr)) {
        shape.wraps = false;
    } else if (expr->kind == EXPR_OFFSET) {
        shape = summed(shape, widened_shape(parts[1], operand(expr, 1), hopes), expr->integer);
    } else if (expr->kind == EXPR_SELECT) {
        shape = shape.kind == SHAPE_UNIFORM ? joined(parts[1], parts[2]) : varying_shape;
    } else if (expr->kind == EXPR_CONVERT) {
        shape = is_narrow ? shape : widened_shape(shape, operand(expr, 0), hopes);
        shape.wraps = is_narrow;
    } else if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) {
        shape = arithmetic_shape(expr, shape, parts[1]);
        shape.wraps |= is_narrow && (!expr->type->is_signed || expr->op == OP_SHIFT_LEFT);
    } else {
        shape = varying_shape;
    }
    return shape.kind == SHAPE_VARYING ? varying_shape : shape;
}

Shape hoped_shape(const Shapes *shapes, const Expr *expr, ExprList *widened) {
    if (expr->kind == EXPR_VARIABLE) {
        const Shape *known = map_get(&shapes->variables, expr->var);
        return known ? *known : uniform;
    }
    Shape parts[3] = {uniform, uniform, uniform};
    bool is_same = true;
    FOR_EACH (each, expr->operands) {
        Shape shape = hoped_shape(shapes, each, widened);
        is_same &= shape.kind == SHAPE_UNIFORM;
        if (each_at < COUNT_OF(parts))
            parts[each_at] = shape;
    }
    if (is_same)
        return uniform;
    return is_whole_number(expr->type) && expr->type->size >= 4 ? derived_shape(expr, parts, widened) : varying_shape;
}

Shape shape_of(const Shapes *shapes, const Expr *expr) { return hoped_shape(shapes, expr, NULL); }

bool is_uniform(const Shapes *shapes, const Expr *expr) { return shape_of(shapes, expr).kind == SHAPE_UNIFORM; }

/* ---- The scalars that stand for a line ---- */

typedef const Expr *Measure(const Shapes *shapes, const Expr *expr);

static const Expr *hoped_first(const Shapes *shapes, const Expr *value) {
    const Expr *first = first_lane(shapes, value);
    return hoped_shape(shapes, value, &(ExprList){0}).wraps ? as_i64(convert(first, value->type)) : first;
}

/* What the first lane and the stride have in common. */
static const Expr *measured(const Shapes *shapes, const Expr *expr, Measure *measure) {
    if (expr->kind == EXPR_SELECT)
        return select_between(operand(expr, 0), measure(shapes, operand(expr, 1)), measure(shapes, operand(expr, 2)));
    if (expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY)
        return measure(shapes, operand(expr, 0));
    if (expr->op == OP_NEGATE)
        return wrapping(OP_SUBTRACT, number(0), measure(shapes, operand(expr, 0)));
    if (expr->op == OP_SHIFT_LEFT)
        return wrapping(OP_MULTIPLY, measure(shapes, operand(expr, 0)),
                        number((int64_t)1 << operand(expr, 1)->integer));
    if (expr->op != OP_MULTIPLY)
        return wrapping(expr->op, measure(shapes, operand(expr, 0)), measure(shapes, operand(expr, 1)));
    int factor = is_uniform(shapes, operand(expr, 1));
    return wrapping(OP_MULTIPLY, measure(shapes, operand(expr, !factor)), as_i64(operand(expr, factor)));
}

const Expr *first_lane(const Shapes *shapes, const Expr *expr) {
    const Type *type = expr->type == pointer_type() ? expr->type : int64_type();
    if (is_uniform(shapes, expr))
        return convert(expr, type);
    if (expr->kind == EXPR_VARIABLE)
        return map_get(&shapes->firsts, expr->var);
    if (expr->kind == EXPR_OFFSET)
        return offset(first_lane(shapes, operand(expr, 0)), hoped_first(shapes, operand(expr, 1)), expr->integer);
    if (expr->kind == EXPR_CONVERT && expr->type->size == 8)
        return convert(hoped_first(shapes, operand(expr, 0)), type);
    return convert(measured(shapes, expr, first_lane), type);
}

const Expr *lane_stride(const Shapes *shapes, const Expr *expr) {
    Shape shape = hoped_shape(shapes, expr, &(ExprList){0});
    if (shape.kind != SHAPE_STRIDED)
        return number(shape.stride);
    if (expr->kind == EXPR_VARIABLE)
        return map_get(&shapes->strides, expr->var);
    if (expr->kind == EXPR_OFFSET)
        return wrapping(OP_ADD, wrapping(OP_MULTIPLY, lane_stride(shapes, operand(expr, 1)), number(expr->integer)),
                        lane_stride(shapes, operand(expr, 0)));
    return measured(shapes, expr, lane_stride);
}

/* ---- Statements ---- */

typedef struct Waiting {
    LiveSet reads; /* what some lanes that are off will go on to read */
    const struct Waiting *outer;
} Waiting;

typedef struct {
    Shapes *shapes;
    const LiveSets *live;
    bool has_changed;
} Search;

static void raise_shape(Search *s, const Var *var, Shape shape) {
    const Shape *old = map_get(&s->shapes->variables, var);
    shape = old ? joined(*old, shape) : shape;
    if (old && old->kind == shape.kind && old->wraps == shape.wraps)
        return;
    map_set(&s->shapes->variables, var, duplicate(&shape, sizeof shape));
    s->has_changed = true;
}

static void visit_assignment(Search *s, const Stmt *stmt, const Waiting *waiting) {
    const Var *var = root_variable(stmt->target);
    bool is_blended = false;
    for (; var && waiting; waiting = waiting->outer)
        is_blended |= is_in_live_set(s->live, waiting->reads, var);
    if (is_blended)
        map_set(&s->shapes->blended, stmt, stmt);
    if (var && (is_blended || is_aggregate(var->type)))
        raise_shape(s, var, varying_shape);
    else if (var && stmt->value)
        raise_shape(s, var, shape_of(s->shapes, stmt->value));
}

static bool breaks_apart(const Shapes *shapes, Block block) {
    FOR_EACH (stmt, block) {
        if (stmt->kind != STMT_IF || !has_own_break(block_of(stmt)))
            continue;
        if (!is_uniform(shapes, stmt->value) || breaks_apart(shapes, stmt->body) || breaks_apart(shapes, stmt->other))
            return true;
    }
    return false;
}

static void visit_block(Search *s, Block block, const Waiting *waiting);

static void visit_control(Search *s, const Stmt *stmt, const Waiting *waiting) {
    LivePlace place = live_place(s->live, stmt);
    bool is_loop = stmt->kind == STMT_LOOP;
    bool parts = !is_uniform(s->shapes, stmt->value) ||
                 (is_loop && (breaks_apart(s->shapes, stmt->body) || breaks_apart(s->shapes, stmt->other)));
    if (parts && is_loop)
        map_set(&s->shapes->divergent, stmt, stmt);
    Waiting after = {place.after, waiting}, aside = {place.aside, waiting};
    if (is_loop)
        visit_block(s, stmt->other, parts ? &after : waiting);
    visit_block(s, stmt->body, !parts ? waiting : is_loop ? &after : &aside);
    if (!is_loop)
        visit_block(s, stmt->other, parts ? &after : waiting);
}

static void visit_block(Search *s, Block block, const Waiting *waiting) {
    FOR_EACH (stmt, block) {
        if (waiting)
            map_set(&s->shapes->masked, stmt, stmt);
        if (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP)
            visit_control(s, stmt, waiting);
        else if (stmt->target)
            visit_assignment(s, stmt, waiting);
    }
}

Shapes *new_shapes(const Var *lane, const Expr *first) {
    Shapes *shapes = NEW(Shapes, 0);
    if (lane) {
        map_set(&shapes->variables, lane, NEW(Shape, SHAPE_LINEAR, 1, false));
        map_set(&shapes->firsts, lane, first);
    }
    return shapes;
}

void find_shapes(Shapes *shapes, Block block, VarList varying, VarList lasting, bool is_partial) {
    Search s = {shapes, find_live_sets(block, lasting), true};
    FOR_EACH (var, varying)
        raise_shape(&s, var, varying_shape);
    FOR_EACH (var, lasting)
        raise_shape(&s, var, varying_shape);
    while (s.has_changed && block.count) {
        s.has_changed = false;
        visit_block(&s, block, is_partial ? &(Waiting){live_place(s.live, LAST(block)).after, NULL} : NULL);
    }
    VarList changed = changed_variables(block);
    FOR_EACH (var, changed) {
        ShapeKind kind = shape_of(shapes, variable(var)).kind;
        const Type *type = var->type == pointer_type() ? var->type : int64_type();
        if (kind == SHAPE_LINEAR || kind == SHAPE_STRIDED)
            map_set(&shapes->firsts, var, variable(new_temporary(format("first_%s", var->name), type, var->span)));
        if (kind == SHAPE_STRIDED)
            map_set(&shapes->strides, var,
                    variable(new_temporary(format("stride_of_%s", var->name), int64_type(), var->span)));
    }
}
