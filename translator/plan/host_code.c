/* Decides where in a compute function's text the host catches up with the device, and which variables it must watch. */
#include "plan/regions.h"

static bool holds_work(const Step *step) {
    FOR_EACH (child, step->children)
        if (holds_work(child))
            return true;
    return step->nest || step->region;
}

static bool is_header(const Outline *outline) { return outline->kind == OUTLINE_ON_ENTRY; }

/* Whether all the text that the step changes can be changed. */
static bool can_splice(const Step *step, const Outline *parent) {
    bool has_sync = step->sync.kind != SYNC_NONE || step->sync.callee;
    FOR_EACH (child, step->children)
        if (!can_splice(child, step->outline))
            return false;
    return !has_sync || (is_header(step->outline) ? parent : step->outline)->is_spliceable;
}

static void forget_syncs(Step *step) {
    step->sync = (Sync){0};
    FOR_EACH (child, step->children)
        forget_syncs(child);
}

static void plan_syncs(Planner *p, Step *step) {
    Block code = step->outline->ir->body;
    if (step->region)
        plan_region_syncs(p, step->region->pieces);
    if (step->nest || step->region)
        return;
    /* A loop is synchronised once, ahead of all its passes, unless only some of them may need it. */
    bool is_split =
        holds_work(step) || (step->children.count && (step->outline->kind != OUTLINE_LOOP || needs_finer_sync(code)));
    FOR_EACH (child, step->children)
        if (is_split)
            plan_syncs(p, child);
    /* A jump may land inside the statement, past anything that is put before it. */
    if (holds_work(step) || (is_split && (p->function->source->has_jumps || can_splice(step, step->outline))))
        return;
    step->children.count = 0;
    bool is_simple =
        step->outline->kind <= OUTLINE_DECLARATION && step->outline->is_spliceable && !step->outline->children.count;
    step->sync = plan_sync(p, code, is_simple);
}

static VarList reachable_locals(const Planner *p) {
    VarList locals = {0};
    VarList all = mentioned_variables(p->function->source->function->body);
    FOR_EACH (var, all)
        if (var->storage == STORAGE_LOCAL &&
            (CONTAINS(p->on_device, var) || CONTAINS(p->escaping, var) || var->is_sized_array))
            PUSH(locals, var);
    return locals;
}

/* A device's copy of a local variable must not be fetched once the variable is gone. Returns false if one cannot be
 * watched. What is declared and ends between two nests needs no watching. */
static bool guard_locals(Step *step, VarList locals) {
    if (step->nest || step->region)
        return true;
    bool works = true;
    bool is_live_across_work = holds_work(step) || needs_finer_sync(step->outline->ir->body);
    FOR_EACH (child, step->children) {
        const Outline *outline = child->outline;
        VarList declared = child->children.count || child->nest || child->region
                               ? (VarList){0}
                               : declared_variables(outline->ir->body);
        FOR_EACH (var, declared) {
            if (!CONTAINS(locals, var) || !is_live_across_work)
                continue;
            works &= outline->kind == OUTLINE_DECLARATION && outline->is_spliceable && !outline->may_be_skipped &&
                     !var->is_temporary;
            PUSH(child->guarded, var);
        }
        works &= guard_locals(child, locals);
    }
    return works;
}

static void forget_guards(Step *step) {
    step->guarded.count = 0;
    FOR_EACH (child, step->children)
        forget_guards(child);
}

void plan_host_code(Planner *p) {
    FunctionPlan *function = p->function;
    VarList locals = reachable_locals(p);
    FOR_EACH (parameter, function->source->function->parameters)
        if (CONTAINS(locals, parameter))
            PUSH(function->guarded, parameter);
    function->is_eager = !guard_locals(function->body, locals) ||
                         (function->source->has_jumps && locals.count > function->guarded.count) ||
                         function->source->has_unseen_scopes;
    if (function->is_eager)
        forget_guards(function->body);
    plan_syncs(p, function->body);
    /* With nowhere to catch up before some statement, the host catches up on entry and after every nest instead. */
    if (!can_splice(function->body, function->body->outline) || function->body->sync.kind != SYNC_NONE) {
        function->is_eager = true;
        forget_guards(function->body);
    }
    if (function->is_eager)
        forget_syncs(function->body);
}
