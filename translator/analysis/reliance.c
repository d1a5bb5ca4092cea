#include "analysis/reliance.h"

#include "ir/walk.h"

static void add_loop_atoms(AtomList *atoms, const Loop *loop) {
    add_atoms(atoms, loop->count, true);
    FOR_EACH (induction, loop->inductions)
        add_atoms(atoms, loop->depth == 1 ? induction.step : NULL, true);
    FOR_EACH (child, loop->children)
        add_loop_atoms(atoms, child);
}

static void add_guard_atoms(AtomList *atoms, Table *seen, const Context *context) {
    for (; context && !map_get(seen, context); context = context->parent) {
        add_atoms(atoms, context->guard, true);
        map_set(seen, context, context);
    }
}

static bool has_store_since(const Access *first, const Access *read, const Access *last_write) {
    for (const Loop *loop = read->context->loop; !is_within(first->context->loop, loop); loop = loop->parent)
        if (has_store(one_pass(loop->stmt)))
            return true;
    return last_write && last_write->position > first->position;
}

/* Two reads of one address are one atom. In `old = a[i]; a[i] = x; n += a[i] != old;` that cancels out, and leaves no
 * trace in any formula. The leaves of a struct are followed all or none, so there one that is relied on draws in the
 * others. */
static void find_stale_reads(const Run *run) {
    Table first_reads = {0}, relied_on = {0};
    const Access *last_write = NULL;
    FOR_EACH (access, run->accesses)
        if (access->is_relied_on)
            map_set(&relied_on, access->expr, access);
    FOR_EACH (access, run->accesses) {
        last_write = access->is_write ? access : last_write;
        if (!access->value || access->is_on_host)
            continue;
        const Access *first = map_get(&first_reads, access->value);
        if (!first)
            map_set(&first_reads, access->value, access);
        else if (has_store_since(first, access, last_write))
            *(map_get(&relied_on, access->expr) ? &access->is_relied_on : &access->is_stale) = true;
    }
}

void find_reliance(const Run *run) {
    AtomList used = {0}, tested = {0};
    add_loop_atoms(&used, run->root);
    Table first_reads = {0}, repeated = {0}, seen = {0};
    FOR_EACH (assumption, run->assumptions)
        add_atoms(&used, assumption.value, true);
    FOR_EACH (access, run->accesses) {
        add_atoms(&used, access->base ? plus(atom_poly(access->base), access->offset) : NULL, true);
        add_atoms(&used, minus(access->extent_end, access->extent_begin), true);
        add_guard_atoms(&tested, &seen, access->context);
        map_set(map_get(&first_reads, access->value) ? &repeated : &first_reads, access->value, access);
    }
    FOR_EACH (access, run->accesses) {
        Atom *value = access->value;
        access->is_used = value && CONTAINS(used, value);
        /* In a guard, a value that is read once and afresh in each pass is as good as an unknown one. */
        access->is_relied_on = access->is_used || (value && CONTAINS(tested, value) &&
                                                   (map_get(&repeated, value) || value->loop != access->context->loop));
    }
    find_stale_reads(run);
}
