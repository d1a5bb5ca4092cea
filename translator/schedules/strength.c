/* A GPU multiplies and adds 32 bits in one step, but takes several over 64. Only such products are worth a register. */
#include "lanes/prepare.h"
#include "passes/passes.h"
#include "schedules/parts.h"
#include "schedules/slopes.h"

enum { MOST_POINTERS = 8 };

typedef struct {
    const Expr *start, *pointer;
} Walker;

typedef struct {
    Slopes slopes;
    LIST(Walker) walkers;
    StepperList steppers;
    Block before;
} Stepping;

static bool has_wide_product(const Stepping *s, const Expr *address) {
    ExprList all = all_subexpressions(address);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY && expr->type->size == 8) {
            const Expr *step = slope_of(&s->slopes, expr);
            if (step && step->kind != EXPR_CONSTANT)
                return true;
        }
    return false;
}

static const Expr *pointer_for(Stepping *s, const Expr *start, const Expr *step) {
    FOR_EACH (walker, s->walkers)
        if (same_expr(walker.start, start))
            return walker.pointer;
    const Expr *pointer = define_temporary(&s->before, "next", start);
    PUSH(s->walkers, (Walker){start, pointer});
    PUSH(s->steppers, (Stepper){pointer->var, named(&s->before, "stride", step), false});
    return pointer;
}

static const Expr *stepped(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    Stepping *s = context;
    if (expr->kind != EXPR_DEREF || s->walkers.count == MOST_POINTERS)
        return expr;
    int64_t bytes = 0;
    const Expr *start = without_constant_offset(spelled_out(&s->slopes, operand(expr, 0)), &bytes);
    const Expr *step = slope_of(&s->slopes, start);
    if (!step || !has_wide_product(s, start))
        return expr;
    return with_operands(expr, EXPRS(offset_bytes(pointer_for(s, start, step), bytes)));
}

/* Only accesses that every pass makes: another's index may overflow in the passes that skip it. */
static void step_in_loop(void *definitions, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    Counting counting;
    if (stmt->kind != STMT_LOOP || !count_passes(stmt, &counting)) {
        PUSH(*out, stmt);
        return;
    }
    Stepping s = {.slopes = slopes_in_loop(&counting, definitions)};
    Block body = {0};
    FOR_EACH (each, counting.pass)
        append_block(&body, each->kind == STMT_ASSIGN ? rewrite_block(&(Rewriter){&s, stepped, NULL}, block_of(each))
                                                      : block_of(each));
    add_steps(s.steppers, number(1), &body);
    add_steps(counting.steppers, number(1), &body);
    append_block(out, s.before);
    PUSH(*out, s.walkers.count ? loop_while(stmt->value, body) : stmt);
}

Block step_addresses(Block block, VarList kept) {
    Table definitions = count_definitions(block, kept);
    return remove_dead_code(rewrite_block(&(Rewriter){&definitions, NULL, step_in_loop}, block), kept, true);
}
