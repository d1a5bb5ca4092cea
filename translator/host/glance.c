/* A nest's work at a glance, so that a tiny call pays for nothing else.
 *
 * The runtime reads memory that C might not read by way of a system call, which takes longer than a tiny loop. So a
 * glance reads only what the counts need, and reads directly whatever C is sure to read. */
#include "host/writer.h"
#include "passes/passes.h"

static bool has_known_passes(const Nest *nest, const Loop *loop) {
    FOR_EACH (child, loop->children)
        if (!map_get(&nest->most_passes, child) || !has_known_passes(nest, child))
            return false;
    return !loop->has_hidden_loops;
}

/* ---- The prologue ---- */

static void add_settled(VarList *vars, const Footprint *footprint, const Poly *p) {
    AtomList atoms = atoms_of(p, true);
    FOR_EACH (atom, atoms) {
        const Expr *value = map_get(&footprint->atom_values, atom);
        ExprList parts = value ? all_subexpressions(value) : (ExprList){0};
        FOR_EACH (each, parts)
            if (each->kind == EXPR_VARIABLE)
                ADD_ONCE(*vars, each->var);
        if (atom->var)
            ADD_ONCE(*vars, atom->var);
    }
}

static void add_needs(VarList *vars, const Nest *nest, const Loop *loop) {
    FOR_EACH (child, loop->children) {
        add_settled(vars, &nest->footprint, map_get(&nest->most_passes, child));
        add_settled(vars, &nest->footprint, CONTAINS(nest->parallel, child) ? child->count : NULL);
        add_needs(vars, nest, child);
    }
}

static bool is_whole_object(const Expr *place) {
    const Expr *pointer = operand(place, 0);
    while (pointer->kind == EXPR_OFFSET && pointer->record)
        pointer = operand(pointer, 0);
    return pointer->kind == EXPR_VARIABLE && pointer->var->object;
}

static bool always_reads(const Expr *test, const Var *var) {
    if (test->kind == EXPR_SELECT || (test->kind == EXPR_BINARY && (test->op == OP_AND || test->op == OP_OR)))
        return always_reads(operand(test, 0), var);
    FOR_EACH (each, test->operands)
        if (always_reads(each, var))
            return true;
    return test->kind == EXPR_VARIABLE && test->var == var;
}

/* It reads a variable, or C works the same value out for the loop's first test. */
static bool is_sure_statement(const Nest *nest, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->target->kind != EXPR_VARIABLE)
        return false;
    const Stmt *loop = nest->loops->children.items[0]->stmt;
    return (stmt->value->kind == EXPR_DEREF && is_whole_object(stmt->value)) ||
           (!loop->other.count && always_reads(loop->value, stmt->target->var));
}

static void write_prologue(Formulas *f, const Nest *nest) {
    VarList needed = {0};
    add_needs(&needed, nest, nest->loops);
    Block prologue = remove_dead_code(nest->prologue, needed, false);
    FOR_EACH (stmt, prologue) {
        f->writer.peeks = !is_sure_statement(nest, stmt);
        print_statements(&f->writer.syntax, block_of(stmt));
    }
    f->writer.peeks = true;
}

/* ---- The counts ---- */

/* Whether the first iteration gets here, given that the first `entered` parallel loops have passes. */
static bool is_reached(const Nest *nest, const Context *context, int entered) {
    for (; context->parent; context = context->parent) {
        int dimension = INDEX_OF(nest->parallel, context->loop);
        if (context->loop == context->parent->loop && !(context->is_loop_test && dimension >= 0 && dimension < entered))
            return false;
    }
    return true;
}

/* An index might wrap in C and not in a formula, and a failed assertion might come first. */
static void note_sure_loads(Formulas *f, const Nest *nest, int entered) {
    FOR_EACH (box, nest->footprint.boxes) {
        const Access *access = box->access;
        Atom *load = access->value;
        if (load && load->kind == ATOM_LOAD && !access->is_on_host && !access->follows_store &&
            sole_atom(shifted(load->a, -constant_term(load->a))) && (!nest->messages.count || entered == 0) &&
            is_reached(nest, access->context, entered))
            ADD_ONCE(f->sure_loads, load);
    }
}

static const Poly *formula_of(const Nest *nest, const Var *var) {
    FOR_EACH (formula, nest->formulas)
        if (formula.var == var)
            return formula.value;
    return NULL;
}

const char *write_glance(HostWriter *h, Frame *frame) {
    const Nest *nest = frame->nest;
    if (nest->grid || nest->has_stack || h->plan->options.check || !has_known_passes(nest, nest->loops))
        return "0";
    const char *name = global_name(&h->file, NULL, format("%s_glance", nest->name));
    Text text = {0};
    text_open(&text, "static double %s(const void *kiln_given)", name);
    text_line(&text, "%s kiln_copy = *(const %s *)kiln_given, *given = &kiln_copy;", frame->type, frame->type);
    Formulas f = new_formulas(h, frame, &text);
    write_prologue(&f, nest);
    StringList factors = {0};
    FOR_EACH (count, nest->counts) {
        note_sure_loads(&f, nest, count_at);
        const char *value = formula_text(&f, formula_of(nest, count));
        text_line(&text, "if (%s <= 0) return kiln_rt_passes(%s, __builtin_inf());", value, value);
        PUSH(factors, format("(double)%s", value));
    }
    note_sure_loads(&f, nest, nest->counts.count);
    const char *work = work_text(&f, nest, nest->loops->children.items[0], "__builtin_inf()");
    text_line(&text, "return %s * (%s);", join(factors, " * "), work);
    text_close(&text, "}");
    text_add(&h->file.text, text_string(&text));
    return name;
}
