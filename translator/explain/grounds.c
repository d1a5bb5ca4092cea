/* Puts into words why a nest's iterations may run side by side. */
#include "analysis/algebra.h"
#include "explain/findings.h"
#include "ir/device.h"
#include "ir/walk.h"

static const char *operation_name(Op op) {
    static const char *const names[] = {[OP_ADD] = "sum",           [OP_SUBTRACT] = "sum",
                                        [OP_MULTIPLY] = "product",  [OP_BIT_AND] = "bitwise and",
                                        [OP_BIT_OR] = "bitwise or", [OP_BIT_XOR] = "bitwise xor",
                                        [OP_AND] = "logical and",   [OP_OR] = "logical or",
                                        [OP_LESS] = "minimum",      [OP_LESS_EQUAL] = "minimum",
                                        [OP_GREATER] = "maximum",   [OP_GREATER_EQUAL] = "maximum"};
    return (int)op < COUNT_OF(names) && names[op] ? names[op] : "reduction";
}

static const char *fold_name(Fold fold) {
    if (fold.kind != FOLD_CALL)
        return operation_name(fold.op);
    return ends_with(fold.callee->name, "min") || ends_with(fold.callee->name, "minf") ? "minimum" : "maximum";
}

static bool places_output(const Nest *nest) {
    FOR_EACH (box, nest->footprint.boxes)
        if (box->access->is_write && box->axes.count && has_atom(LAST(box->axes).high, ATOM_TOTAL))
            return true;
    return false;
}

static const char *fold_text(const Nest *nest, Fold fold) {
    const char *name = fold.var->name;
    if (fold.kind == FOLD_LAST)
        return format("'%s' keeps the value of the last iteration that sets it", name);
    bool rounds = fold.var->type->kind == TYPE_FLOAT && fold.kind == FOLD_OPERATOR;
    const char *order = rounds ? ", taken in another order than C's unless you pass --ordered-sums" : "";
    if (fold.is_scan && fold.var->type->kind != TYPE_FLOAT && fold.op == OP_ADD && places_output(nest))
        return format("'%s' counts the output of a filter or an expansion", name);
    return format("'%s' is a %s%s%s", name, fold.is_scan && nest->survey ? "running " : "", fold_name(fold), order);
}

static void add_remark_once(RemarkList *remarks, const char *label, const char *text) {
    FOR_EACH (remark, *remarks)
        if (equal(remark.text, text))
            return;
    PUSH(*remarks, (Remark){.label = label, .text = text});
}

static bool add_idioms(const Nest *nest, RemarkList *remarks) {
    bool is_idiom = false;
    FOR_EACH (fold, nest->folds) {
        is_idiom |= fold.kind != FOLD_LAST;
        add_remark_once(remarks, fold.kind == FOLD_LAST ? "note" : "idiom", fold_text(nest, fold));
    }
    FOR_EACH (bins, nest->bins)
        FOR_EACH (box, bins.boxes)
            add_remark_once(
                remarks, "idiom",
                format("'%s' is a histogram or scatter: each element takes the %s of its updates, atomically",
                       box->name, operation_name(bins.op)));
    FOR_EACH (box, nest->footprint.boxes) {
        if (nest->grid || nest->parallel.items[0]->stmt->is_asserted || !box->access->is_write ||
            !box->access->expr->is_atomic || box->access->stmt->target)
            continue;
        is_idiom = true;
        add_remark_once(remarks, "idiom", format("'%s' is updated atomically, in any order", box->name));
    }
    return is_idiom || nest->bins.count;
}

/* What one written array is tested against. */
typedef struct {
    const char *name;
    StringList apart, in_place;
} Rival;

static const char *test_text(const Rival *rival) {
    StringList in_place = {0};
    FOR_EACH (other, rival->in_place)
        if (!is_listed(rival->apart, other))
            PUSH(in_place, other);
    const char *apart = rival->apart.count ? format("apart from %s", listed(rival->apart)) : "";
    const char *either = in_place.count ? format("apart from, or exactly in place with, %s", listed(in_place)) : "";
    return format("'%s' is %s%s%s", rival->name, apart, *apart && *either ? "; and " : "", either);
}

static void add_tests(const Footprint *footprint, RemarkList *remarks) {
    Table by_name = {0};
    LIST(Rival *) rivals = {0};
    FOR_EACH (test, footprint->tests) {
        const Box *a = footprint->boxes.items[test.first], *b = footprint->boxes.items[test.second];
        const char *name = (a->access->is_write ? a : b)->name, *other = (a->access->is_write ? b : a)->name;
        if (a == b)
            continue;
        Rival **rival = (Rival **)string_slot(&by_name, name);
        if (!*rival)
            PUSH(rivals, *rival = NEW(Rival, .name = name));
        StringList *others = test.may_be_in_place ? &(*rival)->in_place : &(*rival)->apart;
        other = equal(name, other) ? "its other accesses" : format("'%s'", other);
        if (!is_listed(*others, other))
            PUSH(*others, other);
    }
    FOR_EACH (rival, rivals)
        add_remark_once(remarks, "tested", test_text(rival));
}

static bool needs_strides(const Footprint *footprint) {
    FOR_EACH (box, footprint->boxes)
        if (box->needs_axes && box->axes.count > 2)
            return true;
    return false;
}

static void add_conditions(const Nest *nest, RemarkList *remarks) {
    int before = remarks->count;
    add_tests(&nest->footprint, remarks);
    if (needs_strides(&nest->footprint))
        add_remark_once(remarks, "tested", "each stride covers the span of the indexes inside it");
    if (nest->footprint.assumptions.count)
        add_remark_once(remarks, "tested", "counters and indexes stay within their types");
    if (remarks->count > before)
        add_remark_once(remarks, "note", "where a test fails at the call, the loop runs in order on the host");
}

Verdict find_grounds(const Nest *nest, RemarkList *remarks) {
    bool is_asserted = nest->parallel.items[0]->stmt->is_asserted;
    if (is_asserted)
        add_remark_once(remarks, "promise", "its iterations may run in any order; --check looks for races");
    bool is_idiom = add_idioms(nest, remarks);
    if (!is_asserted && !is_idiom)
        add_remark_once(remarks, "proof", "no iteration touches an element that another writes");
    add_conditions(nest, remarks);
    return is_asserted ? VERDICT_ASSERTED : is_idiom ? VERDICT_IDIOM : VERDICT_PROVEN;
}

static void add_barriers(const Nest *nest, RemarkList *remarks) {
    StringList lines = {0};
    Block all = all_statements(nest->kernel.iteration->body);
    FOR_EACH (stmt, all)
        if (is_device(stmt, DEVICE_BARRIER) && is_users(stmt->span) && !is_listed(lines, format("%d", stmt->span.line)))
            PUSH(lines, format("%d", stmt->span.line));
    if (lines.count)
        add_remark_once(remarks, "waits",
                        format("at the barrier%s %s", lines.count > 1 ? "s of lines" : " of line", listed(lines)));
}

void find_grid_facts(const Nest *nest, RemarkList *remarks) {
    add_remark_once(remarks, "kernel", format("%s, once for each thread of its launch", nest->name));
    FOR_EACH (shared, nest->grid->shared) {
        const char *size = shared.length ? "is sized at the launch" : format("takes %ld bytes", shared.var->type->size);
        if (!shared.var->is_temporary)
            PUSH(*remarks, (Remark){"shared", format("'%s' %s", shared.var->name, size), shared.var->span});
    }
    add_barriers(nest, remarks);
}
