/* Takes one loop from normalised IR to a nest, or finds what stands in the way. */
#include "ir/device.h"
#include "ir/liveness.h"
#include "ir/verify.h"
#include "passes/passes.h"
#include "plan/planner.h"

enum { MOST_RECURRENCES = 4 };

bool obstruct(Obstacle *obstacle, Span span, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    *obstacle = (Obstacle){.span = span, .message = format_list(pattern, arguments)};
    va_end(arguments);
    return false;
}

void record_refusal(Planner *p, Span loop, Obstacle obstacle) {
    PUSH(p->plan->refusals, (Refusal){loop, obstacle.span, obstacle.message, obstacle.note_span, obstacle.note});
}

static bool can_run_on_device(Block code, Obstacle *obstacle) {
    const Stmt *loop = LAST(code), *opaque = find_stmt(code, STMT_OPAQUE), *jump = find_stmt(code, STMT_EXIT);
    if (opaque) {
        obstruct(obstacle, opaque->span, "%s", opaque->reason);
        obstacle->is_error = opaque->is_impossible && loop->is_asserted;
        return false;
    }
    Block all = all_statements(code);
    FOR_EACH (stmt, all)
        if (needs_grid(stmt))
            return obstruct(obstacle, stmt->span, "this has a meaning only in a grid kernel");
    if (jump)
        return obstruct(obstacle, jump->span, "%s, so its iterations are not known beforehand", jump->label->reason);
    Block breaks = own_breaks(one_pass(loop));
    if (breaks.count)
        return obstruct(obstacle, breaks.items[0]->span,
                        "'break' ends it early, so its iterations are not known beforehand; "
                        "record the result and let the loop run on");
    const Var *hidden = find_unnameable(code);
    return !hidden || obstruct(obstacle, hidden->span,
                               "the static variable '%s' cannot be reached from the loop's function; "
                               "move it to file scope there",
                               hidden->name);
}

static bool has_plain_prologue(Candidate *c) {
    Block prologue = c->subject.prologue;
    VarList declared = declared_variables(prologue), used = mentioned_variables(c->subject.code);
    VarList addressed = addressed_variables(c->subject.code);
    bool is_plain = !has_store(prologue) && !find_stmt(prologue, STMT_DEVICE) && !find_stmt(prologue, STMT_LOOP) &&
                    !addressed_variables(prologue).count;
    FOR_EACH (var, declared)
        is_plain &= !CONTAINS(used, var) || (!is_aggregate(var->type) && !CONTAINS(addressed, var));
    return is_plain || obstruct(&c->obstacle, c->loop->span,
                                "its initialiser does more than set numbers and pointers; move that before the loop");
}

static VarList possible_folds(const Stmt *loop) {
    VarList carried = carried_variables(loop), folds = {0};
    FOR_EACH (var, carried)
        if (!mentions(loop->value, var))
            PUSH(folds, var);
    return folds;
}

/* Normalised code that ends in a loop. Returns false, with an obstacle, if it could be no nest whatever its loops. */
static bool prepare_candidate(Candidate *c, Planner *p, Block code, Surroundings around) {
    *c = (Candidate){.planner = p, .subject.signed_wraps = p->plan->options.signed_wraps, .loop = LAST(code)};
    if (!can_run_on_device(code, &c->obstacle))
        return false;
    code = lift_variables(p, privatise_scratch(c, code, around));
    VarList changed = changed_variables(code), declared = declared_variables(code);
    FOR_EACH (var, changed)
        if (!CONTAINS(declared, var) && outlives(p, around, var))
            PUSH(c->live, var);
    const Stmt *tidied = unroll_accumulators(narrow_loads(block_of(LAST(code))).items[0]);
    promote_cells(c, (Block){code.items, code.count - 1, 0}, tidied);
    Block loop = hoist_real_bounds(c->subject.code, &c->subject.prologue, (VarList){0});
    loop = expose_calls(loop, possible_folds(loop.items[0]));
    c->subject.code = remove_dead_code(loop, c->live, true);
    verify(c->subject.code, "preparing a nest");
    if (!c->subject.code.count)
        return obstruct(&c->obstacle, c->loop->span, "it changes nothing that is used afterwards");
    c->loop = c->subject.code.items[0];
    return has_plain_prologue(c);
}

static bool is_parallel(Candidate *c) {
    c->subject.scans = c->subject.rising = (VarList){0};
    c->subject.unstable = (ExprList){0};
    c->run = analyse(&c->subject);
    if (c->run->stray_call && !c->loop->is_asserted)
        return obstruct(&c->obstacle, c->run->stray_call->span,
                        "this call through a pointer may lead to any function; take the pointer from a const table, or "
                        "put KILN_PARALLEL before the loop");
    return classify_variables(c) && choose_parallel_loops(c);
}

static void try_rewrite(Candidate *c, bool (*rewrite)(Candidate *c)) {
    Candidate trial = *c;
    trial.folds.count = trial.folds.capacity = 0;
    int refusals = c->planner->plan->refusals.count;
    if (rewrite(&trial) && is_parallel(&trial))
        *c = trial;
    c->planner->plan->refusals.count = refusals;
}

/* An assertion hides the obstacle by which updates in disguise are found. They may run in any order, as it says, but
 * not at the same time. */
static void reveal_updates(Candidate *c) {
    bool is_asserted = false;
    FOR_EACH (loop, c->parallel)
        is_asserted |= loop->stmt->is_asserted;
    if (!is_asserted)
        return;
    try_rewrite(c, rewrite_spread_scatters);
    try_rewrite(c, rewrite_extremes_of_bins);
}

Nest *plan_nest(Planner *p, Block code, Surroundings around, Obstacle *obstacle) {
    Candidate c;
    if (!prepare_candidate(&c, p, code, around)) {
        *obstacle = c.obstacle;
        record_refusal(p, LAST(code)->span, *obstacle);
        return NULL;
    }
    for (int attempt = 0; !is_parallel(&c); attempt++) {
        if (attempt == 0)
            *obstacle = c.obstacle;
        if (attempt == MOST_RECURRENCES || !rewrite_recurrence(&c)) {
            record_refusal(p, LAST(code)->span, *obstacle);
            return NULL;
        }
    }
    reveal_updates(&c);
    return build_nest(&c);
}
