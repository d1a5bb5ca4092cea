/* A group takes a rectangle of the last two parallel loops, or a run of the only one. That pays where its iterations
 * load the same data, and where the last loop is not the one that walks along memory.
 *
 * At the edges, a place outside the slice repeats the nearest iteration inside, and only leaves out its stores. */
#include "lanes/aliasing.h"
#include "lanes/prepare.h"
#include "passes/passes.h"
#include "schedules/parts.h"
#include "schedules/slopes.h"

enum {
    SQUARE_SIDE = 16,
    THREADS_IN_A_LINE = 64,
    MOST_COPIES = 4,      /* along an axis */
    REGISTER_BYTES = 256, /* that a thread's copies may carry through a loop */
    MOST_JAMMED_NODES = 900,
    STALE = 1 << AXES /* marks what a repeated iteration may read while the true one writes it */
};

typedef struct {
    const Nest *nest;
    const Function *iteration;
    int dimensions;
    int dimension_of[AXES]; /* -1 for DOWN in a nest of one loop */
    unsigned axes;
    Variance variance;
    TileShape shape;
} Tiling;

static const Var *counter_of(const Tiling *t, int dimension) { return t->iteration->parameters.items[dimension]; }

/* How many more accesses walk along memory with this dimension than leap through it. */
static int locality_along(const Tiling *t, int dimension) {
    Slopes slopes = slopes_along(t->iteration, counter_of(t, dimension));
    ExprList accesses = accesses_in(t->iteration->body, false);
    int locality = 0;
    FOR_EACH (access, accesses)
        locality += moves_to_neighbour(&slopes, access) - moves_far(&slopes, access);
    return locality;
}

static bool walks_across_rows(const Tiling *t) {
    Slopes last = slopes_along(t->iteration, counter_of(t, t->dimensions - 1));
    Slopes before = slopes_along(t->iteration, counter_of(t, t->dimensions - 2));
    ExprList accesses = accesses_in(t->iteration->body, false);
    FOR_EACH (access, accesses)
        if (moves_far(&last, access) && moves_to_neighbour(&before, access))
            return true;
    return false;
}

static void choose_axes(Tiling *t) {
    int last = t->dimensions - 1;
    bool is_turned = last > 0 && walks_across_rows(t) && locality_along(t, last - 1) > locality_along(t, last);
    t->dimension_of[ACROSS] = last - is_turned;
    t->dimension_of[DOWN] = last - !is_turned;
    for (int axis = 0; axis < AXES; axis++) {
        bool exists = t->dimension_of[axis] >= 0;
        t->shape.threads[axis] = last > 0 ? SQUARE_SIDE : exists ? THREADS_IN_A_LINE : 1;
        t->shape.copies[axis] = 1;
        t->shape.copy[axis] = new_temporary("copy", int32_type(), t->nest->span);
        mark_variable(&t->variance, t->shape.copy[axis], 1u << axis);
        t->axes |= (unsigned)exists << axis;
        if (exists)
            mark_variable(&t->variance, counter_of(t, t->dimension_of[axis]), 1u << axis);
    }
    spread_marks(&t->variance, t->iteration->body);
}

static bool may_be_written(const Tiling *t, const Expr *load) {
    ExprList stores = accesses_in(t->iteration->body, true);
    FOR_EACH (store, stores)
        if (axes_of(&t->variance, load) == t->axes && !are_kept_apart(t->nest, store, load))
            return true;
    return false;
}

static bool can_repeat_iterations(Tiling *t) {
    Block all = all_statements(t->iteration->body);
    FOR_EACH (stmt, all)
        if (sets_variable(stmt) && stmt->value->kind == EXPR_DEREF && may_be_written(t, stmt->value))
            mark_variable(&t->variance, stmt->target->var, STALE);
    spread_marks(&t->variance, t->iteration->body);
    ExprList expressions = all_expressions(t->iteration->body);
    FOR_EACH (expr, expressions)
        if (is_load(expr) && marks_of(&t->variance, LAST(expr->operands)) & STALE)
            return false;
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_IF && marks_of(&t->variance, stmt->value) & STALE &&
            find_stmt(block_of(stmt), STMT_LOOP))
            return false;
    return true;
}

/* A bit for each set of axes along which some load in a loop varies. */
static unsigned kinds_of_repeated_loads(const Tiling *t) {
    unsigned kinds = 0;
    Block all = all_statements(t->iteration->body);
    FOR_EACH (loop, all) {
        ExprList accesses = accesses_in(loop->kind == STMT_LOOP ? loop->body : (Block){0}, false);
        FOR_EACH (access, accesses)
            kinds |= 1u << axes_of(&t->variance, access);
    }
    return kinds & ~(1u << t->axes);
}

static int copies_of(const Tiling *t, unsigned axes) {
    return (axes >> ACROSS & 1 ? t->shape.copies[ACROSS] : 1) * (axes >> DOWN & 1 ? t->shape.copies[DOWN] : 1);
}

static bool fits_a_thread(const Tiling *t) {
    enum { NODES_IN_A_CALL = 30 };
    Block body = t->iteration->body, all = all_statements(body);
    Table definitions = count_definitions(body, (VarList){0});
    VarList changed = changed_variables(body);
    int64_t bytes = 0, nodes = 0;
    FOR_EACH (var, changed)
        if (definitions_of(&definitions, var) > 1)
            bytes += var->type->size * copies_of(t, axes_of(&t->variance, variable(var)));
    FOR_EACH (stmt, all)
        if (stmt->kind == STMT_ASSIGN)
            nodes += (int64_t)(count_nodes(block_of(stmt)) + NODES_IN_A_CALL * has_expr(stmt->value, EXPR_CALL)) *
                     copies_of(t, axes_of(&t->variance, stmt->target));
    return bytes <= REGISTER_BYTES && nodes <= MOST_JAMMED_NODES;
}

/* Copies along an axis share the loads that do not vary along it. */
static void choose_copies(Tiling *t, unsigned kinds) {
    int *copies = t->shape.copies;
    bool helps_across = t->dimensions == 1 || kinds >> (1 << DOWN) & 1;
    bool helps_down = t->dimensions > 1 && (kinds >> (1 << ACROSS) & 1 || !helps_across);
    copies[ACROSS] = helps_across ? MOST_COPIES : 1;
    copies[DOWN] = helps_down ? MOST_COPIES : 1;
    while (copies[ACROSS] * copies[DOWN] > 1 && !fits_a_thread(t))
        copies[copies[ACROSS] > copies[DOWN] ? ACROSS : DOWN] /= 2;
}

/* ---- From a group's number to its iterations ---- */

typedef struct {
    const Expr *group, *first, *end, *thread;
    const Expr *is_inside;
    Block code;
} Placing;

static int axis_of(const Tiling *t, int dimension) { return t->dimension_of[ACROSS] == dimension ? ACROSS : DOWN; }

static int side_along(const Tiling *t, int dimension) {
    return dimension < 0 ? 1 : t->shape.threads[axis_of(t, dimension)] * t->shape.copies[axis_of(t, dimension)];
}

static const Expr *count_of(const Tiling *t, int dimension) {
    return convert(variable(t->nest->inner_counts.items[dimension - 1]), int32_type());
}

/* Gives `*whole % count`, and leaves the quotient. */
static const Expr *take_digit(Placing *p, const Expr **whole, const Expr *count) {
    const Expr *quotient = define_temporary(&p->code, "rest", binary(OP_DIVIDE, *whole, count));
    const Expr *digit = binary(OP_SUBTRACT, *whole, binary(OP_MULTIPLY, quotient, count));
    *whole = quotient;
    return digit;
}

static void place_along(const Tiling *t, Placing *p, int dimension, const Expr *corner, const Expr *end) {
    int axis = axis_of(t, dimension);
    const Expr *own =
        binary(OP_ADD, t->shape.thread[axis], times_int(variable(t->shape.copy[axis]), t->shape.threads[axis]));
    const Expr *place = define_temporary(&p->code, "place", binary(OP_ADD, named(&p->code, "corner", corner), own));
    const Expr *is_inside = define_temporary(&p->code, "is_inside", binary(OP_LESS, place, end));
    PUSH(p->code, assign(variable(counter_of(t, dimension)),
                         as_i64(select_between(is_inside, place, binary(OP_SUBTRACT, end, int_constant(1))))));
    p->is_inside = p->is_inside ? both(p->is_inside, is_inside) : is_inside;
}

/* Peels the dimensions off from the last. `first` and `end` become those of the slice in the dimensions that are left.
 */
static void place_tile(const Tiling *t, Placing *p) {
    int dimension = t->dimensions - 1;
    for (; dimension > 0 && dimension >= t->dimensions - AXES; dimension--) {
        const Expr *count = count_of(t, dimension), *side = int_constant(side_along(t, dimension));
        const Expr *tiles = binary(OP_DIVIDE, binary(OP_ADD, count, int_constant(side->integer - 1)), side);
        place_along(t, p, dimension,
                    times_int(take_digit(p, &p->group, named(&p->code, "tiles", tiles)), side->integer), count);
        p->first = named(&p->code, "first", binary(OP_DIVIDE, p->first, count));
        p->end = named(&p->code, "end", binary(OP_DIVIDE, p->end, count));
    }
    if (t->dimensions <= AXES) {
        place_along(t, p, 0, binary(OP_ADD, p->first, times_int(p->group, side_along(t, 0))), p->end);
        return;
    }
    const Expr *plane = named(&p->code, "plane", binary(OP_ADD, p->first, p->group));
    for (; dimension >= 0; dimension--) {
        const Expr *counter = dimension ? take_digit(p, &plane, count_of(t, dimension)) : plane;
        PUSH(p->code, assign(variable(counter_of(t, dimension)), as_i64(counter)));
    }
}

static void store_only_inside(void *is_inside, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    PUSH(*out, is_store(stmt) ? only_if(is_inside, block_of(stmt)) : stmt);
}

static Function *build_tile(Tiling *t) {
    Function *tile = NEW(Function, .name = "tile", .span = t->nest->span, .is_normal = true);
    Placing p = {0};
    p.group = new_parameter(tile, "group");
    p.first = new_parameter(tile, "first");
    p.end = new_parameter(tile, "end");
    p.thread = new_parameter(tile, "thread");
    const Expr *across = take_digit(&p, &p.thread, int_constant(t->shape.threads[ACROSS]));
    t->shape.thread[ACROSS] = named(&p.code, "across", across);
    t->shape.thread[DOWN] = p.thread;
    place_tile(t, &p);
    Block body = p.code;
    append_block(&body, rewrite_block(&(Rewriter){(void *)p.is_inside, NULL, store_only_inside}, t->iteration->body));
    spread_marks(&t->variance, body);
    body = stage_loads(body, &t->variance, &t->shape);
    tile->body = remove_dead_code(jam(body, &t->variance, &t->shape), (VarList){0}, true);
    return tile;
}

Tiles schedule_tiles(const Nest *nest, const Function *iteration) {
    Tiling t = {nest, iteration, .dimensions = iteration->parameters.count};
    choose_axes(&t);
    unsigned kinds = kinds_of_repeated_loads(&t);
    bool is_worth_it = kinds || (t.dimensions > 1 && walks_across_rows(&t));
    if (!is_worth_it || has_varying_loop(&t.variance, iteration->body) || !can_repeat_iterations(&t))
        return (Tiles){0};
    choose_copies(&t, kinds);
    return (Tiles){build_tile(&t), side_along(&t, t.dimensions - 1), side_along(&t, t.dimensions - 2),
                   t.shape.threads[ACROSS] * t.shape.threads[DOWN]};
}
