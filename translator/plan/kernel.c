/* Makes the function that runs one iteration: the loop, with each parallel level replaced by one of its passes. */
#include "analysis/updates.h"
#include "ir/liveness.h"
#include "ir/verify.h"
#include "passes/passes.h"
#include "plan/assembly.h"

static const Expr *first_iteration(const Assembly *a) {
    const Expr *number = variable(a->counters.items[0]);
    FOR_EACH (count, a->nest->inner_counts)
        number =
            binary(OP_ADD, binary(OP_MULTIPLY, number, variable(count)), variable(a->counters.items[count_at + 1]));
    return number;
}

static void repeat(const Assembly *a, Block pass, Block *out) {
    const Var *length = a->length;
    PUSH(*out, assign(a->iteration, first_iteration(a)));
    PUSH(pass, assign(a->iteration, binary(OP_ADD, a->iteration, integer_constant(int64_type(), 1))));
    const Expr *left = variable(new_temporary("left", int64_type(), length->span));
    PUSH(pass, assign(left, binary(OP_SUBTRACT, left, integer_constant(int64_type(), 1))));
    PUSH(*out, declare(left->var));
    PUSH(*out, assign(left, variable(length)));
    PUSH(*out, NEW(Stmt, .kind = STMT_LOOP, .value = binary(OP_GREATER, left, zero_of(int64_type())), .body = pass,
                   .is_independent = true));
}

static void add_one_pass(Assembly *a, int dimension, const Stmt *stmt, Block *out) {
    const Loop *loop = a->c->parallel.items[dimension];
    VarList carried = carried_variables(loop->stmt);
    FOR_EACH (induction, loop->inductions) {
        const Expr *step = map_get(&a->steps, &loop->inductions.items[induction_at]);
        const Fold *fold = fold_of(a->c, induction.var);
        if (step && CONTAINS(carried, induction.var) && (!fold || fold->kind == FOLD_LAST))
            PUSH(*out, advance(induction.var, variable(a->counters.items[dimension]), hand_over(a, step)));
    }
    Block pass = {0};
    append_block(&pass, stmt->other);
    append_block(&pass, stmt->body);
    if (a->length && loop == LAST(a->c->parallel))
        repeat(a, pass, out);
    else
        append_block(out, pass);
}

static void specialise(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    Assembly *a = context;
    FOR_EACH (loop, a->c->parallel)
        if (loop->stmt == original) {
            add_one_pass(a, loop_at, stmt, out);
            return;
        }
    FOR_EACH (access, a->c->run->accesses)
        if (a->c->updates.count && access->stmt == original && access->is_write && access->bins) {
            Stmt *update = copy_stmt(as_update(original));
            update->target = stmt->target;
            update->value = rewrite_expr(&(Rewriter){a, placed, NULL}, update->value);
            update->bins = access->bins;
            PUSH(*out, update);
            return;
        }
    if (stmt->kind == STMT_EXTENT)
        keep_promise(a, stmt, original, out);
    else if (!add_contested_store(a, stmt, original, out))
        add_with_flags(a, stmt, original, out);
}

static bool is_in_state(const Assembly *a, const Var *var) {
    FOR_EACH (slot, a->slots)
        if (var == slot.flag_var || var == (slot.last_var ? slot.last_var : slot.fold->var))
            return true;
    VarList ids = id_variables(a->c->ids);
    return CONTAINS(a->counters, var) || var == a->length || CONTAINS(ids, var) ||
           (a->shared_memory && var == a->shared_memory->var);
}

Block bind_variables(Assembly *a, Block body) {
    VarList mentioned = mentioned_variables(body), declared = declared_variables(body),
            changed = changed_variables(body);
    VarList carried = a->nest->grid ? (VarList){0} : carried_variables(a->c->loop);
    Table values = {0};
    Block bound = {0};
    FOR_EACH (var, mentioned) {
        if (var->storage != STORAGE_LOCAL || CONTAINS(declared, var) || is_in_state(a, var))
            continue;
        if (!CONTAINS(changed, var)) {
            map_set(&values, var, hand_over(a, variable(var)));
            continue;
        }
        PUSH(bound, declare(var));
        if (CONTAINS(carried, var) && induction_of(a->c->run->root->children.items[0], var))
            PUSH(bound, assign(variable(var), hand_over(a, variable(var))));
    }
    append_block(&bound, substitute(&values, body));
    return bound;
}

/* A survey only reads, and so has no checks, stack or messages. */
static Block build_body(Assembly *a, bool is_survey) {
    Block body = block_of(declare(a->iteration->var));
    PUSH(body, assign(a->iteration, first_iteration(a)));
    append_block(&body, rewrite_block(&(Rewriter){a, placed, specialise}, a->c->subject.code));
    if (!is_survey)
        body = with_logs(a, use_stack(with_race_checks(a, with_checks(a, body))));
    if (find_stmt(body, STMT_EXIT))
        body = structure_jumps(block_of(labelled_block(a->failed, body)));
    VarList wanted = {0};
    FOR_EACH (slot, a->slots) {
        PUSH(wanted, slot.last_var ? slot.last_var : slot.fold->var);
        if (slot.flag_var)
            PUSH(wanted, slot.flag_var);
    }
    body = bind_variables(a, remove_dead_code(body, wanted, true));
    verify(body, "building a kernel");
    return body;
}

void build_kernels(Assembly *a) {
    a->nest->kernel.iteration = with_state(a, build_body(a, false), false);
    if (a->nest->survey)
        a->nest->survey->iteration = with_state(a, build_body(a, true), true);
    a->length = new_temporary("length", int64_type(), a->nest->span);
    a->nest->kernel.stretch = with_state(a, build_body(a, false), false);
    if (a->nest->survey)
        a->nest->survey->stretch = with_state(a, build_body(a, true), true);
}
