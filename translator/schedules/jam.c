/* Register blocking. A variable gets a copy for each place along the axes on which it varies, and so does a statement.
 *
 * The iterations are independent, so any interleaving of them is right, and what two of them load is written by none.
 */
#include "schedules/parts.h"

typedef struct {
    const TileShape *shape;
    Variance variance;
    Table copies; /* an array of Var by Var */
} Jam;

typedef struct {
    Jam *jam;
    int place[AXES];
} Copy;
typedef LIST(Copy) CopyList;

/* Says which iterations are on their way through this code. */
typedef struct {
    const Expr *variable; /* null: all */
    bool holds_somewhere;
} Guard;

/* The copies that differ from `first` only along these axes. */
static CopyList copies_along(Copy first, unsigned axes) {
    const int *counts = first.jam->shape->copies;
    CopyList copies = {0};
    for (int down = 0; down < (axes >> DOWN & 1 ? counts[DOWN] : 1); down++)
        for (int across = 0; across < (axes >> ACROSS & 1 ? counts[ACROSS] : 1); across++)
            PUSH(copies, (Copy){first.jam, {first.place[ACROSS] + across, first.place[DOWN] + down}});
    return copies;
}

static const Expr *copy_of_variable(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    const Copy *copy = context;
    const TileShape *shape = copy->jam->shape;
    unsigned axes = expr->kind == EXPR_VARIABLE ? axes_of(&copy->jam->variance, expr) : 0;
    if (!axes)
        return expr;
    int index = 0;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        if (expr->var == shape->copy[axis])
            return int_constant(copy->place[axis]);
        index = index * shape->copies[axis] + (axes >> axis & 1 ? copy->place[axis] : 0);
    }
    const Var **copies = map_get(&copy->jam->copies, expr->var);
    if (!copies)
        map_set(&copy->jam->copies, expr->var,
                (const void *)(copies = NEW_ARRAY(const Var *, shape->copies[ACROSS] * shape->copies[DOWN])));
    if (!copies[index])
        copies[index] = duplicate(expr->var, sizeof *expr->var);
    return variable(copies[index]);
}

static const Expr *in_copy(Copy copy, const Expr *expr) {
    return rewrite_expr(&(Rewriter){&copy, copy_of_variable, NULL}, expr);
}

/* Whether any of the iterations that this copy stands for is on its way. */
static const Expr *is_wanted(Copy copy, unsigned axes, Guard guard) {
    CopyList copies = copies_along(copy, axes_of(&copy.jam->variance, guard.variable) & ~axes);
    const Expr *test = NULL;
    FOR_EACH (each, copies)
        test = test ? either(test, in_copy(each, guard.variable)) : in_copy(each, guard.variable);
    return test;
}

static unsigned axes_of_statement(const Jam *j, const Stmt *stmt) {
    return axes_of(&j->variance, stmt->target) | (stmt->value ? axes_of(&j->variance, stmt->value) : 0);
}

static void jam_assignments(Jam *j, Block run, unsigned axes, Guard guard, Block *out) {
    CopyList copies = copies_along((Copy){j, {0}}, axes);
    FOR_EACH (copy, copies) {
        Block own = rewrite_block(&(Rewriter){&copy, copy_of_variable, NULL}, run);
        if (guard.variable && (axes || !guard.holds_somewhere))
            PUSH(*out, only_if(is_wanted(copy, axes, guard), own));
        else
            append_block(out, own);
    }
}

static Block jam_block(Jam *j, Block block, Guard guard);

static Guard narrowed(Jam *j, Guard outer, const Expr *condition, Block *out) {
    const Expr *value = outer.variable ? both(outer.variable, condition) : condition;
    const Var *var = new_temporary("goes", bool_type(), condition->span);
    mark_variable(&j->variance, var, axes_of(&j->variance, value));
    jam_assignments(j, block_of(assign(variable(var), value)), axes_of(&j->variance, value), (Guard){0}, out);
    return (Guard){variable(var), false};
}

static void jam_varying_if(Jam *j, const Stmt *stmt, Guard guard, Block *out) {
    Guard then = narrowed(j, guard, stmt->value, out);
    Guard otherwise = stmt->other.count ? narrowed(j, guard, unary(OP_NOT, stmt->value), out) : guard;
    append_block(out, jam_block(j, stmt->body, then));
    append_block(out, jam_block(j, stmt->other, otherwise));
}

/* Where no iteration is on its way, the test may read variables that were never set. */
static void jam_common_control(Jam *j, const Stmt *stmt, Guard guard, Block *out) {
    Stmt *common = copy_stmt(stmt);
    common->other = jam_block(j, stmt->other, (Guard){guard.variable, true});
    common->body = jam_block(j, stmt->body, (Guard){guard.variable, true});
    bool is_sure = !guard.variable || guard.holds_somewhere;
    PUSH(*out, is_sure ? common : only_if(is_wanted((Copy){j, {0}}, 0, guard), block_of(common)));
}

static Block jam_block(Jam *j, Block block, Guard guard) {
    Block out = {0};
    for (int first = 0, end = 1; first < block.count; first = end++) {
        const Stmt *stmt = block.items[first];
        if (stmt->kind == STMT_ASSIGN) {
            unsigned axes = axes_of_statement(j, stmt);
            while (end < block.count && block.items[end]->kind == STMT_ASSIGN &&
                   axes_of_statement(j, block.items[end]) == axes)
                end++;
            jam_assignments(j, slice_of(block, first, end), axes, guard, &out);
        } else if (stmt->kind == STMT_IF && axes_of(&j->variance, stmt->value)) {
            jam_varying_if(j, stmt, guard, &out);
        } else if (stmt->kind != STMT_DECLARE) { /* a copy may outlive the branch that it is set in */
            jam_common_control(j, stmt, guard, &out);
        }
    }
    return out;
}

Block jam(Block block, const Variance *variance, const TileShape *shape) {
    return jam_block(&(Jam){shape, *variance, {0}}, block, (Guard){0});
}
