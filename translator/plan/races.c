/* --check: has each access of an asserted loop or a grid kernel noted in a table, which shows when two threads clash.
 */
#include "ir/device.h"
#include "passes/passes.h"
#include "plan/grid.h"

/* As in devlib/races.c. */
enum { READS = 1, WRITES = 2, AGREES = 4, STORES = 8, PEEKS = 16 };
enum { MOST_WATCHED_LEAVES = 16, SHARED_OFFSET_BITS = 24 };

static const Expr *word(int64_t value) { return integer_constant(integer_type(8, false), value); }

/* As in `if (d < *best) kiln_atomic_min(best, d)`, or the first guess of a compare-and-swap: the atomic decides. */
static bool only_peeks(const Assembly *a, const Expr *place) {
    Block all = find_device(a->watch.code, DEVICE_ATOMIC) ? all_statements(a->watch.code) : (Block){0};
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
static Use use_of(const Assembly *a, const Expr *place, bool is_stored) {
    Block all = is_stored ? all_statements(a->watch.code) : (Block){0};
    const Stmt *own = NULL;
    FOR_EACH (stmt, all)
        own = stmt->target == place ? stmt : own;
    if (place->is_atomic || (own && own->kind == STMT_UPDATE))
        return (Use){AGREES, word(0)};
    if (!own || is_aggregate(place->type))
        return (Use){is_stored ? WRITES : only_peeks(a, place) ? PEEKS : READS, word(0)};
    return (Use){STORES, as_uint64(place->type->kind == TYPE_FLOAT ? bits_of_value(own->value) : own->value)};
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

static void watch_scalar(Assembly *a, const Expr *place, const Expr *pointer, Use use, Block *out) {
    const Program *program = a->c->planner->plan->program;
    const Expr *other = variable(new_temporary("other", int64_type(), place->span));
    const Expr *threads = a->nest->grid ? as_uint64(group_threads(a)) : word(1);
    PUSH(*out, declare(other->var));
    PUSH(*out, NEW(Stmt, .kind = STMT_CALL, .span = place->span, .target = other,
                   .callee = program->library_function(program, "kiln_op_watch"),
                   .arguments = EXPRS(a->watch.table, variable(a->nest->watched_slots), key_of(a, pointer),
                                      as_uint64(a->iteration), threads, a->watch.barriers, word(use.kind), use.bits)));
    Block failure = report_race(a, place, use.kind == PEEKS ? READS : use.kind, other);
    PUSH(*out, if_else(binary(OP_GREATER_EQUAL, other, zero_of(int64_type())), failure, (Block){0}));
}

static void watch(Assembly *a, const Expr *place, bool is_stored, Block *out) {
    if (place->kind != EXPR_DEREF || place->space == SPACE_FRAME || (place->space == SPACE_ANY && a->watch.has_frame))
        return;
    Use use = use_of(a, place, is_stored);
    if (leaf_count(place->type) > MOST_WATCHED_LEAVES) {
        watch_scalar(a, place, operand(place, 0), use, out);
        return;
    }
    FieldList leaves = leaves_of(place->type);
    FOR_EACH (leaf, leaves)
        watch_scalar(a, place, offset_bytes(operand(place, 0), leaf.offset), use, out);
}

static void count_barrier(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Expr *barriers = ((const Assembly *)context)->watch.barriers;
    PUSH(*out, stmt);
    if (is_device(stmt, DEVICE_BARRIER))
        PUSH(*out, assign(barriers, binary(OP_ADD, barriers, word(1))));
}

static bool may_race(const Assembly *a, Block code) {
    bool is_promised = a->nest->grid != NULL;
    FOR_EACH (loop, a->c->parallel)
        is_promised |= loop->stmt && loop->stmt->is_asserted;
    return a->c->planner->plan->options.check && is_promised && has_store(code);
}

static bool has_frame(Block code) {
    VarList addressed = addressed_variables(code);
    return addressed.count || uses_stack(code);
}

Block with_race_checks(Assembly *a, Block code) {
    if (!may_race(a, code))
        return code;
    if (!a->nest->watched_slots)
        a->nest->watched_slots = new_argument(a, "watched_slots", integer_type(8, false), -1, false);
    Block out = {0};
    a->watch = (Watch){code, variable(new_temporary("watched", pointer_type(), (Span){0})),
                       define_temporary(&out, "barriers", word(0)), has_frame(code)};
    PUSH(out, declare(a->watch.table->var));
    PUSH(out, device_stmt(DEVICE_WORKSPACE, 0, a->watch.table, (ExprList){0}, (Span){0}));
    append_block(&out, rewrite_block(&(Rewriter){a, NULL, count_barrier}, instrumented(a, code, watch)));
    return structure_jumps(inline_calls(out));
}
