/* Lanes are 32 bits wide, which wastes most of a register on bytes. gcc works out how few bits each operation needs.
 * It vectorises at -O2 too, if a loop has a fixed count of passes, no branch and no doubt about overlap: which is what
 * the gangs in the interior come to. clang narrows the lanes themselves. */
#include "lanes/candidate.h"
#include "lanes/library.h"

static bool is_easy_access(const Shapes *shapes, Block pass, int position) {
    const Stmt *stmt = pass.items[position];
    Place place = place_of(shapes, is_store(stmt) ? stmt->target : stmt->value, number(1));
    if (place.holds || (is_store(stmt) && (stmt->target->type->size > 2 || place.kind == PLACE_SAME)))
        return false;
    return place.kind <= PLACE_CONTIGUOUS ||
           (place.kind == PLACE_INTERLEAVED && member_position(pass, position, place.ways) >= 0);
}

static bool is_easy_operation(const Shapes *shapes, const Expr *expr) {
    if (expr->kind == EXPR_ELEMENT || expr->type->kind == TYPE_FLOAT)
        return false;
    return shape_of(shapes, expr).kind != SHAPE_VARYING ||
           (expr->type->size <= 4 && !is_risky_division(expr) && (!expr->callee || is_brief_math(expr->callee)));
}

bool is_narrow_pass(const LaneLoop *l, Block pass) {
    if (l->folding.start.accumulators.count || !has_store(pass) || find_stmt(pass, STMT_IF) ||
        find_stmt(pass, STMT_LOOP))
        return false;
    pass = unshared(pass);
    const Shapes *shapes = shapes_of_pass(l, pass, l->done, false);
    FOR_EACH (stmt, pass)
        if (stmt->kind == STMT_ASSIGN && (is_store(stmt) || stmt->value->kind == EXPR_DEREF) &&
            !is_easy_access(shapes, pass, stmt_at))
            return false;
    ExprList all = all_expressions(pass);
    FOR_EACH (expr, all)
        if (!is_easy_operation(shapes, expr))
            return false;
    return true;
}

static const Expr *at_wide_address(const Shapes *shapes, const Expr *expr) {
    return expr->kind == EXPR_DEREF ? with_operands(expr, EXPRS(first_lane(shapes, operand(expr, 0)))) : expr;
}

/* With indexes of 64 bits, the compiler need not ask whether they wrap around. */
const Stmt *as_plain_loop(const LaneLoop *l, Block pass) {
    const Expr *counter = variable(new_temporary("lane", int32_type(), l->loop->span)), *lane = variable(l->lane);
    pass = unshared(pass);
    const Shapes *shapes = shapes_of_pass(l, pass, lane, false);
    Block body = block_of(assign(lane, binary(OP_ADD, l->done, as_i64(counter))));
    FOR_EACH (stmt, pass) {
        if (stmt->kind != STMT_ASSIGN)
            continue;
        const Expr *wide = sets_variable(stmt) ? map_get(&shapes->firsts, stmt->target->var) : NULL;
        if (wide)
            PUSH(body, assign(wide, first_lane(shapes, stmt->value)));
        Stmt *copy = copy_stmt(stmt);
        copy->target = at_wide_address(shapes, stmt->target);
        copy->value = wide ? convert(wide, stmt->target->type) : at_wide_address(shapes, stmt->value);
        PUSH(body, copy);
    }
    PUSH(body, assign(counter, binary(OP_ADD, counter, integer_constant(int32_type(), 1))));
    return loop_while(binary(OP_LESS, counter, integer_constant(int32_type(), (int64_t)l->gangs * l->v->width)), body);
}
