/* Sixteen lanes fill a cache line, so unless they start on one, each of their accesses touches two. A stencil's rows
 * seldom do, nor do blocks from malloc. A masked gang in front brings the stores onto a line. */
#include "lanes/candidate.h"

enum { LINE_LANES = 16, LINE_BYTES = 64, LEAST_PASSES = 128, MOST_COST = 30 };

/* Sums are left alone, since their order must not depend on an address. */
static bool gains_by_alignment(const LaneLoop *l) {
    return l->v->width == LINE_LANES && !l->v->nest->grid && !l->folding.start.accumulators.count &&
           l->cost <= MOST_COST && !find_stmt(l->pass, STMT_LOOP);
}

static bool stores_whole_lines(const LaneLoop *l) {
    Block pass = unshared(l->pass);
    const Shapes *shapes = shapes_of_pass(l, pass, l->done, false);
    ExprList stores = accesses_in(pass, true);
    FOR_EACH (store, stores)
        if (store->type->size < LINE_BYTES / LINE_LANES || place_of(shapes, store, number(1)).kind != PLACE_CONTIGUOUS)
            return false;
    return true;
}

/* A store that the first pass is sure to make, at an address that can be worked out before the loop; or null. */
static const Expr *first_store(const LaneLoop *l) {
    Table values = {0};
    FOR_EACH (stmt, l->counting.pass) {
        if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_DEREF) {
            const Expr *address = substitute_in_expr(&values, operand(stmt->target, 0));
            return is_harmless(address) ? with_operands(stmt->target, EXPRS(address)) : NULL;
        }
        if (sets_variable(stmt))
            map_set(&values, stmt->target->var, substitute_in_expr(&values, stmt->value));
        else if (stmt->kind != STMT_DECLARE)
            return NULL;
    }
    return NULL;
}

const Expr *passes_before_line(const LaneLoop *l) {
    const Expr *store = gains_by_alignment(l) && stores_whole_lines(l) ? first_store(l) : NULL;
    if (!store)
        return NULL;
    const Expr *gap =
        binary(OP_BIT_AND, wrapping(OP_SUBTRACT, number(0), as_i64(operand(store, 0))), number(LINE_BYTES - 1));
    return select_between(binary(OP_GREATER_EQUAL, l->count, number(LEAST_PASSES)),
                          binary(OP_DIVIDE, gap, number(store->type->size)), number(0));
}
