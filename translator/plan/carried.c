/* Sorts the variables that a loop changes: counters, private ones, folds, and those that forbid running it in parallel.
 */
#include "analysis/bounds.h"
#include "ir/liveness.h"
#include "passes/passes.h"
#include "plan/planner.h"

const Fold *fold_of(const Candidate *c, const Var *var) {
    for (int i = 0; i < c->folds.count; i++)
        if (c->folds.items[i].var == var)
            return &c->folds.items[i];
    return NULL;
}

VarList scanned_variables(const Candidate *c) {
    VarList scanned = {0};
    FOR_EACH (fold, c->folds)
        if (fold.is_scan)
            PUSH(scanned, fold.var);
    return scanned;
}

static bool blame_variable(Candidate *c, const Var *var, const char *fix) {
    Span set = c->loop->span, read = set;
    Block all = all_statements(one_pass(c->loop));
    FOR_EACH_REVERSED (stmt, all) {
        if (stmt->target && root_variable(stmt->target) == var && stmt->span.file)
            set = stmt->span;
        if (stmt->span.file &&
            ((stmt->value && mentions(stmt->value, var)) || (is_store(stmt) && mentions(stmt->target, var))))
            read = stmt->span;
    }
    obstruct(&c->obstacle, set, "'%s' is set at line %d, and the next iteration reads it at line %d; %s", var->name,
             set.line, read.line, fix);
    c->obstacle.carried = var;
    return false;
}

static bool changes_order_of_sum(const Fold *fold) {
    return fold->kind == FOLD_OPERATOR && fold->var->type->kind == TYPE_FLOAT;
}

/* As in `x[i] > best && table[x[i]]`: the read's bounds would rest on a value that a part of the iterations lacks. */
static bool is_bounded_by(const Access *access, const Var *var) {
    AtomList placing = atoms_of(access->offset, true);
    PolyList facts = facts_in(access->context);
    FOR_EACH (fact, facts) {
        AtomList atoms = atoms_of(fact, false);
        bool has_var = false, has_place = false;
        FOR_EACH (atom, atoms) {
            has_var |= atom->var == var;
            has_place |= atom->loop && CONTAINS(placing, atom);
        }
        if (has_var && has_place)
            return true;
    }
    return false;
}

static bool add_fold(Candidate *c, const Var *var, VarList watched) {
    VarList addressed = addressed_variables(c->subject.code);
    Fold fold = CONTAINS(addressed, var) ? (Fold){0} : find_fold(one_pass(c->loop), var, watched);
    if (fold.kind == FOLD_NONE)
        return blame_variable(c, var, "compute it from the loop's counter, or set it afresh in each iteration");
    if (c->planner->plan->options.ordered_sums && changes_order_of_sum(&fold))
        return blame_variable(c, var, "--ordered-sums keeps that order");
    FOR_EACH (access, c->run->accesses)
        if (CONTAINS(fold.speculated, access->expr) && is_bounded_by(access, var))
            return blame_variable(c, var, "only that keeps a subscript in range; test the other condition first");
    PUSH(c->folds, fold);
    return true;
}

/* The survey computes the scan alone, from memory as it was before the loop. */
static bool can_survey(Candidate *c, const Var *var) {
    VarList wanted = {0};
    PUSH(wanted, var);
    Block slice = remove_dead_code(c->subject.code, wanted, false);
    VarList needed = mentioned_variables(slice), addressed = addressed_variables(c->subject.code);
    if (find_stmt(slice, STMT_DEVICE))
        return blame_variable(c, var,
                              "its running value comes from recursion or an atomic; compute that in a loop of its own");
    FOR_EACH (other, needed) {
        const Fold *fold = other == var ? NULL : fold_of(c, other);
        if ((fold && fold->kind != FOLD_LAST) || (CONTAINS(addressed, other) && other->storage == STORAGE_LOCAL))
            return blame_variable(
                c, var,
                format("its running value depends on '%s' too; compute that in a loop of its own", other->name));
    }
    ExprList loads = all_expressions(slice);
    FOR_EACH (access, c->run->accesses)
        access->is_relied_on |= CONTAINS(loads, access->expr);
    return true;
}

/* As in `out[count + k] = ...; count += length[i];`, where only the call shows that no length is negative. */
static bool steers_a_store(const Candidate *c, const Var *var) {
    FOR_EACH (access, c->run->accesses) {
        AtomList atoms = atoms_of(access->is_write ? access->offset : NULL, false);
        FOR_EACH (atom, atoms)
            if (atom->var == var && atom->kind == ATOM_UNKNOWN && atom->loop->depth == 1)
                return true;
    }
    return false;
}

static bool is_a_subscript(const Candidate *c, const Growth *growth) {
    FOR_EACH (access, c->run->accesses) {
        AtomList atoms = atoms_of(unwrapped(access->offset, 4), false);
        if (CONTAINS(atoms, sole_atom(growth->sofar)))
            return true;
    }
    return false;
}

/* The ends of a sum that goes round, such as a phase, say nothing of the values between. A subscript does not. */
static VarList scans_with_totals(const Candidate *c, VarList scanned) {
    const Loop *loop = c->run->root->children.items[0];
    VarList kept = {0};
    FOR_EACH (var, scanned) {
        bool may_go_round = false;
        FOR_EACH (growth, loop->growths)
            may_go_round |= growth.var == var && growth.may_wrap && !is_a_subscript(c, &growth);
        if (!may_go_round)
            PUSH(kept, var);
    }
    return kept;
}

static bool check_scans(Candidate *c) {
    VarList scanned = scanned_variables(c);
    FOR_EACH (var, scanned)
        if (fold_of(c, var)->kind == FOLD_OPERATOR && fold_of(c, var)->op == OP_ADD && steers_a_store(c, var))
            PUSH(c->subject.rising, var);
    if (scanned.count) {
        c->subject.scans = scans_with_totals(c, scanned);
        c->run = analyse(&c->subject);
    }
    FOR_EACH (var, scanned)
        if (!can_survey(c, var))
            return false;
    return true;
}

bool classify_variables(Candidate *c) {
    const Loop *loop = c->run->root->children.items[0];
    c->folds.count = 0;
    if (!loop->is_counted) {
        obstruct(&c->obstacle, c->loop->value->span.file ? c->loop->value->span : c->loop->span,
                 "its number of iterations is not known when it starts; "
                 "compare an integer counter with a bound that the loop does not change");
        c->obstacle.is_uncounted = true;
        return false;
    }
    VarList carried = carried_variables(c->loop), changed = changed_variables(c->subject.code), watched = {0};
    VarList addressed = addressed_variables(c->subject.code), declared = declared_variables(c->subject.code);
    FOR_EACH (var, addressed)
        if (var->storage == STORAGE_LOCAL && !CONTAINS(declared, var))
            return blame_variable(c, var, "declare it inside the loop");
    FOR_EACH (var, changed)
        if (CONTAINS(carried, var) || CONTAINS(c->live, var))
            PUSH(watched, var);
    FOR_EACH (var, watched) {
        const Induction *induction = induction_of(loop, var);
        if (induction && !induction->step->loop)
            continue;
        if (CONTAINS(carried, var) && add_fold(c, var, watched))
            continue;
        if (CONTAINS(carried, var) && !is_listed(c->loop->privates, var->name))
            return false;
        if (CONTAINS(c->live, var))
            PUSH(c->folds, (Fold){.var = var, .kind = FOLD_LAST});
    }
    return check_scans(c);
}
