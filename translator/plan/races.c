/* --check: has each access of an asserted loop or a grid kernel noted in a table, which shows when two threads clash.
 */
#include "analysis/dependence.h"
#include "ir/device.h"
#include "passes/passes.h"
#include "plan/checks.h"
#include "plan/grid.h"

/* As in devlib/races.c. */
enum { READS = 1, WRITES = 2, AGREES = 4, STORES = 8, PEEKS = 16 };
enum { WIDEST_CELL = 8, SHARED_OFFSET_BITS = 24 };

typedef struct {
    const Expr *begin, *bytes;
} OwnRange;

typedef struct {
    Assembly *a;
    Block code;
    const Expr *table, *barriers;
    ExprList places, written; /* that are watched */
    Table begins;             /* the Expr that holds the address of each of the thread's variables */
    LIST(OwnRange) own;       /* those, and its stack */
} Watch;

static const Expr *word(int64_t value) { return integer_constant(integer_type(8, false), value); }

/* As in `if (d < *best) kiln_atomic_min(best, d)`, or the first guess of a compare-and-swap: the atomic decides. */
static bool only_peeks(const Watch *w, const Expr *place) {
    Block all = find_device(w->code, DEVICE_ATOMIC) ? all_statements(w->code) : (Block){0};
    bool is_after = false;
    FOR_EACH (stmt, all) {
        ExprList own = own_expressions(stmt);
        FOR_EACH (expr, own) {
            ExprList parts = all_subexpressions(expr);
            is_after |= CONTAINS(parts, place);
        }
        if (is_after && is_device(stmt, DEVICE_BARRIER))
            return false;
        if (is_after && is_atomic_write(stmt) && stmt->variant != ATOMIC_ADD &&
            same_expr(operand(stmt->arguments.items[0], 0), operand(place, 0)))
            return true;
    }
    return false;
}

typedef struct {
    int kind;
    const Expr *bits; /* that it STORES */
} Use;

/* Atomics agree, as do the updates that Kiln makes atomic. */
static Use use_of(const Watch *w, const Expr *place, const Stmt *store) {
    if (place->is_atomic || (store && store->kind == STMT_UPDATE))
        return (Use){AGREES, word(0)};
    if (!store || is_aggregate(place->type))
        return (Use){store ? WRITES : only_peeks(w, place) ? PEEKS : READS, word(0)};
    return (Use){STORES, as_uint64(place->type->kind == TYPE_FLOAT ? bits_of_value(store->value) : store->value)};
}

/* The power of two that an access's address and size are both multiples of. */
static int unit_of(const Expr *place) {
    return align_at(place->align < WIDEST_CELL ? place->align : WIDEST_CELL, place->type->size);
}

static bool is_in_group_memory(const Assembly *a, const Expr *place) {
    return place->space == SPACE_SHARED ||
           (a->shared_memory && root_pointer(operand(place, 0))->var == a->shared_memory->var);
}

static bool may_share_an_array(const Assembly *a, const Expr *one, const Expr *other) {
    const Access *first = map_get(&a->sole_accesses, one), *second = map_get(&a->sole_accesses, other);
    if (is_in_group_memory(a, one) || is_in_group_memory(a, other))
        return (is_in_group_memory(a, one) || one->space == SPACE_ANY) &&
               (is_in_group_memory(a, other) || other->space == SPACE_ANY);
    return !first || !second || (first->family == second->family && !are_different_members(first, second));
}

/* An access is noted in cells of this many bytes. It then has one in common with any that it overlaps. */
static int cell_bytes(const Watch *w, const Expr *place, bool is_written) {
    int bytes = unit_of(place);
    ExprList rivals = is_written ? w->places : w->written;
    FOR_EACH (rival, rivals)
        if (unit_of(rival) < bytes && may_share_an_array(w->a, place, rival))
            bytes = unit_of(rival);
    return bytes;
}

/* The host sizes the table by the boxes. */
static void make_room(const Assembly *a, const Expr *place, int bytes) {
    Box *box = map_get(&a->nest->footprint.box_of, map_get(&a->sole_accesses, place));
    if (box && bytes < box->watched_bytes)
        box->watched_bytes = bytes;
}

/* Each group has its own shared memory, at the same addresses. */
static const Expr *key_of(const Assembly *a, const Expr *pointer) {
    if (!a->nest->grid)
        return as_uint64(pointer);
    const Expr *within = binary(OP_SUBTRACT, as_uint64(pointer), as_uint64(a->shared_memory));
    const Expr *group = binary(OP_SHIFT_LEFT, as_uint64(variable(a->counters.items[0])), word(SHARED_OFFSET_BITS));
    return select_between(binary(OP_LESS, within, as_uint64(a->shared_bytes)),
                          binary(OP_BIT_OR, binary(OP_BIT_OR, group, within), word(INT64_MIN)), as_uint64(pointer));
}

static Block report_race(const Assembly *a, const Expr *place, int kind, const Expr *other) {
    const char *start =
        format("race on '%s': this %s %s an element that", as_format(place->name ? place->name : "memory"),
               a->nest->grid ? "thread" : "iteration", kind == READS ? "reads" : "writes");
    const char *end = format("%s%s", kind == READS ? "writes" : "also uses",
                             a->nest->grid ? ", with no barrier between them; add kiln_barrier(), or use an atomic"
                                           : "; the loop is not parallel as asserted");
    Block unnamed = block_of(message_stmt(KILN_RT_FAILS, format("%s another %s", start, end), place->span));
    if (a->nest->grid)
        return unnamed;
    /* Of several readers, the table remembers only one. */
    Block named = block_of(log_number(other, place->span));
    PUSH(named, message_stmt(KILN_RT_FAILS, format("%s iteration %%lld %s", start, end), place->span));
    return block_of(if_else(binary(OP_EQUAL, other, a->iteration), unnamed, named));
}

static void watch_cell(const Watch *w, const Expr *place, const Expr *pointer, Use use, Block *out) {
    Assembly *a = w->a;
    const Program *program = a->c->planner->plan->program;
    const Expr *other = variable(new_temporary("other", int64_type(), place->span));
    const Expr *threads = a->nest->grid ? as_uint64(group_threads(a)) : word(1);
    PUSH(*out, declare(other->var));
    PUSH(*out, NEW(Stmt, .kind = STMT_CALL, .span = place->span, .target = other,
                   .callee = program->library_function(program, "kiln_op_watch"),
                   .arguments = EXPRS(w->table, variable(a->nest->watched_slots), key_of(a, pointer),
                                      as_uint64(a->iteration), threads, w->barriers, word(use.kind), use.bits)));
    Block failure = report_race(a, place, use.kind == PEEKS ? READS : use.kind, other);
    PUSH(*out, if_else(binary(OP_GREATER_EQUAL, other, zero_of(int64_type())), failure, (Block){0}));
}

static Block watch_cells(const Watch *w, const Expr *place, Use use, int bytes) {
    Block code = {0}, pass = {0};
    bool is_one = bytes == place->type->size;
    const Expr *byte = is_one ? word(0) : define_temporary(&code, "byte", word(0));
    if (use.kind == STORES)
        use.bits = binary(OP_BIT_AND, binary(OP_SHIFT_RIGHT, use.bits, binary(OP_MULTIPLY, byte, word(8))),
                          word((int64_t)(UINT64_MAX >> 8 * (WIDEST_CELL - bytes))));
    watch_cell(w, place, offset(operand(place, 0), byte, 1), use, &pass);
    if (is_one)
        return pass;
    PUSH(pass, assign(byte, binary(OP_ADD, byte, word(bytes))));
    PUSH(code, loop_while(binary(OP_LESS, byte, word(place->type->size)), pass));
    return code;
}

/* Threads may have their own variables at the same addresses. */
static const Expr *is_own(const Watch *w, const Expr *pointer) {
    const Expr *is_in_any = zero_of(bool_type());
    FOR_EACH (range, w->own) {
        const Expr *within = binary(OP_SUBTRACT, as_uint64(pointer), as_uint64(range.begin));
        is_in_any = binary(OP_OR, is_in_any, binary(OP_LESS, within, as_uint64(range.bytes)));
    }
    return is_in_any;
}

static bool is_watched(const Expr *expr) {
    return expr->kind == EXPR_DEREF && expr->space != SPACE_FRAME && expr->type->size > 0;
}

static void list_place(void *context, const Expr *place, const Stmt *store, Block *out) {
    (void)out;
    Watch *w = context;
    if (is_watched(place))
        PUSH(w->places, place);
    if (is_watched(place) && (store || place->is_atomic))
        PUSH(w->written, place);
}

static void watch(void *context, const Expr *place, const Stmt *store, Block *out) {
    const Watch *w = context;
    if (!is_watched(place))
        return;
    int bytes = cell_bytes(w, place, store || place->is_atomic);
    make_room(w->a, place, bytes);
    Block code = watch_cells(w, place, use_of(w, place, store), bytes);
    if (place->space == SPACE_ANY && w->own.count)
        code = block_of(if_else(is_own(w, operand(place, 0)), (Block){0}, code));
    append_block(out, code);
}

static void keep_track(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Watch *w = context;
    PUSH(*out, stmt);
    if (is_device(stmt, DEVICE_BARRIER))
        PUSH(*out, assign(w->barriers, binary(OP_ADD, w->barriers, word(1))));
    if (stmt->kind == STMT_DECLARE && map_get(&w->begins, stmt->target->var))
        PUSH(*out, assign(map_get(&w->begins, stmt->target->var), address_of(stmt->target)));
}

static void find_own_memory(Watch *w, Block *out) {
    VarList addressed = addressed_variables(w->code);
    FOR_EACH (var, addressed) {
        if (var->storage != STORAGE_LOCAL)
            continue;
        const Expr *begin = define_temporary(out, format("%s_address", var->name), zero_of(pointer_type()));
        map_set(&w->begins, var, begin);
        PUSH(w->own, (OwnRange){begin, word(var->type->size)});
    }
    if (!find_device(w->code, DEVICE_ALLOCATE))
        return;
    const Expr *stack = ask_device(DEVICE_STACK, "stack", pointer_type(), out);
    PUSH(w->own, (OwnRange){stack, ask_device(DEVICE_STACK_BYTES, "stack_bytes", int64_type(), out)});
}

static bool may_race(const Assembly *a, Block code) {
    bool is_promised = a->nest->grid != NULL;
    FOR_EACH (loop, a->c->parallel)
        is_promised |= loop->stmt && loop->stmt->is_asserted;
    return a->c->planner->plan->options.check && is_promised && has_store(code);
}

static void plan_table(Assembly *a) {
    a->nest->watched_slots = new_argument(a, "watched_slots", integer_type(8, false), -1, false);
    FOR_EACH (box, a->nest->footprint.boxes)
        box->watched_bytes = unit_of(box->access->expr);
}

Block with_race_checks(Assembly *a, Block code) {
    if (!may_race(a, code))
        return code;
    if (!a->nest->watched_slots)
        plan_table(a);
    Block out = {0};
    Watch w = {.a = a, .code = code, .barriers = define_temporary(&out, "barriers", word(0))};
    w.table = ask_device(DEVICE_WORKSPACE, "watched", pointer_type(), &out);
    find_own_memory(&w, &out);
    instrumented(code, list_place, &w);
    append_block(&out, rewrite_block(&(Rewriter){&w, NULL, keep_track}, instrumented(code, watch, &w)));
    return structure_jumps(inline_calls(out));
}
