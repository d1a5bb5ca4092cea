/* A grid kernel as a nest: its body is analysed as if it stood in a loop for each identifier that it asks for. */
#include "plan/grid.h"

#include "analysis/bounds.h"
#include "ir/device.h"
#include "passes/passes.h"

typedef struct {
    Grid *grid;
    GridIds ids;
    bool asks_global[3], asks_parts[3]; /* the parts are the local and the group id */
    Table answers;                      /* by the variable that they are given in */
} IdUse;

static const Var *launch_number(const char *name, int dimension, Span span) {
    Var *var = new_temporary(format("%s_%c", name, "xyz"[dimension]), int32_type(), span);
    var->spelling = format("kiln_%s[%d]", name, dimension);
    intern_atom((Atom){.kind = ATOM_INPUT, .var = var, .type = var->type, .name = var->name, .is_nonnegative = true});
    return var;
}

static IdUse name_ids(Block body, Span span) {
    IdUse n = {.grid = NEW(Grid, .word_bytes = 0)};
    for (int d = 0; d < 3; d++) {
        n.grid->groups[d] = launch_number("groups", d, span);
        n.grid->threads[d] = launch_number("threads", d, span);
        n.ids.global[d] = new_temporary(format("global_%c", "xyz"[d]), int32_type(), (Span){0});
        n.ids.local[d] = new_temporary(format("local_%c", "xyz"[d]), int32_type(), (Span){0});
        n.ids.group[d] = new_temporary(format("group_%c", "xyz"[d]), int32_type(), (Span){0});
    }
    Block all = all_statements(body);
    FOR_EACH (stmt, all)
        for (int d = 0; d < 3 && is_device(stmt, DEVICE_ID); d++) {
            bool is_asked = stmt->arguments.items[0]->kind != EXPR_CONSTANT || stmt->arguments.items[0]->integer == d;
            n.asks_global[d] |= is_asked && stmt->variant == ID_GLOBAL;
            n.asks_parts[d] |= is_asked && (stmt->variant == ID_LOCAL || stmt->variant == ID_GROUP);
        }
    return n;
}

static const Expr *id_value(const IdUse *n, Id id, int d) {
    const Var *const variables[] = {[ID_GLOBAL] = n->ids.global[d],
                                    [ID_LOCAL] = n->ids.local[d],
                                    [ID_GROUP] = n->ids.group[d],
                                    [ID_GROUP_SIZE] = n->grid->threads[d],
                                    [ID_GROUP_COUNT] = n->grid->groups[d]};
    if (id != ID_GLOBAL || !n->asks_parts[d])
        return variable(variables[id]);
    return binary(OP_ADD, binary(OP_MULTIPLY, variable(variables[ID_GROUP]), variable(variables[ID_GROUP_SIZE])),
                  variable(variables[ID_LOCAL]));
}

static const Expr *id_asked_for(const IdUse *n, const Stmt *question) {
    const Expr *value = id_value(n, (Id)question->variant, 2);
    for (int d = 1; d >= 0; d--)
        value = select_between(binary(OP_EQUAL, question->arguments.items[0], integer_constant(int32_type(), d)),
                               id_value(n, (Id)question->variant, d), value);
    return value;
}

static void answer_id(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const IdUse *n = context;
    if (stmt->target && map_get(&n->answers, stmt->target->var))
        return;
    PUSH(*out, is_device(stmt, DEVICE_ID) ? assign(stmt->target, id_asked_for(n, stmt)) : stmt);
}

/* An answer stands where it is used, unless recursion saves the variable that it was put in. */
static Block with_ids(IdUse *n, Block body) {
    Block all = find_device(body, DEVICE_RESTORE) ? (Block){0} : all_statements(body);
    FOR_EACH (stmt, all)
        if (is_device(stmt, DEVICE_ID) && stmt->arguments.items[0]->kind == EXPR_CONSTANT)
            map_set(&n->answers, stmt->target->var, id_asked_for(n, stmt));
    return substitute(&n->answers, rewrite_block(&(Rewriter){n, NULL, answer_id}, body));
}

static const Poly *input(const Var *var) { return settled_value(&(Run){0}, var); }

static const Poly *slice_end(AtomKind kind) {
    return atom_poly(intern_atom((Atom){.kind = kind, .is_nonnegative = true}));
}

/* A slice is a run of groups. It covers all of a dimension unless it stays within one step of the next. */
static Counter group_counter(const IdUse *n, int d, const Poly *stride) {
    const Poly *count = input(n->grid->groups[d]), *outer = times(stride, count);
    const Poly *first = slice_end(ATOM_FIRST), *last = slice_end(ATOM_LAST);
    const Poly *stays = at_least(quotient(first, outer), quotient(last, outer));
    return (Counter){n->ids.group[d], count, choice(stays, modulo(quotient(first, stride), count), constant(0)),
                     choice(stays, modulo(quotient(last, stride), count), shifted(count, -1))};
}

static void add_counters(const IdUse *n, Subject *subject) {
    const Poly *row = input(n->grid->groups[0]);
    const Poly *strides[] = {constant(1), row, times(row, input(n->grid->groups[1]))};
    for (int d = 2; d >= 0; d--) {
        Counter group = group_counter(n, d, strides[d]);
        const Poly *size = input(n->grid->threads[d]);
        if (n->asks_parts[d]) {
            PUSH(subject->counters, group);
            PUSH(subject->counters, (Counter){n->ids.local[d], size, NULL, NULL});
        } else if (n->asks_global[d]) {
            PUSH(subject->counters, (Counter){n->ids.global[d], times(group.count, size), times(group.slice_low, size),
                                              shifted(times(shifted(group.slice_high, 1), size), -1)});
        }
    }
}

static void drop_caution(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (!stmt->is_caution)
        PUSH(*out, stmt);
}

/* Each thread has its own copy of a parameter that it changes or points to. */
static Block with_own_parameters(const Function *function, Block body) {
    VarList changed = changed_variables(body), addressed = addressed_variables(body);
    Table copies = {0};
    Block out = {0};
    FOR_EACH (parameter, function->parameters)
        if (CONTAINS(changed, parameter) || CONTAINS(addressed, parameter))
            map_set(&copies, parameter, define_temporary(&out, parameter->name, variable(parameter)));
    append_block(&out, substitute(&copies, body));
    return out;
}

static bool can_run(Planner *p, Block body) {
    const Function *function = p->function->source->function;
    Block all = all_statements(body);
    int errors = p->diagnostics->errors;
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_OPAQUE)
            report_in_kernel(p, stmt->span, stmt->reason);
    const Var *hidden = find_unnameable(body);
    if (hidden)
        report_in_kernel(
            p, hidden->span,
            format("the static variable '%s' cannot be reached from it; move that to file scope", hidden->name));
    if (function->result)
        report_in_kernel(p, function->span,
                         "it returns a value; make it 'void', and store its results through a pointer");
    return p->diagnostics->errors == errors && !find_stmt(body, STMT_OPAQUE) && !hidden;
}

static bool knows_shared_sizes(Planner *p, const Candidate *c) {
    Block all = all_statements(c->subject.code);
    bool knows_all = true;
    FOR_EACH (stmt, all) {
        const Var *var = is_device(stmt, DEVICE_SHARE) ? stmt->arguments.items[0]->var : NULL;
        const Poly *bytes = map_get(&c->run->shared_bytes, var);
        if (!var || (bytes && !bytes->loop))
            continue;
        report_in_kernel(p, stmt->span,
                         format("the size of '%s' is not known at the launch; make it of constants, group sizes and "
                                "scalar parameters",
                                var->name));
        knows_all = false;
    }
    return knows_all;
}

/* A guard such as `id < n` bounds a sum of several counters, which their own axes cannot show. */
static void bound_as_a_whole(const Run *run, Box *box) {
    const Access *access = box->access;
    if (!box->axes.count || box->is_exact || box->is_scanned)
        return;
    Bounder bounder = {.sliced = run->root, .splits_signs = true};
    box->begin = scaled(
        tighter_bound(scaled(box->begin, -1), upper_bound(&bounder, access->context, scaled(access->offset, -1))), -1);
    box->end = tighter_bound(box->end, shifted(upper_bound(&bounder, access->context, access->offset), access->size));
}

static void find_footprint(Candidate *c, const Grid *grid) {
    for (Loop *loop = c->run->root; loop && c->parallel.count <= c->subject.counters.count;
         loop = loop->children.count ? loop->children.items[0] : NULL)
        PUSH(c->parallel, loop);
    c->footprint = find_boxes(c->run, c->run->root);
    FOR_EACH (box, c->footprint.boxes)
        bound_as_a_whole(c->run, box);
    TestList tests = tests_of_reliance(&c->footprint);
    FOR_EACH (test, tests) {
        const Box *write = c->footprint.boxes.items[test.first], *read = c->footprint.boxes.items[test.second];
        if (write->axes.count && read->axes.count && write->access->family != read->access->family)
            PUSH(c->footprint.tests, test);
    }
    const Poly *all = constant(1);
    for (int d = 0; d < 3; d++)
        all = times(all, input(grid->groups[d]));
    c->footprint.is_whole = at_least(minus(slice_end(ATOM_LAST), slice_end(ATOM_FIRST)), shifted(all, -1));
}

Nest *plan_grid(Planner *p) {
    const Function *function = p->function->source->function;
    bool is_large = false;
    Block body = normalise_kernel(make_atomic(function->body), &is_large);
    warn_of_emulation(p, body);
    body = rewrite_block(&(Rewriter){NULL, NULL, drop_caution}, body);
    if (!can_run(p, body))
        return NULL;
    IdUse *n = duplicate(&(IdUse[]){name_ids(body, function->span)}, sizeof *n);
    Candidate c = {
        .planner = p, .loop = NEW(Stmt, .kind = STMT_BLOCK, .span = function->span), .grid = n->grid, .ids = &n->ids};
    body = with_own_parameters(function, with_ids(n, body));
    promote_parameters(&c, remove_dead_code(narrow_loads(lift_variables(p, body)), (VarList){0}, true));
    c.subject.code = hoist_real_bounds(c.subject.code, &c.subject.prologue, id_variables(&n->ids));
    add_counters(n, &c.subject);
    c.subject.must_run = true;
    c.subject.signed_wraps = p->plan->options.signed_wraps;
    find_tangles(&c.subject, is_large || !c.subject.counters.count);
    c.run = analyse(&c.subject);
    if (!knows_shared_sizes(p, &c))
        return NULL;
    find_footprint(&c, n->grid);
    return build_nest(&c);
}

VarList id_variables(const GridIds *ids) {
    VarList all = {0};
    for (int d = 0; ids && d < 3; d++) {
        PUSH(all, ids->global[d]);
        PUSH(all, ids->local[d]);
        PUSH(all, ids->group[d]);
    }
    return all;
}
