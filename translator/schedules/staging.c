/* A load that is the same along one axis of a tile is made once for all the threads along it: each fetches another
 * pass's value into shared memory, and then all run those passes. The passes that are left over run as they were.
 *
 * Every thread along that axis would have made the load, so it is safe to make, and nothing writes there. */
#include "ir/device.h"
#include "lanes/prepare.h"
#include "passes/passes.h"
#include "schedules/parts.h"
#include "schedules/slopes.h"

enum { SHARED_BUDGET = 16384 }; /* bytes that every device has */

typedef struct {
    const Variance *variance;
    const TileShape *shape;
    Table definitions;
    int64_t budget;
} Staging;

/* One loop's. */
typedef struct {
    const Counting *counting;
    Slopes slopes;
    const Expr *pass; /* within a chunk */
    Block fetches, body;
} Chunk;

static int passes_in_chunk(const TileShape *shape) { return shape->threads[ACROSS]; }

/* The axis along which the load does not vary, and threads fetch for each other; AXES if there is none. */
static int fetching_axis(const Staging *s, const Expr *load) {
    unsigned axes = axes_of(s->variance, load);
    if (!(axes >> ACROSS & 1))
        return ACROSS;
    return !(axes >> DOWN & 1) && s->shape->threads[DOWN] == passes_in_chunk(s->shape) ? DOWN : AXES;
}

/* A cell holds all of a thread's copies, which a device then reads as one vector. */
static const Type *cell_type(const Staging *s, const Expr *load) {
    int copies = axes_of(s->variance, load) ? s->shape->copies[!fetching_axis(s, load)] : 1;
    return copies > 1 ? array_type(load->type, copies) : load->type;
}

static const Expr *own_part(const Staging *s, const Expr *load, const Expr *cell) {
    return is_aggregate(cell->type) ? element(cell, variable(s->shape->copy[!fetching_axis(s, load)])) : cell;
}

static const Expr *cell_index(const Staging *s, const Expr *load, const Expr *pass) {
    const TileShape *shape = s->shape;
    if (!axes_of(s->variance, load))
        return pass;
    bool is_fetched_across = fetching_axis(s, load) == ACROSS;
    return binary(OP_ADD, times_int(is_fetched_across ? shape->thread[DOWN] : pass, shape->threads[ACROSS]),
                  is_fetched_across ? pass : shape->thread[ACROSS]);
}

static int64_t cell_count(const Staging *s, const Expr *load) {
    int64_t places = axes_of(s->variance, load) ? s->shape->threads[!fetching_axis(s, load)] : 1;
    return places * passes_in_chunk(s->shape);
}

static const Expr *some_passes_on(const Chunk *chunk, const Expr *load, const Expr *passes) {
    Block steps = {0};
    add_steps(chunk->counting->steppers, as_i64(passes), &steps);
    Table values = {0};
    FOR_EACH (step, steps)
        map_set(&values, step->target->var, step->value);
    return substitute_in_expr(&values, load);
}

static bool can_stage(const Staging *s, const Chunk *chunk, const Expr *load) {
    bool is_word = load->type->size >= 4; /* shared memory has smaller types only as a feature */
    return is_word && fetching_axis(s, load) != AXES && !mentions_any(load, changed_variables(chunk->counting->pass)) &&
           cell_count(s, load) * cell_type(s, load)->size <= s->budget;
}

static const Stmt *staged(Staging *s, Chunk *chunk, const Stmt *stmt) {
    const Expr *load =
        sets_variable(stmt) && stmt->value->kind == EXPR_DEREF ? spelled_out(&chunk->slopes, stmt->value) : NULL;
    if (!load || !can_stage(s, chunk, load))
        return stmt;
    s->budget -= cell_count(s, load) * cell_type(s, load)->size;
    const Expr *cells =
        shared_array(format("%s_tile", stmt->target->var->name), cell_type(s, load), cell_count(s, load));
    const Expr *own_pass = s->shape->thread[fetching_axis(s, load)];
    const Stmt *fetch =
        assign(own_part(s, load, element(cells, cell_index(s, load, own_pass))), some_passes_on(chunk, load, own_pass));
    if (!axes_of(s->variance, load) && s->shape->threads[DOWN] > 1)
        fetch = only_if(binary(OP_EQUAL, s->shape->thread[DOWN], int_constant(0)), block_of(fetch));
    PUSH(chunk->fetches, fetch);
    const Expr *cell = define_temporary(&chunk->body, "cell", element(cells, cell_index(s, load, chunk->pass)));
    return assign(stmt->target, own_part(s, load, cell));
}

static void add_chunks(const Staging *s, Chunk *chunk, Block *out) {
    const Type *type = integer_type(chunk->counting->counter.var->type->size == 8 ? 8 : 4, false);
    const Expr *length = int_constant(passes_in_chunk(s->shape)), *one = integer_constant(type, 1);
    const Expr *left =
        define_temporary(out, "chunks", convert(binary(OP_DIVIDE, chunk->counting->count, as_i64(length)), type));
    add_steps(chunk->counting->steppers, number(1), &chunk->body);
    PUSH(chunk->body, assign(chunk->pass, binary(OP_ADD, chunk->pass, int_constant(1))));
    Block round = chunk->fetches;
    PUSH(round, group_barrier(BARRIER_OF_SHARED));
    PUSH(round, assign(chunk->pass, int_constant(0)));
    PUSH(round, loop_while(binary(OP_LESS, chunk->pass, length), unshared(chunk->body)));
    PUSH(round, group_barrier(BARRIER_OF_SHARED));
    PUSH(round, assign(left, binary(OP_SUBTRACT, left, one)));
    PUSH(*out, loop_while(binary(OP_NOT_EQUAL, left, zero_of(type)), round));
}

static void stage_innermost(Staging *s, const Stmt *loop, Block *out) {
    Counting counting;
    if (!count_passes(loop, &counting) || axes_of(s->variance, counting.count))
        return;
    Chunk chunk = {&counting, slopes_in_loop(&counting, &s->definitions),
                   .pass = variable(new_temporary("pass", int32_type(), loop->span))};
    FOR_EACH (stmt, counting.pass)
        PUSH(chunk.body, staged(s, &chunk, stmt));
    if (chunk.fetches.count)
        add_chunks(s, &chunk, out);
}

/* Only where all of a group's threads go the same way, since they must meet at the barriers. A loop within another is
 * most often a filter's few taps, which fill no chunk. */
static Block stage_block(Staging *s, Block block) {
    Block out = {0};
    FOR_EACH (original, block) {
        Stmt *stmt = copy_stmt(original);
        if (stmt->kind == STMT_LOOP && !find_stmt(stmt->body, STMT_LOOP)) {
            stage_innermost(s, stmt, &out);
        } else if (stmt->kind == STMT_IF && !axes_of(s->variance, stmt->value)) {
            stmt->body = stage_block(s, stmt->body);
            stmt->other = stage_block(s, stmt->other);
        }
        PUSH(out, stmt);
    }
    return out;
}

Block stage_loads(Block block, const Variance *variance, const TileShape *shape) {
    Staging s = {variance, shape, count_definitions(block, (VarList){0}), SHARED_BUDGET};
    return stage_block(&s, block);
}
