/* What each pointer moves to a device and back. */
#include "explain/findings.h"
#include "ir/walk.h"

enum { MOST_RANGES = 3 };

typedef LIST(Range) RangeList;

typedef struct {
    RangeList ranges;
    StringList others; /* parts that have no brief formula */
} Reach;

typedef struct {
    Transfer transfer;
    Reach reads, writes;
    RangeList filled; /* by the nests so far, so that they need not go in */
    const Var *base;
    bool is_conditional, is_reassigned;
} Pointer;

static bool is_at_most(const Poly *a, const Poly *b) {
    return is_number(minus(b, a), NULL) && constant_term(minus(b, a)) >= 0;
}

static bool is_comparable(const Poly *a, const Poly *b) { return is_number(minus(a, b), NULL); }

/* Ranges that differ only by constants, as a stencil's do, become one. */
static void add_range(RangeList *ranges, Range range) {
    for (Range *known = ranges->items; known && known < ranges->items + ranges->count; known++)
        if (known->counts_pointees == range.counts_pointees && is_comparable(known->low, range.low) &&
            is_comparable(known->high, range.high)) {
            known->low = is_at_most(known->low, range.low) ? known->low : range.low;
            known->high = is_at_most(known->high, range.high) ? range.high : known->high;
            return;
        }
    PUSH(*ranges, range);
}

static bool is_covered(RangeList ranges, Range range) {
    FOR_EACH (known, ranges)
        if (known.counts_pointees == range.counts_pointees && is_at_most(known.low, range.low) &&
            is_at_most(range.high, known.high))
            return true;
    return false;
}

static const char unknown_part[] = "an unknown part, which a kept range or a KILN_EXTENT must hold";

static const char *part_without_formula(const Box *box) {
    if (box->takes_extent)
        return "its declared extent";
    if (!has_bounds(box))
        return unknown_part;
    if (box->table >= 0)
        return "rows that are found at the call";
    return box->is_scanned ? "a part that a scan of the indexes finds at the call"
                           : "a part that is worked out at the call";
}

static void add_box(Pointer *pointer, const Nest *nest, const Box *box) {
    bool writes = box->access->is_write;
    Reach *reach = writes ? &pointer->writes : &pointer->reads;
    Range range = box->takes_extent || box->table >= 0 ? (Range){0} : range_of(nest, box);
    if (formula_of(range.low) && formula_of(range.high))
        add_range(&reach->ranges, range);
    else if (!is_listed(reach->others, part_without_formula(box)))
        PUSH(reach->others, part_without_formula(box));
    pointer->is_conditional |= writes && !box->is_exact && !box->access->is_on_host;
    pointer->transfer.comes_out |= writes;
    pointer->transfer.goes_in |= (!writes || !box->is_exact) && !is_covered(pointer->filled, range);
}

static const char *range_text(const char *name, Range range) {
    const char *low = formula_of(range.low), *high = formula_of(range.high);
    const char *bounds = range.low == range.high ? low : format("%s .. %s", low, high);
    return range.counts_pointees ? format("%s[%s]", name, bounds)
                                 : format("element%s %s", range.low == range.high ? "" : "s", bounds);
}

static const char *reach_text(const char *name, Reach reach) {
    if (is_listed(reach.others, unknown_part))
        return unknown_part;
    if (reach.ranges.count > MOST_RANGES)
        return "several parts, which are worked out at the call";
    StringList parts = {0};
    FOR_EACH (range, reach.ranges)
        PUSH(parts, range_text(name, range));
    FOR_EACH (other, reach.others)
        PUSH(parts, other);
    return listed(parts);
}

/* Pointers that a loop swaps lead to the same arrays, which move as `swapped` says. */
static Transfer finished(const Pointer *pointer, Transfer swapped) {
    Transfer transfer = pointer->transfer;
    transfer.goes_in |= swapped.goes_in;
    transfer.comes_out |= swapped.comes_out;
    const char *reads = reach_text(transfer.name, pointer->reads), *writes = reach_text(transfer.name, pointer->writes);
    const char *verb = pointer->is_conditional ? "may write" : "writes";
    if (!*writes)
        transfer.reach = format("reads %s", reads);
    else if (!*reads)
        transfer.reach = format("%s %s", verb, writes);
    else if (!transfer.goes_in)
        transfer.reach = format("%s %s, and uses only what it wrote", verb, writes);
    else
        transfer.reach = equal(reads, writes) ? format("reads and %s %s", verb, writes)
                                              : format("reads %s; %s %s", reads, verb, writes);
    if (pointer->is_reassigned)
        transfer.reach = format("%s, of each array that a loop points it to", transfer.reach);
    return transfer;
}

/* An exact box may still have gaps between its rows. */
static bool is_filled(const Box *box) {
    return box->access->is_write && box->is_exact && box->axes.count == 2 &&
           box->axes.items[1].stride == constant(box->access->size);
}

/* Parameters that a loop swaps or moves. */
static VarList changed_in_loops(const Function *function) {
    VarList changed = {0};
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all) {
        VarList inside = stmt->kind == STMT_LOOP ? changed_variables(one_pass(stmt)) : (VarList){0};
        FOR_EACH (var, inside)
            if (CONTAINS(function->parameters, var))
                ADD_ONCE(changed, var);
    }
    return changed;
}

/* As opposed to being moved along its own array. */
static bool is_given_another(const Function *function, const Var *pointer) {
    Block all = all_statements(function->body);
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE && stmt->target->var == pointer &&
            stmt->value->kind == EXPR_VARIABLE && !stmt->value->var->is_temporary)
            return true;
    return false;
}

static bool is_walked(const Loop *loop, const Var *pointer) {
    FOR_EACH (child, loop->children)
        if (induction_of(child, pointer) || is_walked(child, pointer))
            return true;
    return false;
}

TransferList find_transfers(const Function *function, NestList nests) {
    VarList changed = changed_in_loops(function);
    Table by_name = {0};
    LIST(Pointer *) pointers = {0};
    FOR_EACH (nest, nests) {
        FOR_EACH (box, nest->footprint.boxes) {
            Pointer **pointer = (Pointer **)string_slot(&by_name, box->name);
            if (box->access->is_on_host)
                continue;
            if (!*pointer)
                PUSH(pointers,
                     *pointer = NEW(Pointer, .transfer = {.name = box->name, .span = box->access->expr->span}));
            add_box(*pointer, nest, box);
            const Var *base = box->access->base ? box->access->base->var : NULL;
            (*pointer)->base = base;
            (*pointer)->is_reassigned |= CONTAINS(changed, base) && !is_walked(nest->loops, base);
        }
        FOR_EACH (box, nest->footprint.boxes)
            if (is_filled(box) && *string_slot(&by_name, box->name))
                PUSH(((Pointer *)*string_slot(&by_name, box->name))->filled, range_of(nest, box));
    }
    TransferList transfers = {0};
    Transfer swapped = {0};
    FOR_EACH (pointer, pointers) {
        swapped.goes_in |= pointer->is_reassigned && pointer->transfer.goes_in;
        swapped.comes_out |= pointer->is_reassigned && pointer->transfer.comes_out;
    }
    FOR_EACH (pointer, pointers) {
        bool is_swapped = pointer->is_reassigned && is_given_another(function, pointer->base);
        PUSH(transfers, finished(pointer, is_swapped ? swapped : (Transfer){0}));
    }
    return transfers;
}
