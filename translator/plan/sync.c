/* Finds what a host statement touches, so that no more than that need come back from the device. */
#include "ir/device.h"
#include "ir/liveness.h"
#include "passes/passes.h"
#include "plan/planner.h"

static bool is_compute_call(const Stmt *stmt) { return stmt->callee && stmt->callee->is_compute; }

static bool is_stray_call(const Stmt *stmt) {
    return is_device(stmt, DEVICE_MESSAGE) && stmt->variant == KILN_RT_STRAYS;
}

bool needs_finer_sync(Block code) {
    Block all = all_statements(code);
    FOR_EACH (stmt, all)
        if (is_compute_call(stmt) || is_stray_call(stmt) ||
            (stmt->kind == STMT_OPAQUE && stmt->effect != EFFECT_NONE) ||
            (stmt->kind == STMT_CALL && stmt->callee->reaches_out))
            return true;
    return false;
}

/* `return`, `break` and `continue` only end it early. */
static Block with_own_labels(Block code) {
    Block all = all_statements(code);
    Table inside = {0};
    FOR_EACH (stmt, all) {
        if (stmt->kind == STMT_EXIT && !map_get(&inside, stmt->label))
            code = block_of(labelled_block(stmt->label, code));
        map_set(&inside, stmt->label, stmt);
    }
    return code;
}

static bool touches_memory(const Planner *p, const Stmt *stmt) {
    ExprList all = all_expressions(block_of(stmt));
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_DEREF || (expr->var && !expr->var->is_temporary &&
                                         (expr->var->storage == STORAGE_GLOBAL || CONTAINS(p->escaping, expr->var) ||
                                          CONTAINS(p->on_device, expr->var))))
            return true;
    return stmt->kind == STMT_CALL || stmt->kind == STMT_OPAQUE || stmt->kind == STMT_DEVICE;
}

static const ComputeFunction *definition_of(const Planner *p, const Function *callee) {
    FOR_EACH (compute, p->plan->program->functions)
        if (compute->function == callee)
            return compute;
    return NULL;
}

/* Lets the statement's compute functions leave their data on the device, if the host can catch up after each. */
static void plan_sharing(const Planner *p, Block code, Sync *sync) {
    Block all = all_statements(code);
    bool has_called = false, is_possible = !p->function->is_eager;
    FOR_EACH (stmt, all) {
        sync->repeats |= has_called && stmt->kind != STMT_BLOCK && touches_memory(p, stmt);
        is_possible &= stmt->kind != STMT_LOOP;
        if (!is_compute_call(stmt))
            continue;
        const ComputeFunction *callee = definition_of(p, stmt->callee);
        is_possible &= callee ? !callee->unspliceable : !sync->callee || equal(sync->callee, stmt->callee->name);
        sync->callee = callee ? sync->callee : stmt->callee->name;
        has_called = true;
    }
    sync->shares = has_called && is_possible;
    sync->repeats &= sync->shares;
    sync->callee = sync->shares ? sync->callee : NULL;
}

static const Var *freed_variable(const Planner *p, Block code) {
    const Stmt *only = NULL;
    Block all = all_statements(code);
    FOR_EACH (stmt, all) {
        if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_DECLARE && (only || stmt->effect != EFFECT_FREES))
            return NULL;
        only = stmt->effect == EFFECT_FREES ? stmt : only;
    }
    const Expr *block = only ? only->arguments.items[0] : NULL;
    return block && block->kind == EXPR_VARIABLE && !is_in_memory(p, block->var) && !block->var->is_temporary
               ? block->var
               : NULL;
}

static bool may_be_on_device(const Planner *p, const Access *access) {
    const Var *object = host_object_of(access->base);
    if (!object)
        return true;
    return !object->value &&
           (object->storage == STORAGE_GLOBAL || CONTAINS(p->escaping, object) || CONTAINS(p->on_device, object));
}

void find_inputs(Footprint *footprint, Block code) {
    AtomList atoms = footprint_atoms(footprint);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_INPUT && is_live_before(code, atom->var, false) &&
            (!atom->var->is_temporary || atom->var->spelling))
            PUSH(footprint->inputs, atom->var);
}

static void find_footprint(Planner *p, Block code, Sync *sync) {
    Subject subject = {.code = lift_variables(p, code), .signed_wraps = p->plan->options.signed_wraps};
    Run *run = analyse(&subject);
    Footprint *footprint = &sync->footprint;
    *footprint = find_boxes(run, NULL);
    footprint->tests = tests_of_reliance(footprint);
    choose_extents(p, footprint);
    FOR_EACH (box, footprint->boxes) {
        if (sync->kind != SYNC_ALL && may_be_on_device(p, box->access))
            sync->kind = has_bounds(box) ? SYNC_FOOTPRINT : SYNC_ALL;
    }
    find_inputs(footprint, subject.code);
}

static bool is_plain_variable(const Planner *p, const Expr *expr) {
    return expr->kind == EXPR_VARIABLE && !is_in_memory(p, expr->var) && !expr->var->is_temporary;
}

static bool does_anything(const Planner *p, Block code, bool can_follow, Sync *sync) {
    Block all = all_statements(code);
    FOR_EACH (stmt, all) {
        int at = stmt->effect == EFFECT_CLEARS && can_follow ? INDEX_OF(code, stmt) : -1;
        const Stmt *next = at >= 0 && at + 1 < code.count ? code.items[at + 1] : NULL;
        if (next && next->kind == STMT_ASSIGN && same_expr(next->value, stmt->target) &&
            is_plain_variable(p, next->target))
            PUSH(sync->cleared, next->target->var);
        else if ((stmt->kind == STMT_OPAQUE && stmt->effect != EFFECT_NONE) || is_stray_call(stmt))
            return true;
    }
    return find_unnameable(code) != NULL;
}

static void find_needs(Planner *p, Block code, bool can_follow, Sync *sync) {
    can_follow &= !find_stmt(code, STMT_CALL); /* a helper's variables have no name here */
    code = normalise(with_own_labels(sync->shares ? without_compute_calls(code) : code));
    if (does_anything(p, code, can_follow, sync))
        sync->kind = SYNC_ALL, sync->cleared.count = 0;
    else
        find_footprint(p, code, sync);
    VarList changed = changed_variables(code);
    FOR_EACH (input, sync->footprint.inputs)
        if (sync->repeats && CONTAINS(changed, input)) /* the footprint cannot be worked out anew half way */
            sync->kind = SYNC_ALL;
}

Sync plan_sync(Planner *p, Block code, bool can_follow) {
    Sync sync = {.freed = freed_variable(p, code)};
    if (sync.freed) {
        sync.kind = SYNC_FREES;
        return sync;
    }
    plan_sharing(p, code, &sync);
    find_needs(p, code, can_follow, &sync);
    return sync;
}
