/* Finds the footprint of a whole call. A function that is one nest needs none: the runtime rehearses it instead. */
#include "plan/turn.h"

#include "passes/passes.h"

enum { MOST_STATEMENTS = 600 }; /* beyond this, the analysis would be felt in every translation */

static bool is_arithmetic(StmtKind kind) {
    return kind == STMT_DECLARE || kind == STMT_ASSIGN || kind == STMT_IF || kind == STMT_BLOCK || kind == STMT_EXIT ||
           kind == STMT_EXTENT;
}

static bool touches_only_locals(Block code) {
    Block statements = all_statements(code);
    FOR_EACH (stmt, statements)
        if (!is_arithmetic(stmt->kind))
            return false;
    ExprList expressions = all_expressions(code);
    FOR_EACH (expr, expressions)
        if (expr->kind == EXPR_DEREF || (expr->var && expr->var->storage == STORAGE_GLOBAL))
            return false;
    return true;
}

/* A scan would read, at length, what earlier calls may not have written yet. */
static bool scans(const Footprint *footprint) {
    AtomList atoms = footprint_atoms(footprint);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_SCAN_LOW || atom->kind == ATOM_SCAN_HIGH)
            return true;
    return false;
}

static bool can_rehearse(const Nest *nest) { return !nest->survey && !scans(&nest->footprint); }

static bool is_one_nest(const FunctionPlan *function) {
    const Step *body = function->body;
    if (body->nest)
        return can_rehearse(body->nest);
    int nests = 0;
    FOR_EACH (step, body->children) {
        nests += step->nest != NULL;
        if (step->nest ? !can_rehearse(step->nest)
                       : step->sync.kind != SYNC_NONE || !touches_only_locals(step->outline->ir->body))
            return false;
    }
    return nests == 1 && !function->is_eager && !function->source->has_jumps;
}

/* Whether the analysis sees all the memory that the code touches. */
static bool is_transparent(Block code, bool *has_effects) {
    Block all = all_statements(code);
    FOR_EACH (stmt, all) {
        if (stmt->kind == STMT_CALL || (stmt->kind == STMT_OPAQUE && stmt->effect != EFFECT_NONE))
            return false;
        *has_effects |= !is_arithmetic(stmt->kind) && stmt->kind != STMT_LOOP && stmt->kind != STMT_BREAK &&
                        stmt->kind != STMT_UPDATE;
    }
    return all.count <= MOST_STATEMENTS && !find_unnameable(code);
}

static bool is_known_on_entry(const Function *function, const Var *input) {
    const Var *named = input->object ? input->object : input;
    if (named->storage == STORAGE_GLOBAL)
        return named->value || named->naming == NAMED_IN_FILE || named->naming == NAMED_BY_LINKER;
    return CONTAINS(function->parameters, named);
}

static Footprint *whole_footprint(const Planner *p, Block code) {
    /* No extent has been declared when the footprint is asked for. */
    FunctionPlan aside = *p->function;
    Planner planner = *p;
    planner.function = &aside;
    planner.extents = (StringList){0};

    Subject subject = {.code = lift_variables(&planner, code), .signed_wraps = p->plan->options.signed_wraps};
    Run *run = analyse(&subject);
    if (run->stray_call)
        return NULL;
    Footprint *footprint = NEW(Footprint, .boxes = {0});
    *footprint = find_boxes(run, NULL);
    footprint->tests = tests_of_reliance(footprint);
    choose_extents(&planner, footprint);
    find_inputs(footprint, subject.code);
    FOR_EACH (input, footprint->inputs)
        if (!is_known_on_entry(p->function->source->function, input))
            return NULL;
    FOR_EACH (box, footprint->boxes)
        if (!box->access->base || box->table >= 0)
            return NULL;
    return scans(footprint) ? NULL : footprint;
}

void plan_turn(Planner *p) {
    FunctionPlan *function = p->function;
    const ComputeFunction *source = function->source;
    function->turn.is_one_nest = source->can_move && is_one_nest(function);
    if (function->turn.is_one_nest || source->has_jumps || source->has_unseen_scopes ||
        all_statements(source->function->body).count > MOST_STATEMENTS)
        return;
    Block code = normalise(source->function->body);
    if (is_transparent(code, &function->turn.has_effects))
        function->turn.footprint = whole_footprint(p, code);
}
