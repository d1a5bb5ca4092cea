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
        while (m->promises.count && LAST(m->promises).stmt->label == stmt->label)
            m->promises.count--;
        return;
    }
    const Poly *pointer = evaluate_scalar(m, stmt->arguments.items[0]),
               *bytes = evaluate_scalar(m, stmt->arguments.items[1]);
    PUSH(m->run->promises, (Reachable){pointer, bytes});
    Atom *base = base_of(pointer);
    const Poly *begin = base ? minus(pointer, atom_poly(base)) : NULL;
    PUSH(m->promises, (Promise){base, begin, plus(begin, bytes), m->context, stmt});
}

typedef struct {
    Machine *machine;
    Access pattern;
    AccessList made;
    const Poly *row; /* where the array begins that the access must stay in; may be null */
} Recording;

Origins *origins_of(const Machine *m) {
    if (!*m->origins)
        *m->origins = find_origins(m->subject->code);
    return *m->origins;
}

Atom *frame_atom(const Machine *m, const Var *var) {
    return intern_atom(
        (Atom){.kind = ATOM_FRAME, .var = var, .type = pointer_type(), .loop = m->run->root, .name = var->name});
}

static bool is_traceable(const Atom *base) {
    return base && (!base->loop || base->kind == ATOM_LOAD || base->kind == ATOM_FRAME);
}

/* The objects that a lost pointer lies in, if only one is the host's or all have a known size. Else none. */
static AtomList likely_bases(const Machine *m, const Expr *pointer) {
    static const Var own = {.name = "the thread's variables"},
                     shared = {.name = "shared memory", .storage = STORAGE_SHARED};
    AtomList bases = {0};
    Origin origin = m->is_on_host ? (Origin){.is_unknown = true} : origin_of_value(origins_of(m), pointer);
    if (origin.is_unknown || origin.listed.count || origin.inputs.count > MOST_CASES)
        return bases;
    FOR_EACH (input, origin.inputs) {
        Atom *base = base_of(settled_value(m->run, input));
        if (!base || (origin.inputs.count > 1 && !known_size(input->object)))
            return (AtomList){0};
        PUSH(bases, base);
    }
    FOR_EACH (var, origin.own) {
        Atom *memory = frame_atom(m, var->storage == STORAGE_SHARED ? &shared : &own);
        ADD_ONCE(bases, memory);
    }
    return bases;
}

static bool is_blurred(const Machine *m, const Atom *base) {
    const Var *object = host_object_of(base);
    return !m->is_on_host && m->subject->blurred.count &&
           (!base || (known_size(object) && map_get(&m->subject->blurred, object)));
}

static void blur(const Machine *m, Access *access) {
    access->is_blurred = true;
    access->offset = access->base ? m->anywhere : NULL;
    while (access->context->parent)
        access->context = access->context->parent;
}

static void record_access(Recording *r, Source address) {
    Machine *m = r->machine;
    Access *access = duplicate(&r->pattern, sizeof r->pattern);
    Atom *base = is_traceable(base_of(address.value)) ? base_of(address.value) : NULL;
    access->context = address.context;
    access->base = base;
    access->offset = base ? minus(address.value, atom_poly(base)) : NULL;
    if (is_blurred(m, base))
        blur(m, access);
    if (!access->is_blurred && base && r->row && base_of(r->row) == base && !has_atom(r->row, ATOM_WRAP)) {
        access->extent_begin = minus(r->row, atom_poly(base));
        access->extent_end = shifted(access->extent_begin, operand(access->expr, 0)->row_bytes);
    }
    FOR_EACH (promise, m->promises)
        if (!access->is_blurred && base && promise.base == base && encloses(promise.context, address.context)) {
            access->extent_begin = promise.begin;
            access->extent_end = promise.end;
            access->promise = promise.stmt;
        }
    access->position = m->run->accesses.count;
    PUSH(m->run->accesses, access);
    PUSH(r->made, access);
}

static void record_case(void *user, Source address) {
    Recording *r = user;
    if (is_number(address.value, NULL)) /* a null pointer, which the code had better not follow */
        return;
    AtomList bases =
        is_traceable(base_of(address.value)) ? (AtomList){0} : likely_bases(r->machine, operand(r->pattern.expr, 0));
    FOR_EACH (base, bases)
        record_access(r, (Source){plus(atom_poly(base), unknown(r->machine, int64_type())), address.context});
    if (!bases.count)
        record_access(r, address);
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
    bool is_in_row = operand(place, 0)->row_bytes && operand(place, 0)->integer == place->type->size;
    const Poly *row = is_in_row ? m->stepped_from : NULL;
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
                   {0},
                   row};
    for_each_case(address, m->context, true, record_case, &r);
    m->has_stored |= is_write;
    Access *access = r.made.count == 1 ? r.made.items[0] : NULL;
    if (is_write || place->is_atomic || !is_followed(place->type) || !access || !access->base || access->is_blurred ||
        access->base->kind == ATOM_FRAME || CONTAINS(m->subject->unstable, place))
        return (Value){0};
    Value value = {0};
    FieldList leaves = leaves_of(place->type);
    FOR_EACH (leaf, leaves)
        PUSH(value, load_leaf(m, access, plus(atom_poly(access->base), access->offset), leaf));
    return value;
}
