/* Register blocking and cache tiling, for nests such as matrix products, whose rows all load the same things in an
 * inner loop.
 *
 * The columns are taken in strips as wide as the gangs in flight. For each strip, what the rows have in common is first
 * copied to a panel, in the order in which it will be read. Then several rows at a time run in step, and share each
 * load from the panel. No iteration can store to what is copied, since the other rows read it.
 *
 * A nest that walks down the columns of an array runs in strips too, with no panel. */
#include "ir/device.h"
#include "lanes/candidate.h"
#include "lanes/library.h"
#include "lanes/prepare.h"
#include "passes/passes.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, STRIP = 8, NARROW_STRIP = 16 };
enum { MOST_NODES = 160, LEAST_LOADS = 8, MOST_PANEL_BYTES = 8 << 20 };

typedef struct {
    Vectoriser *v;
    Block body;
    const Var *row, *column, *rows, *columns;
    VarList by_row; /* the variables that differ between rows */
    Table packed;   /* the statements whose loads go through the panel */
    const Expr *panel, *used, *strip, *first_row;
    int gangs;
} Tiling;

static bool depends_on_row(const Tiling *t, const Stmt *stmt) {
    if (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP)
        return mentions_any(stmt->value, t->by_row);
    return is_store(stmt) || mentions_any(stmt->target, t->by_row) ||
           (stmt->value && mentions_any(stmt->value, t->by_row));
}

static void find_row_variables(Tiling *t) {
    PUSH(t->by_row, t->row);
    Block all = all_statements(t->body);
    for (int known = 0; known < t->by_row.count;) {
        known = t->by_row.count;
        FOR_EACH (stmt, all) {
            VarList changed = depends_on_row(t, stmt) ? changed_variables(block_of(stmt)) : (VarList){0};
            FOR_EACH (var, changed)
                ADD_ONCE(t->by_row, var);
        }
    }
}

/* Returns the registers for what such loops change in each row. */
static int find_shared_loads(Tiling *t, const Shapes *shapes, Block block, bool is_in_loop) {
    Table definitions = count_definitions(t->body, (VarList){0});
    int registers = 0;
    FOR_EACH (stmt, block) {
        bool is_vector = sets_variable(stmt) && !is_uniform(shapes, stmt->target);
        if (is_in_loop && is_vector && depends_on_row(t, stmt) && definitions_of(&definitions, stmt->target->var) > 1)
            registers += stmt->target->type->size == 8 ? 2 : 1;
        if (depends_on_row(t, stmt) || map_get(&shapes->masked, stmt))
            continue;
        if (is_in_loop && is_vector && stmt->value->kind == EXPR_DEREF && !is_uniform(shapes, stmt->value))
            map_set(&t->packed, stmt, stmt);
        registers += find_shared_loads(t, shapes, stmt->body, is_in_loop || stmt->kind == STMT_LOOP);
    }
    return registers;
}

static const Expr *slot_for(const Tiling *t, const Stmt *load) {
    const Type *type = load->value->type;
    const Expr *lane = binary(OP_SUBTRACT, variable(t->column), t->strip);
    return memory_at(offset(offset(t->panel, t->used, 1), lane, type->size), type, 1, NULL);
}

static const Stmt *next_slot(const Tiling *t, const Stmt *load) {
    return assign(t->used, binary(OP_ADD, t->used, number(load->value->type->size * t->gangs * t->v->width)));
}

static void fill_panel(void *tiling, const Stmt *stmt, const Stmt *original, Block *out) {
    const Tiling *t = tiling;
    if (!is_store(stmt))
        PUSH(*out, stmt);
    if (map_get(&t->packed, original)) {
        PUSH(*out, assign(slot_for(t, stmt), stmt->target));
        PUSH(*out, next_slot(t, stmt));
    }
}

static void read_panel(void *tiling, const Stmt *stmt, const Stmt *original, Block *out) {
    const Tiling *t = tiling;
    bool is_packed = map_get(&t->packed, original);
    PUSH(*out, is_packed ? assign(stmt->target, slot_for(t, stmt)) : stmt);
    if (is_packed)
        PUSH(*out, next_slot(t, stmt));
}

static Block with_panel(Tiling *t, void (*use)(void *, const Stmt *, const Stmt *, Block *)) {
    Block block = block_of(assign(t->used, number(0)));
    append_block(&block, rewrite_block(&(Rewriter){t, NULL, use}, t->body));
    return block;
}

static Block jam(const Tiling *t, const Table *rows, Block block) {
    Block out = {0};
    FOR_EACH (original, block) {
        for (int row = 0; row < TILE_ROWS && depends_on_row(t, original); row++)
            append_block(&out, substitute(&rows[row], block_of(original)));
        if (depends_on_row(t, original))
            continue;
        Stmt *stmt = copy_stmt(original);
        stmt->body = jam(t, rows, original->body);
        stmt->other = jam(t, rows, original->other);
        PUSH(out, stmt);
    }
    return out;
}

/* The body for TILE_ROWS rows in step. */
static Block in_rows(Tiling *t) {
    Table rows[TILE_ROWS] = {0};
    for (int row = 0; row < TILE_ROWS; row++) {
        FOR_EACH (var, t->by_row)
            map_set(&rows[row], var, variable(duplicate(var, sizeof *var)));
        map_set(&rows[row], t->row, binary(OP_ADD, t->first_row, number(row)));
    }
    return jam(t, rows, fuse_products(with_panel(t, read_panel)));
}

static const Stmt *over_strip(const Tiling *t, Block body) {
    return in_gangs(t->v->planner, (Gangs){.body = body, .count = t->gangs}, t->column, t->strip);
}

static const Var *add_parameter(Function *function, const char *name) {
    PUSH(function->parameters, new_temporary(name, int64_type(), (Span){0}));
    return LAST(function->parameters);
}

/* Each strip begins with `start`, and then runs `body` for `step` rows at a time, from `first_row` on. */
static const Stmt *over_strips(const Tiling *t, Block start, Block body, int step) {
    const Expr *lanes = number((int64_t)t->gangs * t->v->width);
    Block some_rows = block_of(over_strip(t, body));
    PUSH(some_rows, assign(t->first_row, binary(OP_ADD, t->first_row, number(step))));
    PUSH(start, assign(t->first_row, variable(t->row)));
    PUSH(start,
         loop_while(binary(OP_LESS, t->first_row, binary(OP_ADD, variable(t->row), variable(t->rows))), some_rows));
    PUSH(start, assign(t->strip, binary(OP_ADD, t->strip, lanes)));
    return loop_while(binary(OP_LESS_EQUAL, binary(OP_ADD, t->strip, lanes), variable(t->columns)), start);
}

/* It first finds how large the panel would be. */
static void add_packed_strips(Tiling *t, Block *out) {
    Block strips = block_of(device_stmt(DEVICE_OWN_MEMORY, 0, t->panel, EXPRS(t->used), (Span){0}));
    Block filling = remove_dead_code(with_panel(t, fill_panel), (VarList){0}, true);
    PUSH(strips, over_strips(t, block_of(over_strip(t, filling)), in_rows(t), TILE_ROWS));
    VarList wanted = {0};
    PUSH(wanted, t->used->var);
    append_block(out, round_products(remove_dead_code(filling, wanted, false)));
    const Expr *least = number((int64_t)LEAST_LOADS * t->gangs * t->v->width * 4);
    PUSH(*out,
         only_if(both(binary(OP_GREATER, t->used, least), binary(OP_LESS_EQUAL, t->used, number(MOST_PANEL_BYTES))),
                 strips));
}

/* Half of the processor's vector registers hold a tile's sums. */
static int sums_in_a_row(int width) { return (width == 16 ? 32 : 16) / 2 / TILE_ROWS; }

/* Strips of one gang take the columns that are left, which would otherwise cost as much as several wide strips. */
static void add_wide_and_narrow_strips(Tiling *t, Block *out) {
    add_packed_strips(t, out);
    if (t->gangs * t->v->width <= NARROW_STRIP)
        return;
    t->gangs = 1;
    add_packed_strips(t, out);
}

/* As in a transposition: each column has its own cache line, which the next row goes on with. */
static bool walks_down_columns(const Tiling *t, const Shapes *by_column) {
    Shapes *by_row = new_shapes(t->row, number(0));
    find_shapes(by_row, t->body, (VarList){0}, (VarList){0}, false);
    ExprList accesses = accesses_in(t->body, false), all = all_expressions(t->body);
    FOR_EACH (expr, all)
        if (expr->callee && !is_rounded(expr) && !is_unwrapped(expr) && !is_brief_math(expr->callee))
            return false; /* the cache is then no bottleneck */
    FOR_EACH (access, accesses) {
        Place across = place_of(by_column, access, number(1)), down = place_of(by_row, access, number(1));
        if (across.kind == PLACE_STRIDED &&
            (across.stride->kind != EXPR_CONSTANT || llabs(across.stride->integer) >= CACHE_LINE) &&
            down.kind < PLACE_INDEXED && down.stride->kind == EXPR_CONSTANT && down.stride->integer &&
            llabs(down.stride->integer) < CACHE_LINE / 2)
            return true;
    }
    return false;
}

static void add_plain_strips(Tiling *t, Block *out) {
    Table row = {0};
    map_set(&row, t->row, t->first_row);
    t->gangs = t->v->width < STRIP ? STRIP / t->v->width : 1;
    PUSH(*out, over_strips(t, (Block){0}, fuse_products(substitute(&row, t->body)), 1));
}

Function *plan_tile(Vectoriser *v, const Function *iteration) {
    Tiling t = {.v = v,
                .body = iteration->body,
                .row = iteration->parameters.items[iteration->parameters.count - 2],
                .column = LAST(iteration->parameters),
                .panel = variable(new_temporary("panel", pointer_type(), (Span){0})),
                .used = variable(new_temporary("used", int64_type(), (Span){0})),
                .first_row = variable(new_temporary("first_row", int64_type(), (Span){0})),
                .strip = variable(new_temporary("strip", int64_type(), (Span){0}))};
    VarList changed = changed_variables(t.body);
    FOR_EACH (var, changed)
        if (is_aggregate(var->type))
            return NULL;
    if (count_nodes(t.body) > MOST_NODES || find_stmt(t.body, STMT_BREAK) ||
        find_unsupported(v->planner, t.body, v->width))
        return NULL;
    Shapes *shapes = new_shapes(t.column, t.strip);
    find_shapes(shapes, t.body, (VarList){0}, (VarList){0}, false);
    find_row_variables(&t);
    int registers = find_shared_loads(&t, shapes, t.body, false);
    Function *tile = NEW(Function, .name = "tile", .span = iteration->span, .result = t.strip->var,
                         .body = block_of(assign(t.strip, number(0))));
    for (int i = 0; i < iteration->parameters.count - 1; i++)
        PUSH(tile->parameters, iteration->parameters.items[i]);
    t.rows = add_parameter(tile, "rows");
    t.columns = add_parameter(tile, "columns");
    t.gangs = registers ? sums_in_a_row(v->width) / registers : 0;
    if (t.packed.count && t.gangs)
        add_wide_and_narrow_strips(&t, &tile->body);
    else if (!find_stmt(t.body, STMT_LOOP) && walks_down_columns(&t, shapes))
        add_plain_strips(&t, &tile->body);
    return tile->body.count > 1 ? tile : NULL;
}
