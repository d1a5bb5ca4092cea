/* Decides how a kernel reaches the memory of each access.
 *
 * Pointers in a kernel stay host addresses, so that comparing, subtracting and storing them means what it does in C;
 * an access adds its base's shift. A kernel that only follows its pointers is handed them shifted instead. */
#include "analysis/updates.h"
#include "plan/assembly.h"

typedef struct {
    Space space;
    Atom *base;
    int align;
    const Access *access; /* if it has one base */
} Placement;

/* A cast may promise more alignment than the offset has, and x86 forgives that. */
static int true_alignment(const Access *access) {
    int align = access->expr->align;
    for (int i = 0; access->offset && !is_in_frame(access) && i < access->offset->terms.count; i++) {
        Term term = access->offset->terms.items[i];
        bool is_pointer_distance =
            term.degree == 1 && term.atoms[0]->kind == ATOM_UNKNOWN && term.atoms[0]->type == int64_type();
        bool is_row_size = false;
        for (int k = 0; k < term.degree; k++)
            is_row_size |= term.atoms[k]->var && term.atoms[k]->var->spelling;
        if (!is_pointer_distance && !is_row_size)
            align = align_at(align, term.coefficient);
    }
    return align;
}

static void add_placement(Assembly *a, const Access *access) {
    Space space = is_in_shared(access)             ? SPACE_SHARED
                  : is_in_frame(access)            ? SPACE_FRAME
                  : access->base && !access->table ? SPACE_DIRECT
                                                   : SPACE_ANY;
    Placement *known = map_get(&a->placements, access->expr);
    if (!known)
        map_set(&a->placements, access->expr,
                known = NEW(Placement, space, access->base, access->expr->align, access->base ? access : NULL));
    if (known->base != access->base)
        known->access = NULL;
    if (known->space != space || (space == SPACE_DIRECT && known->base != access->base))
        known->space = SPACE_ANY;
    known->align = true_alignment(access) < known->align ? true_alignment(access) : known->align;
}

static bool looks_at_pointers(const Expr *expr) {
    bool has_pointer_operand = expr->operands.count && operand(expr, 0)->type == pointer_type();
    if (expr->kind == EXPR_BINARY)
        return has_pointer_operand && operand(expr, 0)->kind != EXPR_CONSTANT &&
               operand(expr, 1)->kind != EXPR_CONSTANT;
    if (expr->kind == EXPR_CONVERT)
        return has_pointer_operand && expr->type != bool_type();
    return expr->kind == EXPR_DEREF && expr->type->holds_pointers;
}

static bool only_follows_pointers(const Assembly *a) {
    if (a->c->planner->plan->options.check)
        return false;
    FOR_EACH (fold, a->c->folds)
        if (fold.var->type == pointer_type())
            return false;
    FOR_EACH (box, a->nest->footprint.boxes)
        if (!box->access->is_on_host &&
            (box->is_looked_up || (box->access->base->kind != ATOM_INPUT && box->access->base->kind != ATOM_SETTLED)))
            return false;
    ExprList all = all_expressions(a->c->subject.code);
    FOR_EACH (expr, all)
        if (looks_at_pointers(expr))
            return false;
    return true;
}

void place_accesses(Assembly *a) {
    Footprint *footprint = &a->nest->footprint;
    FOR_EACH (access, a->c->run->accesses)
        if (!access->is_on_host && !access->is_leaf)
            add_placement(a, access);
    FOR_EACH (access, a->c->run->accesses) {
        Box *box = map_get(&footprint->box_of, access);
        const Placement *placement = map_get(&a->placements, access->expr);
        if (!box || access->is_on_host)
            continue;
        box->is_looked_up |= placement->space == SPACE_ANY;
        if (!access->base || access->table)
            continue;
        ADD_ONCE(footprint->bases, access->base);
        box->base = INDEX_OF(footprint->bases, access->base);
        box->align = access->is_leaf ? 1 : placement->align < 8 ? placement->align : 8;
    }
    a->moves_pointers = only_follows_pointers(a);
}

static const Var *shift_of(Assembly *a, Atom *base) {
    if (a->moves_pointers)
        return NULL;
    if (!map_get(&a->shifts, base)) {
        const char *name = format("%s_shift", base->name ? base->name : "memory");
        map_set(&a->shifts, base,
                new_argument(a, name, integer_type(8, false), INDEX_OF(a->nest->footprint.bases, base), true));
    }
    return map_get(&a->shifts, base);
}

const Expr *placed(void *assembly, const Expr *expr, const Expr *original) {
    Assembly *a = assembly;
    const Placement *placement = map_get(&a->placements, original);
    if (!placement)
        return expr;
    Expr *copy = duplicate(expr, sizeof *expr);
    copy->space = placement->space;
    copy->align = placement->align;
    if (placement->space == SPACE_DIRECT && CONTAINS(a->nest->footprint.bases, placement->base))
        copy->var = shift_of(a, placement->base);
    map_set(&a->sole_accesses, copy, placement->access);
    return copy;
}

void plan_bins(Assembly *a) {
    FOR_EACH (write, a->c->updates) {
        Bins bins = {.type = write->expr->type, .op = as_update(write->stmt)->op};
        bins.identity = identity_of(bins.op, bins.type);
        bool is_one_piece = bins.type->size >= 4;
        FOR_EACH (box, a->nest->footprint.boxes) {
            if (box->access->bins != write->bins)
                continue;
            PUSH(bins.boxes, box);
            is_one_piece &= !box->is_looked_up && box->align == bins.type->size;
        }
        if (is_one_piece && bins.boxes.count) {
            const Box *box = bins.boxes.items[0];
            bins.begin = new_argument(a, format("%s_bins", box->name), pointer_type(),
                                      a->moves_pointers ? box->base : -1, false);
            bins.bytes = new_argument(a, format("%s_bin_bytes", box->name), integer_type(4, false), -1, false);
            bins.shift = shift_of(a, write->base);
            if (!a->nest->has_few_bins)
                a->nest->has_few_bins = new_temporary("has_few_bins", integer_type(4, true), a->nest->span);
        }
        PUSH(a->nest->bins, bins);
    }
}
