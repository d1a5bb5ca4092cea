/* Records the reads and writes of a symbolic run. */
#include "analysis/machine.h"

enum { MOST_CASES = 16 };

static Atom *first_choice(const Poly *p, bool pointers_only) {
    AtomList atoms = atoms_of(p, false);
    FOR_EACH (atom, atoms)
        if (atom->kind == ATOM_SELECT && atom->loop && (atom->is_pointer || !pointers_only))
            return atom;
    return NULL;
}

typedef struct {
    bool pointers_only;
    void (*visit)(void *, Source);
    void *user;
    int splits;
} Cases;

static void visit_cases(Cases *cases, const Poly *p, const Context *context) {
    const Atom *select = first_choice(p, cases->pointers_only);
    if (!select || ++cases->splits > MOST_CASES) {
        cases->visit(cases->user, (Source){p, context});
        return;
    }
    const Poly *coefficient = NULL, *rest = NULL;
    split_by_atom(p, select, &coefficient, &rest);
    visit_cases(cases, plus(times(coefficient, select->a), rest), guarded(context, select->c));
    visit_cases(cases, plus(times(coefficient, select->b), rest), guarded(context, negation(select->c)));
}

void for_each_case(const Poly *p, const Context *context, bool pointers_only, void (*visit)(void *, Source),
                   void *user) {
    visit_cases(&(Cases){pointers_only, visit, user, 0}, p, context);
}

void run_extent(Machine *m, const Stmt *stmt) {
    if (!stmt->arguments.count) {
        while (m->promises.count && LAST(m->promises).label == stmt->label)
            m->promises.count--;
        return;
    }
    const Poly *pointer = evaluate_scalar(m, stmt->arguments.items[0]),
               *bytes = evaluate_scalar(m, stmt->arguments.items[1]);
    Atom *base = base_of(pointer);
    const Poly *begin = base ? minus(pointer, atom_poly(base)) : NULL;
    PUSH(m->promises, (Promise){base, begin, plus(begin, bytes), m->context, stmt->label});
}

typedef struct {
    Machine *machine;
    Access pattern;
    AccessList made;
} Recording;

static void record_case(void *user, Source address) {
    Recording *r = user;
    Machine *m = r->machine;
    if (is_number(address.value, NULL)) /* a null pointer, which the code had better not follow */
        return;
    Access *access = duplicate(&r->pattern, sizeof r->pattern);
    Atom *base = base_of(address.value);
    bool is_traceable = base && (!base->loop || base->kind == ATOM_LOAD || base->kind == ATOM_FRAME);
    access->context = address.context;
    access->base = is_traceable ? base : NULL;
    access->offset = is_traceable ? minus(address.value, atom_poly(base)) : NULL;
    FOR_EACH (promise, m->promises)
        if (is_traceable && promise.base == base && encloses(promise.context, address.context)) {
            access->extent_begin = promise.begin;
            access->extent_end = promise.end;
        }
    access->position = m->run->accesses.count;
    PUSH(m->run->accesses, access);
    PUSH(r->made, access);
}

static const Poly *load_leaf(Machine *m, Access *whole, const Poly *address, Field leaf) {
    address = shifted(address, leaf.offset);
    if (leaf.type->kind == TYPE_FLOAT || !address)
        return unknown(m, leaf.type);
    Access *access = whole;
    if (is_aggregate(whole->expr->type)) {
        access = duplicate(whole, sizeof *whole);
        access->is_leaf = true;
        access->offset = shifted(whole->offset, leaf.offset);
        access->size = leaf.type->size;
        access->position = m->run->accesses.count;
        PUSH(m->run->accesses, access);
    }
    const char *name = format("%s%s", whole->expr->name ? whole->expr->name : "memory", leaf.name);
    access->value = intern_atom((Atom){.kind = ATOM_LOAD, .a = address, .type = leaf.type, .name = name});
    return atom_poly(access->value);
}

Value access_memory(Machine *m, const Expr *place, bool is_write) {
    const Poly *address = evaluate_scalar(m, operand(place, 0));
    if (m->is_in_helper) /* a closed function has only its own variables to point to */
        return (Value){0};
    address = without_wraps(m, address, true);
    Recording r = {m,
                   {.expr = place,
                    .stmt = m->stmt,
                    .is_write = is_write,
                    .is_on_host = m->is_on_host,
                    .follows_store = m->has_stored,
                    .size = place->type->size},
                   {0}};
    for_each_case(address, m->context, true, record_case, &r);
    m->has_stored |= is_write;
    Access *access = r.made.count == 1 ? r.made.items[0] : NULL;
    if (is_write || !is_followed(place->type) || !access || !access->base || access->base->kind == ATOM_FRAME ||
        CONTAINS(m->subject->unstable, place))
        return (Value){0};
    Value value = {0};
    FieldList leaves = leaves_of(place->type);
    FOR_EACH (leaf, leaves)
        PUSH(value, load_leaf(m, access, plus(atom_poly(access->base), access->offset), leaf));
    return value;
}
