/* A group takes one iteration, and deals out the passes of its inner loops. All its threads run the code between those
 * loops, and so agree on every branch there, but only the first makes that code's stores. */
#include "lanes/aliasing.h"
#include "passes/passes.h"
#include "plan/state.h"
#include "schedules/parts.h"
#include "schedules/row_loops.h"

#include <math.h>

typedef struct {
    const Plan *plan;
    const Nest *nest;
    const Function *iteration;
    const Expr *thread, *threads;
    ExprList stores;
    int folds;
    bool has_touched_output, needs_coherence, has_failed;
    Rows rows;
} Dealing;

static const Expr *is_first_thread(const Dealing *d) { return binary(OP_EQUAL, d->thread, int_constant(0)); }

static bool may_be_output(const Dealing *d, const Expr *access) {
    FOR_EACH (store, d->stores)
        if (same_expr(store, access) || !are_kept_apart(d->nest, store, access))
            return true;
    return false;
}

/* Each piece of code that touches what the iteration writes waits for the one before, which other threads ran too. */
static void wait_if_output_is_touched(Dealing *d, const Stmt *stmt, Block *out) {
    ExprList accesses = accesses_in(block_of(stmt), false);
    bool touches = false;
    FOR_EACH (access, accesses)
        touches |= may_be_output(d, access);
    if (touches && d->has_touched_output) {
        PUSH(*out, group_barrier(BARRIER_OF_BUFFERS));
        d->needs_coherence = true;
    }
    d->has_touched_output |= touches;
}

static const Expr *is_nan(const Expr *value) { return binary(OP_NOT_EQUAL, value, value); }

/* A NaN stands for any result that might hang on the order. */
static const Expr *combine_or_spoil(const Fold *fold, const Expr *a, const Expr *b) {
    const Type *bits = integer_type(a->type->size, false);
    const Expr *are_both_zeros = both(binary(OP_EQUAL, a, b), binary(OP_NOT_EQUAL, bitcast(a, bits), bitcast(b, bits)));
    return select_between(either(either(is_nan(a), is_nan(b)), are_both_zeros), real_constant(a->type, NAN),
                          combine_values(fold, a, b));
}

/* One loop while it is dealt out. */
typedef struct {
    Block pass, restart; /* the second takes the steppers and the sensitive folds back to the loop's start */
    VarList sensitive;
    const Expr *is_spoilt;
} Deal;

static void save_for_restart(Deal *deal, const Var *var, Block *out) {
    PUSH(deal->restart, assign(variable(var), define_temporary(out, format("first_%s", var->name), variable(var))));
}

/* A sum counts its starting value once. A minimum may count it any number of times. */
static void begin_fold(const Dealing *d, const Fold *fold, Deal *deal, Block *out) {
    const Expr *value = variable(fold->var);
    if (fold->kind == FOLD_OPERATOR)
        PUSH(*out, assign(value, select_between(is_first_thread(d), value, identity_of(fold->op, value->type))));
    if (!is_order_sensitive(fold))
        return;
    save_for_restart(deal, fold->var, out);
    PUSH(deal->sensitive, fold->var);
    PUSH(deal->pass, assign(deal->is_spoilt, either(deal->is_spoilt, is_nan(value))));
}

static void end_fold(const Dealing *d, const Fold *fold, const Deal *deal, Block *out) {
    const Expr *value = variable(fold->var);
    if (is_order_sensitive(fold))
        PUSH(*out, assign(value, select_between(deal->is_spoilt, real_constant(value->type, NAN), value)));
    if (is_plain_sum(fold))
        sum_over_group(value, out);
    else
        fold_over_group(fold, is_order_sensitive(fold) ? combine_or_spoil : combine_values, d->thread, d->threads, out);
}

static void repeat_in_order_if_spoilt(const Stmt *loop, const Deal *deal, Block *out) {
    const Expr *is_spoilt = NULL;
    FOR_EACH (var, deal->sensitive)
        is_spoilt = is_spoilt ? either(is_spoilt, is_nan(variable(var))) : is_nan(variable(var));
    if (!is_spoilt)
        return;
    Block again = unshared(deal->restart);
    append_block(&again, remove_dead_code(block_of(loop), deal->sensitive, false));
    PUSH(*out, only_if(is_spoilt, again));
}

static void add_own_passes(const Dealing *d, const Counting *counting, const Expr *count, Block pass, Block *out) {
    const Type *type = integer_type(counting->counter.var->type->size == 8 ? 8 : 4, false);
    const Expr *all = convert(count, type), *thread = convert(d->thread, type), *one = integer_constant(type, 1);
    const Expr *later =
        binary(OP_DIVIDE, binary(OP_SUBTRACT, binary(OP_SUBTRACT, all, thread), one), convert(d->threads, type));
    const Expr *left = define_temporary(
        out, "left", select_between(binary(OP_LESS, thread, all), binary(OP_ADD, later, one), zero_of(type)));
    add_steps(counting->steppers, as_i64(d->thread), out);
    add_steps(counting->steppers, as_i64(d->threads), &pass);
    PUSH(pass, assign(left, binary(OP_SUBTRACT, left, one)));
    PUSH(*out, loop_while(binary(OP_NOT_EQUAL, left, zero_of(type)), pass));
}

static void deal_out(const Dealing *d, const Stmt *loop, const RowLoop *row, Block *out) {
    const Expr *count = define_temporary(out, "passes", row->counting.count);
    Deal deal = {unshared(row->counting.pass), .is_spoilt = define_temporary(out, "is_spoilt", bool_constant(false))};
    FOR_EACH (stepper, row->counting.steppers)
        save_for_restart(&deal, stepper.var, out);
    Block rewind = unshared(deal.restart);
    FOR_EACH (fold, row->folds)
        begin_fold(d, &fold, &deal, out);
    add_own_passes(d, &row->counting, count, deal.pass, out);
    FOR_EACH (fold, row->folds)
        end_fold(d, &fold, &deal, out);
    repeat_in_order_if_spoilt(loop, &deal, out);
    append_block(out, rewind);
    add_steps(row->counting.steppers, count, out);
}

static void note_locality(Dealing *d, RowLoop row) {
    VarList counters = d->iteration->parameters;
    Slopes last = slopes_along(d->iteration, LAST(counters));
    Slopes before = counters.count > 1 ? slopes_along(d->iteration, counters.items[counters.count - 2]) : last;
    ExprList accesses = accesses_in(row.counting.pass, false);
    row.slopes.is_guess = true;
    FOR_EACH (access, accesses)
        if (moves_to_neighbour(&row.slopes, access) && moves_far(&last, access)) {
            d->rows.coalesces = true;
            d->rows.beats_tiles |= moves_far(&before, access);
        }
}

static void deal_loop(Dealing *d, const Stmt *loop, Block *out) {
    RowLoop row;
    d->has_failed |= !examine_row_loop(d->plan, d->nest, d->iteration, loop, &row) ||
                     (d->folds += row.folds.count) > MOST_GROUP_FOLDS;
    if (d->has_failed)
        return;
    note_locality(d, row);
    deal_out(d, loop, &row, out);
}

static Block deal_block(Dealing *d, Block block) {
    Block out = {0};
    FOR_EACH (stmt, block) {
        if (stmt->kind == STMT_IF) {
            Block then = deal_block(d, stmt->body);
            PUSH(out, if_else(stmt->value, then, deal_block(d, stmt->other)));
            continue;
        }
        bool follows_store = stmt_at > 0 && is_store(block.items[stmt_at - 1]);
        if (!is_store(stmt) || !follows_store) /* one thread's stores keep their order */
            wait_if_output_is_touched(d, stmt, &out);
        if (stmt->kind == STMT_LOOP)
            deal_loop(d, stmt, &out);
        else
            PUSH(out, is_store(stmt) ? only_if(is_first_thread(d), block_of(stmt)) : stmt);
    }
    return out;
}

static const Expr *made_coherent(void *dealing, const Expr *expr, const Expr *original) {
    if (expr->kind != EXPR_DEREF || !may_be_output(dealing, original))
        return expr;
    Expr *coherent = duplicate(expr, sizeof *expr);
    coherent->space = SPACE_COHERENT;
    return coherent;
}

Rows schedule_rows(const Plan *plan, const Nest *nest, const Function *iteration) {
    if (!find_stmt(iteration->body, STMT_LOOP))
        return (Rows){0};
    Function *row = NEW(Function, .name = "row", .span = nest->span, .is_normal = true);
    FOR_EACH (counter, iteration->parameters)
        PUSH(row->parameters, counter);
    Dealing d = {plan, nest, iteration, .stores = accesses_in(iteration->body, true), .rows.function = row};
    d.thread = new_parameter(row, "thread");
    d.threads = new_parameter(row, "threads");
    Block body = deal_block(&d, iteration->body);
    if (d.has_failed)
        return (Rows){0};
    body = d.needs_coherence ? rewrite_block(&(Rewriter){&d, made_coherent, NULL}, body) : body;
    row->body = remove_dead_code(body, (VarList){0}, true);
    return d.rows;
}
