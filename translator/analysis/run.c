/* Statements in a symbolic run. */
#include "analysis/machine.h"

/* Expressions to evaluate before helpers are no longer looked into and loops no longer studied. */
enum { FUEL = 400000, FUEL_AMONG_BLURRED = 40000 };

static void assign_to(Machine *m, const Expr *target, Value value) {
    if (target->kind == EXPR_DEREF)
        access_memory(m, target, true);
    else
        store_in_variable(m, target, value);
}

typedef struct {
    Table values;
    const Context *context;
    bool has_left, has_stored;
} Branch;

static Branch run_branch(Machine *m, const Poly *condition, Block block, VarList *changed) {
    Machine before = *m;
    m->context = guarded(m->context, condition);
    run_block(m, block);
    Branch branch = {.context = m->context, .has_left = m->has_left, .has_stored = m->has_stored};
    for (int i = before.trail.count; i < m->trail.count; i++) {
        const Var *var = m->trail.items[i].var;
        map_set(&branch.values, var, map_get(&m->values, var));
        ADD_ONCE(*changed, var);
    }
    undo_changes(m, before.trail.count);
    m->context = before.context;
    m->has_stored = before.has_stored;
    m->has_left = false;
    return branch;
}

static Value value_in(const Machine *m, const Branch *branch, const Var *var) {
    const Value *value = map_get(&branch->values, var);
    return value ? *value : value_of(m, var);
}

static void run_if(Machine *m, const Stmt *stmt) {
    const Poly *condition = evaluate_condition(m, stmt->value);
    VarList changed = {0};
    Branch then = run_branch(m, condition, stmt->body, &changed);
    Branch otherwise = run_branch(m, negation(condition), stmt->other, &changed);
    const Branch *survivor = then.has_left ? &otherwise : otherwise.has_left ? &then : NULL;
    FOR_EACH (var, changed) {
        Value a = value_in(m, &then, var), b = value_in(m, &otherwise, var);
        /* Reading a variable that one branch left unset is undefined, so the other's value serves. */
        if (survivor || !a.count || !b.count)
            set_value(m, var, survivor ? value_in(m, survivor, var) : a.count ? a : b);
        else
            set_value(m, var, merge_values(m, var->type, condition, a, b));
    }
    m->context = survivor ? survivor->context : m->context;
    m->has_left = then.has_left && otherwise.has_left;
    m->has_stored = then.has_stored || otherwise.has_stored;
}

static void run_opaque(Machine *m, const Stmt *stmt) {
    FOR_EACH (argument, stmt->arguments)
        evaluate(m, argument);
    if (stmt->target)
        assign_to(m, stmt->target, (Value){0});
}

static void run_stmt(Machine *m, const Stmt *stmt) {
    m->stmt = stmt;
    switch (stmt->kind) {
    case STMT_DECLARE: set_value(m, stmt->target->var, (Value){0}); break;
    case STMT_ASSIGN: assign_to(m, stmt->target, evaluate(m, stmt->value)); break;
    case STMT_IF: run_if(m, stmt); break;
    case STMT_LOOP: run_loop(m, stmt); break;
    case STMT_BREAK: leave_loop(m); break;
    case STMT_EXTENT: run_extent(m, stmt); break;
    case STMT_DEVICE: run_device(m, stmt); break;
    case STMT_OPAQUE: run_opaque(m, stmt); break;
    case STMT_UPDATE:
    case STMT_CALL:
    case STMT_BLOCK:
    case STMT_EXIT: internal_error(stmt->span, "the symbolic run needs normalised IR");
    }
}

void run_block(Machine *m, Block block) {
    for (int i = 0; i < block.count && !m->has_left; i++)
        run_stmt(m, block.items[i]);
}

static bool is_formula(const Poly *p) {
    AtomList atoms = atoms_of(p, true);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_LOAD || atom->loop)
            return false;
    return true;
}

/* The host has the prologue's results, even those that no formula gives. */
static void settle(Machine *m) {
    VarList changed = changed_variables(m->subject->prologue);
    FOR_EACH (var, changed) {
        if (is_aggregate(var->type) || !is_followed(var->type))
            continue;
        const Poly *value = value_of(m, var).items[0];
        if (!is_formula(value))
            value =
                atom_poly(intern_atom((Atom){.kind = ATOM_SETTLED, .var = var, .type = var->type, .name = var->name}));
        set_value(m, var, scalar_value(value));
        map_set(&m->run->settled, var, value);
    }
}

const Poly *settled_value(const Run *run, const Var *var) {
    const Poly *value = map_get(&run->settled, var);
    return value ? value
                 : atom_poly(intern_atom((Atom){.kind = ATOM_INPUT, .var = var, .type = var->type, .name = var->name}));
}

static void enter_counter(Machine *m, Counter counter) {
    Loop *parent = (Loop *)m->context->loop;
    Loop *loop = NEW(Loop, .parent = parent, .depth = parent->depth + 1, .outside = m->context, .count = counter.count,
                     .stmt = loop_while(integer_constant(bool_type(), true), (Block){0}), .is_counted = true,
                     .slice_low = counter.slice_low, .slice_high = counter.slice_high);
    loop->counter = atom_poly(fresh_atom((Atom){.kind = ATOM_COUNTER, .loop = loop, .is_nonnegative = true}));
    PUSH(parent->children, loop);
    m->context = NEW(Context, .parent = m->context, .loop = loop, .is_loop_test = true,
                     .guard = at_least(shifted(counter.count, -1), loop->counter));
    set_value(m, counter.var, scalar_value(loop->counter));
}

Run *run_symbolically(const Subject *subject) {
    Run *run = NEW(Run, .root = NEW(Loop, .counter = constant(0), .count = constant(1), .is_counted = true));
    Machine m = {.subject = subject,
                 .run = run,
                 .context = NEW(Context, .loop = run->root),
                 .addressed = addressed_variables(subject->code),
                 .is_on_host = true,
                 .origins = NEW_ARRAY(Origins *, 1),
                 .fuel = subject->blurred.count ? FUEL_AMONG_BLURRED : FUEL};
    m.anywhere = subject->blurred.count ? unknown(&m, int64_type()) : NULL;
    run_block(&m, subject->prologue);
    settle(&m);
    m.is_on_host = false;
    FOR_EACH (counter, subject->counters)
        enter_counter(&m, counter);
    run_block(&m, subject->code);
    m.is_on_host = true;
    run_block(&m, subject->epilogue);
    return run;
}
