/* Memory that a whole loop reaches at one address becomes a variable: the host reads it before and writes it after.
 *
 * That hands globals and small structs to the kernel by value, and shows `*sum += x[i]` to be a reduction. The host's
 * accesses take part in the overlap tests, which makes it safe. */
#include "passes/passes.h"
#include "plan/planner.h"

enum { MOST_LEAVES = 64 };

typedef struct {
    const Expr *origin; /* an address without its constant offsets */
    int64_t offset;
    const Var *var;
    const Expr *place;
    bool is_written;
} Cell;

typedef struct {
    LIST(Cell) cells;
    ExprList origins; /* whose accesses at constant offsets are promoted */
    LIST(Cell) written;
} Promotion;

static const Expr *origin_of(const Expr *pointer, int64_t *offset) {
    for (; pointer->kind == EXPR_OFFSET && operand(pointer, 1)->kind == EXPR_CONSTANT; pointer = operand(pointer, 0))
        *offset += operand(pointer, 1)->integer * pointer->integer;
    return pointer;
}

static bool has_same(ExprList list, const Expr *expr) {
    FOR_EACH (each, list)
        if (same_expr(each, expr))
            return true;
    return false;
}

static bool is_promoted(const Promotion *p, const Expr *place) {
    int64_t offset = 0;
    const Expr *origin = place->kind == EXPR_DEREF ? origin_of(operand(place, 0), &offset) : NULL;
    if (!origin || leaf_count(place->type) > MOST_LEAVES)
        return false;
    FOR_EACH (written, p->written)
        if (same_expr(written.origin, origin) && offset < written.offset + written.place->type->size &&
            written.offset < offset + place->type->size)
            return true;
    return has_same(p->origins, origin);
}

static Cell *cell_for(Promotion *p, const Expr *place) {
    int64_t offset = 0;
    const Expr *origin = origin_of(operand(place, 0), &offset);
    for (int i = 0; i < p->cells.count; i++) {
        Cell *cell = &p->cells.items[i];
        if (cell->offset == offset && cell->var->type == place->type && same_expr(cell->origin, origin))
            return cell;
    }
    PUSH(p->cells,
         (Cell){origin, offset, new_var(place->name ? place->name : "cell", place->type, place->span), place, false});
    return &LAST(p->cells);
}

static const Expr *read_cells(Promotion *p, const Expr *place) {
    if (!is_aggregate(place->type))
        return at(place->span, variable(cell_for(p, place)->var));
    ExprList parts = {0};
    for (int64_t i = 0; i < part_count(place->type); i++)
        PUSH(parts, read_cells(p, part(place, i)));
    return compose(place->type, parts);
}

static void write_cells(Promotion *p, const Expr *place, const Expr *value, Block *out) {
    if (!is_aggregate(place->type)) {
        cell_for(p, place)->is_written = true;
        PUSH(*out, assign(read_cells(p, place), value));
    }
    for (int64_t i = 0; i < part_count(place->type); i++)
        write_cells(p, part(place, i), part(value, i), out);
}

static const Expr *promote_read(void *context, const Expr *expr, const Expr *original) {
    return is_promoted(context, original) ? read_cells(context, original) : expr;
}

static void promote_write(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    if (!is_store(original) || !is_promoted(context, original->target)) {
        PUSH(*out, stmt);
        return;
    }
    const Expr *value = is_aggregate(stmt->value->type) ? define_temporary(out, "value", stmt->value) : stmt->value;
    write_cells(context, original->target, value, out);
}

/* What a loop is seen to change. The tests at the call catch the same under other names. */
typedef struct {
    VarList variables;
    ExprList places;
} Changes;

static Changes changes_in(Block loop) {
    Changes changes = {.variables = changed_variables(loop)};
    VarList addressed = addressed_variables(loop);
    FOR_EACH (var, addressed)
        PUSH(changes.variables, var);
    Block all = all_statements(loop);
    FOR_EACH (stmt, all)
        if (is_store(stmt))
            PUSH(changes.places, stmt->target);
    return changes;
}

static bool is_invariant(const Expr *expr, const Changes *changes) {
    FOR_EACH (each, expr->operands)
        if (!is_invariant(each, changes))
            return false;
    if (expr->kind == EXPR_DEREF)
        return !has_same(changes->places, expr);
    return expr->kind != EXPR_ADDRESS && !CONTAINS(changes->variables, expr->var);
}

/* Whether the code indexes the array that `root` points into. */
static bool is_indexed(Block code, const Expr *root) {
    ExprList all = all_expressions(code);
    FOR_EACH (place, all)
        if (place->kind == EXPR_DEREF && same_expr(root_pointer(operand(place, 0)), root) &&
            origin_of(operand(place, 0), &(int64_t){0})->kind == EXPR_OFFSET)
            return true;
    return false;
}

static bool has_moving_store(const Changes *changes, const Expr *root) {
    FOR_EACH (place, changes->places)
        if (same_expr(root_pointer(operand(place, 0)), root) && !is_invariant(operand(place, 0), changes))
            return true;
    return false;
}

static bool is_reached_atomically(Block code, const Expr *root) {
    ExprList all = find_stmt(code, STMT_DEVICE) ? all_expressions(code) : (ExprList){0};
    FOR_EACH (place, all)
        if (place->is_atomic && same_expr(root_pointer(operand(place, 0)), root))
            return true;
    return false;
}

/* Variables of the host that are only reached by name and constant indexes. */
static Promotion find_objects(Block code, bool only_locals) {
    Promotion p = {0};
    VarList mentioned = mentioned_variables(code);
    FOR_EACH (var, mentioned)
        if (var->object && (!only_locals || var->object->storage == STORAGE_LOCAL) &&
            !is_reached_atomically(code, variable(var)) && !is_indexed(code, variable(var)) &&
            leaf_count(var->object->type) <= (int64_t)4 * MOST_LEAVES)
            PUSH(p.origins, variable(var));
    return p;
}

static Promotion find_fixed_stores(Block loop) {
    Promotion p = {0};
    Changes changes = changes_in(loop);
    FOR_EACH (place, changes.places) {
        const Expr *pointer = operand(place, 0);
        if (!is_invariant(pointer, &changes) || has_risky_call(pointer) ||
            is_reached_atomically(loop, root_pointer(pointer)))
            continue;
        /* A struct may have a sum beside an array, but `bins[0]++` belongs with `bins[k]++`. */
        Cell cell = {.place = place};
        cell.origin = origin_of(pointer, &cell.offset);
        if (pointer->record || !has_moving_store(&changes, root_pointer(pointer)))
            PUSH(p.written, cell);
    }
    return p;
}

static Block load_cells(Candidate *c, const Promotion *p) {
    Block loads = {0};
    FOR_EACH (cell, p->cells) {
        PUSH(loads, declare(cell.var));
        PUSH(loads, assign(variable(cell.var), cell.place));
        PUSH(c->cells, cell.var);
        if (cell.is_written) {
            PUSH(c->subject.epilogue, assign(cell.place, variable(cell.var)));
            PUSH(c->live, cell.var);
        }
    }
    return loads;
}

void promote_cells(Candidate *c, Block prologue, const Stmt *loop) {
    Block code = {0};
    append_block(&code, prologue);
    PUSH(code, loop);
    Promotion objects = find_objects(code, false);
    code = rewrite_block(&(Rewriter){&objects, promote_read, promote_write}, code);
    c->subject.prologue = load_cells(c, &objects);
    append_block(&c->subject.prologue, (Block){code.items, code.count - 1, 0});

    Promotion stores = find_fixed_stores(block_of(LAST(code)));
    c->subject.code = rewrite_block(&(Rewriter){&stores, promote_read, promote_write}, block_of(LAST(code)));
    append_block(&c->subject.prologue, load_cells(c, &stores));
}

void promote_parameters(Candidate *c, Block body) {
    Promotion objects = find_objects(body, true);
    c->subject.code = rewrite_block(&(Rewriter){&objects, promote_read, promote_write}, body);
    c->subject.prologue = load_cells(c, &objects);
}
