/* Stencils clamp, wrap or test their indexes, grid kernels test `i < n`, and flattened loops divide. For nearly all
 * gangs each of these comes out the same in every lane, which a few scalar comparisons can tell beforehand. Those gangs
 * run a pass without them, whose accesses are contiguous and need no mask.
 *
 * Which way a test is expected to go is a guess, and bears only on speed. */
#include "lanes/candidate.h"
#include "lanes/prepare.h"
#include "passes/passes.h"

#include <stdlib.h>

enum { LEAST_DIVISOR = 64, MOST_CONDITIONS = 32 };
static const int64_t moderate = (int64_t)1 << 46;

/* Of an integer, over the gangs at hand and all passes of their own loops; or just the constant that a variable is. */
typedef struct {
    const Expr *low, *high; /* of 64 bits, and in terms of what the pass does not change */
    const Expr *holds;      /* else the bounds say nothing */
    bool moves;             /* with the lane */
    bool may_wrap;          /* the value is one between the bounds, cut to its type */
    const Expr *constant;
} Range;

typedef struct {
    VarList changed, moving;
    Table wishes; /* a bool by comparison and by Var */
    Table ranges; /* by Var, at the statement at hand */
    ExprList conditions;
    Block guard;
} Search;

/* ---- Guesses ---- */

static void wish(Search *s, const Expr *test, bool outcome) {
    bool is_binary = test->kind == EXPR_BINARY;
    if (test->kind == EXPR_UNARY || test->kind == EXPR_CONVERT) {
        wish(s, operand(test, 0), outcome != (test->kind == EXPR_UNARY));
    } else if (is_binary &&
               (test->op == (outcome ? OP_AND : OP_OR) || test->op == (outcome ? OP_BIT_AND : OP_BIT_OR))) {
        wish(s, operand(test, 0), outcome);
        wish(s, operand(test, 1), outcome);
    } else if (test->kind == EXPR_SELECT) {
        bool takes_first = !is_constant(operand(test, 1), !outcome);
        wish(s, operand(test, 0), takes_first);
        wish(s, operand(test, takes_first ? 1 : 2), outcome);
    } else {
        map_set(&s->wishes, test->kind == EXPR_VARIABLE ? (const void *)test->var : test, NEW(bool, outcome));
    }
}

static int weight_of(Block block) { return count_nodes(block) + 4 * accesses_in(block, false).count; }

/* A clamp is expected to give the index, and a mirror to give it unchanged. */
static void wish_for_arm(Search *s, const Expr *choice) {
    const Expr *then = operand(choice, 1), *otherwise = operand(choice, 2);
    bool moves = mentions_any(then, s->moving);
    if (moves != mentions_any(otherwise, s->moving))
        wish(s, operand(choice, 0), moves);
    else if (moves)
        wish(s, operand(choice, 0), all_subexpressions(then).count < all_subexpressions(otherwise).count);
}

static void make_wishes(Search *s, Block pass) {
    Block all = all_statements(pass);
    FOR_EACH (stmt, all)
        if (sets_variable(stmt) && mentions_any(stmt->value, s->moving))
            ADD_ONCE(s->moving, stmt->target->var);
    ExprList expressions = all_expressions(pass);
    FOR_EACH (expr, expressions)
        if (expr->kind == EXPR_SELECT && expr->type != bool_type())
            wish_for_arm(s, expr);
    FOR_EACH_REVERSED (stmt, all) {
        const bool *outcome = sets_variable(stmt) ? map_get(&s->wishes, stmt->target->var) : NULL;
        if (outcome)
            wish(s, stmt->value, *outcome);
        else if (stmt->kind == STMT_IF)
            wish(s, stmt->value, weight_of(stmt->body) > weight_of(stmt->other));
    }
}

/* ---- Ranges ---- */

static const Expr *lies_between(const Range *range, int64_t low, int64_t high) {
    return both(binary(OP_GREATER_EQUAL, range->low, number(low)), binary(OP_LESS_EQUAL, range->high, number(high)));
}

static Range *range_of(const Search *s, const Expr *expr);

/* With bounds on the value itself. */
static Range *exact_range(const Search *s, const Expr *expr) {
    Range *range = range_of(s, expr);
    if (range && range->may_wrap)
        range->holds = both(range->holds, lies_between(range, integer_min(expr->type), integer_max(expr->type)));
    if (range)
        range->may_wrap = false;
    return range;
}

/* An unsigned number may stand for a small negative one. */
static Range *fixed_range(const Expr *expr) {
    const Expr *value = as_i64(convert(expr, integer_type(expr->type->size, true)));
    Range *range = NEW(Range, value, value, bool_constant(true), false, !expr->type->is_signed, NULL);
    if (expr->type->size == 8 && !(value->kind == EXPR_CONVERT && operand(value, 0)->type->size < 8))
        range->holds = lies_between(range, -moderate, moderate);
    return range;
}

static Range *range_of_product(Range *a, Range *b) {
    const Range *factor = a->low == a->high ? a : b, *other = factor == a ? b : a;
    if (factor->low != factor->high)
        return NULL;
    Range *product = NEW(Range, .low = wrapping(OP_MULTIPLY, other->low, factor->low),
                         .high = wrapping(OP_MULTIPLY, other->high, factor->low));
    product->holds = both(both(lies_between(factor, 0, INT32_MAX), lies_between(other, INT32_MIN, INT32_MAX)),
                          lies_between(product, -moderate, moderate));
    return product;
}

static Range *range_of_arithmetic(const Search *s, const Expr *expr) {
    Range *a = range_of(s, operand(expr, 0)), *b = a ? range_of(s, operand(expr, 1)) : NULL, *range = NULL;
    if (b && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        range = NEW(Range, .low = wrapping(expr->op, a->low, expr->op == OP_ADD ? b->low : b->high),
                    .high = wrapping(expr->op, a->high, expr->op == OP_ADD ? b->high : b->low),
                    .holds = bool_constant(true));
    else if (b && expr->op == OP_MULTIPLY)
        range = range_of_product(a, b);
    if (!range)
        return NULL;
    range->holds = both(both(a->holds, b->holds), range->holds);
    range->moves = a->moves || b->moves;
    range->may_wrap = a->may_wrap || b->may_wrap || !expr->type->is_signed;
    if (a->low == a->high && b->low == b->high)
        range->high = range->low;
    return range;
}

static Range *range_of_conversion(const Search *s, const Expr *expr) {
    const Expr *value = operand(expr, 0);
    bool widens = expr->type->size > value->type->size;
    Range *range = widens ? exact_range(s, value) : range_of(s, value);
    if (range)
        range->may_wrap = !widens || !holds_all_of(expr->type, value->type);
    return range;
}

/* A new one each time; null if nothing is known. */
static Range *range_of(const Search *s, const Expr *expr) {
    if (expr->type->kind != TYPE_INTEGER || expr->type->size < 4)
        return NULL;
    if (is_harmless(expr) && !mentions_any(expr, s->changed))
        return fixed_range(expr);
    const Range *known = expr->kind == EXPR_VARIABLE ? map_get(&s->ranges, expr->var) : NULL;
    if (known && known->low)
        return duplicate(known, sizeof *known);
    Range *range = is_unwrapped(expr)           ? range_of(s, operand(expr, 0))
                   : expr->kind == EXPR_CONVERT ? range_of_conversion(s, expr)
                   : expr->kind == EXPR_BINARY  ? range_of_arithmetic(s, expr)
                                                : NULL;
    if (range && is_unwrapped(expr))
        range->may_wrap = false;
    return range;
}

/* ---- Assumptions ---- */

static void require(Search *s, const Expr *condition) {
    if (condition->kind == EXPR_BINARY && condition->op == OP_AND) {
        require(s, operand(condition, 0));
        require(s, operand(condition, 1));
        return;
    }
    FOR_EACH (each, s->conditions)
        if (same_expr(each, condition))
            return;
    PUSH(s->conditions, condition);
}

static const Expr *assume_comparison(Search *s, const Expr *test, const bool *wished) {
    const Range *a = exact_range(s, operand(test, 0)), *b = a ? exact_range(s, operand(test, 1)) : NULL;
    bool is_equality = test->op == OP_EQUAL || test->op == OP_NOT_EQUAL;
    if (!b || a->moves == b->moves || (a->low != a->high && b->low != b->high) || (!wished && !is_equality))
        return test;
    require(s, both(a->holds, b->holds));
    if (is_equality) {
        require(s, either(binary(OP_LESS, a->high, b->low), binary(OP_GREATER, a->low, b->high)));
        return bool_constant(test->op == OP_NOT_EQUAL);
    }
    bool is_lower = (test->op == OP_LESS || test->op == OP_LESS_EQUAL) == *wished;
    const Expr *hardest = binary(test->op, is_lower ? a->high : a->low, is_lower ? b->low : b->high);
    require(s, *wished ? hardest : unary(OP_NOT, hardest));
    return bool_constant(*wished);
}

/* What the operation divides by, if it is fixed; a mask has its own condition. */
static const Expr *divisor_of(const Search *s, const Expr *expr, const Expr **holds) {
    const Range *right = exact_range(s, operand(expr, 1));
    if (!right || right->low != right->high)
        return NULL;
    const Expr *value = right->low, *next = wrapping(OP_ADD, value, number(1));
    *holds = right->holds;
    if (expr->op == OP_SHIFT_RIGHT)
        return binary(OP_SHIFT_LEFT, number(1), binary(OP_BIT_AND, value, number(expr->type->size * 8 - 1)));
    if (expr->op == OP_BIT_AND)
        *holds = both(*holds, binary(OP_EQUAL, binary(OP_BIT_AND, value, next), number(0)));
    return expr->op == OP_BIT_AND ? next : value;
}

/* That all lanes have the same quotient. */
static const Expr *assume_quotient(Search *s, const Expr *expr) {
    const Range *range = exact_range(s, operand(expr, 0));
    const Expr *holds = NULL, *divisor = range && range->moves ? divisor_of(s, expr, &holds) : NULL;
    if (!divisor || is_constant(holds, false) || (divisor->kind == EXPR_CONSTANT && divisor->integer < LEAST_DIVISOR))
        return expr;
    const Type *narrow = integer_type(4, false);
    const Range divisors = {.low = divisor, .high = divisor};
    const Expr *can_divide = define_temporary(
        &s->guard, "can_divide", both(lies_between(&divisors, 1, INT32_MAX), lies_between(range, 0, INT32_MAX)));
    const Expr *quotient = define_temporary(
        &s->guard, "quotient",
        select_between(can_divide, binary(OP_DIVIDE, convert(range->low, narrow), convert(divisor, narrow)),
                       zero_of(narrow)));
    const Expr *start = wrapping(OP_MULTIPLY, as_i64(quotient), divisor);
    require(s, both(both(range->holds, holds),
                    both(can_divide, binary(OP_LESS, range->high, wrapping(OP_ADD, start, divisor)))));
    bool is_rest = expr->op == OP_REMAINDER || expr->op == OP_BIT_AND;
    return is_rest ? binary(OP_SUBTRACT, operand(expr, 0), convert(start, expr->type)) : convert(quotient, expr->type);
}

static const Expr *assumed(void *search, const Expr *expr, const Expr *original) {
    Search *s = search;
    const Range *known = expr->kind == EXPR_VARIABLE ? map_get(&s->ranges, expr->var) : NULL;
    if (known && known->constant)
        return known->constant;
    if (expr->kind != EXPR_BINARY || s->conditions.count > MOST_CONDITIONS)
        return expr;
    if (is_comparison(expr->op))
        return original->kind == EXPR_BINARY && original->op == expr->op
                   ? assume_comparison(s, expr, map_get(&s->wishes, original))
                   : expr;
    bool divides =
        expr->op == OP_DIVIDE || expr->op == OP_REMAINDER || expr->op == OP_SHIFT_RIGHT || expr->op == OP_BIT_AND;
    return divides ? assume_quotient(s, expr) : expr;
}

static void forget(Search *s, Block block) {
    VarList changed = changed_variables(block);
    FOR_EACH (var, changed)
        map_set(&s->ranges, var, NULL);
}

static void walk(Search *s, Block block, Block *out);

static void walk_loop(Search *s, Stmt *loop) {
    Counting counting;
    bool is_counted = count_passes(loop, &counting);
    const Range *start = is_counted ? exact_range(s, variable(counting.counter.var)) : NULL;
    Block body = loop->body, other = loop->other;
    forget(s, block_of(loop));
    const Range *bound = start ? exact_range(s, counting.bound) : NULL;
    loop->body = loop->other = (Block){0};
    walk(s, other, &loop->other);
    if (bound && counting.bound->type == counting.counter.var->type) {
        bool rises = counting.counter.step->integer > 0;
        const Expr *end =
            wrapping(rises ? OP_SUBTRACT : OP_ADD, rises ? bound->high : bound->low, number(!counting.reaches_bound));
        map_set(&s->ranges, counting.counter.var,
                NEW(Range, rises ? start->low : end, rises ? end : start->high, both(start->holds, bound->holds),
                    start->moves && bound->moves, false, NULL));
    }
    walk(s, body, &loop->body);
}

static void walk_if(Search *s, Stmt *stmt) {
    Block body = stmt->body, other = stmt->other;
    stmt->body = stmt->other = (Block){0};
    walk(s, body, &stmt->body);
    forget(s, body);
    walk(s, other, &stmt->other);
}

static void note_value(Search *s, const Stmt *stmt) {
    Range *range = range_of(s, stmt->value);
    range = range ? range : NEW(Range, 0);
    range->constant = stmt->value->kind == EXPR_CONSTANT ? stmt->value : NULL;
    map_set(&s->ranges, stmt->target->var, range);
}

static void walk(Search *s, Block block, Block *out) {
    const Rewriter assuming = {s, assumed, NULL};
    FOR_EACH (original, block) {
        Stmt *stmt = copy_stmt(original);
        if (stmt->kind != STMT_LOOP)
            stmt->value = rewrite_expr(&assuming, stmt->value);
        if (stmt->target && is_load(stmt->target))
            stmt->target = rewrite_expr(&assuming, stmt->target);
        if (stmt->kind == STMT_IF && stmt->value->kind == EXPR_CONSTANT) {
            walk(s, stmt->value->integer ? stmt->body : stmt->other, out);
            continue;
        }
        if (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP)
            (stmt->kind == STMT_IF ? walk_if : walk_loop)(s, stmt);
        if (sets_variable(stmt))
            note_value(s, stmt);
        else
            forget(s, block_of(original));
        PUSH(*out, stmt);
    }
}

Interior find_interior(const LaneLoop *l) {
    Search s = {.changed = changed_variables(l->pass)};
    PUSH(s.changed, l->lane);
    PUSH(s.moving, l->lane);
    const Expr *last = binary(OP_ADD, l->done, number(l->gangs * l->v->width - 1));
    map_set(&s.ranges, l->lane, NEW(Range, l->done, last, bool_constant(true), true, false, NULL));
    make_wishes(&s, l->pass);
    Interior interior = {.is_clear = bool_constant(true)};
    walk(&s, l->pass, &interior.pass);
    FOR_EACH (condition, s.conditions)
        interior.is_clear = is_constant(condition, false) ? condition : both(interior.is_clear, condition);
    if (interior.is_clear->kind == EXPR_CONSTANT)
        return (Interior){l->pass, {0}, bool_constant(true)};
    VarList kept = accumulated_variables(&l->folding.start);
    VarList outer = mentioned_variables(interior.pass);
    FOR_EACH (var, outer)
        if (var == l->lane || !CONTAINS(s.changed, var))
            PUSH(kept, var);
    interior.pass = remove_dead_code(rename_webs(interior.pass, kept), kept, true);
    interior.guard = s.guard;
    return interior;
}
