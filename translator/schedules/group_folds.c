/* Combines a value from each thread of a group. The order is fixed, so a device gives the same bits in every run. */
#include "ir/device.h"
#include "plan/state.h"
#include "schedules/parts.h"

const Stmt *group_barrier(int variant) { return device_stmt(DEVICE_BARRIER, variant, NULL, (ExprList){0}, (Span){0}); }

const Expr *shared_array(const char *name, const Type *element, int64_t length) {
    Var *var = new_temporary(name, array_type(element, length), (Span){0});
    var->storage = STORAGE_SHARED;
    return variable(var);
}

/* Wider types need a further feature of the device. */
bool is_plain_sum(const Fold *fold) {
    return fold->kind == FOLD_OPERATOR && fold->op == OP_ADD && !fold->is_scan && fold->var->type->size == 4;
}

static const Expr *from_glsl(const char *name, const Type *type, const char *value) {
    Function *function = NEW(Function, .name = name, .is_closed = true, .is_library = true,
                             .result = new_temporary("result", type, (Span){0}), .glsl = format("return %s;", value));
    return call(function, (ExprList){0}, (Span){0});
}

static const Expr *over_subgroup(SubgroupOp op, const Expr *value, Block *out) {
    const Expr *result = variable(new_temporary("joint", value->type, value->span));
    PUSH(*out, device_stmt(DEVICE_SUBGROUP, (int)op, result, EXPRS(value), value->span));
    return result;
}

/* A driver may start its sum from 0, and in C a sum of nothing but -0 is -0. */
static const Expr *sum_over_subgroup(const Expr *value, Block *out) {
    const Expr *sum = over_subgroup(SUBGROUP_SUM, value, out);
    if (value->type->kind != TYPE_FLOAT)
        return sum;
    const Expr *greatest = over_subgroup(SUBGROUP_MAX, bitcast(value, int32_type()), out);
    return bitcast(
        select_between(binary(OP_EQUAL, greatest, int_constant(INT32_MIN)), greatest, bitcast(sum, int32_type())),
        value->type);
}

/* One thread does this. Subgroup operations would not serve: Vulkan promises that threads come together again after a
 * loop only where their whole group entered it. */
static Block sum_of_cells(const Expr *cells, const Expr *place, const Expr *total) {
    Block block = block_of(assign(place, element(cells, int_constant(0))));
    const Expr *next = define_temporary(&block, "next", int_constant(1));
    Block add = block_of(assign(place, binary(OP_ADD, place, element(cells, next))));
    PUSH(add, assign(next, binary(OP_ADD, next, int_constant(1))));
    PUSH(block,
         loop_while(binary(OP_LESS, next, from_glsl("subgroup_count", int32_type(), "int(gl_NumSubgroups)")), add));
    PUSH(block, assign(total, place));
    return block;
}

void sum_over_group(const Expr *place, Block *out) {
    const Expr *cells = shared_array("subgroup_sums", place->type, MOST_FOLDING_THREADS + 1);
    const Expr *own = element(cells, from_glsl("subgroup_number", int32_type(), "int(gl_SubgroupID)"));
    const Expr *total = element(cells, int_constant(MOST_FOLDING_THREADS));
    const Expr *sum = named(out, "own", sum_over_subgroup(place, out));
    PUSH(*out, only_if(from_glsl("is_elected", bool_type(), "subgroupElect()"), block_of(assign(own, sum))));
    PUSH(*out, group_barrier(BARRIER_OF_SHARED));
    PUSH(*out, only_if(from_glsl("is_first_thread", bool_type(), "gl_LocalInvocationID.x == 0u"),
                       sum_of_cells(cells, place, total)));
    PUSH(*out, group_barrier(BARRIER_OF_SHARED));
    PUSH(*out, assign(place, total));
}

void fold_over_group(const Fold *fold, Combine *combine, const Expr *thread, const Expr *threads, Block *out) {
    const Expr *value = variable(fold->var),
               *cells = shared_array(format("%s_parts", fold->var->name), value->type, MOST_FOLDING_THREADS);
    PUSH(*out, assign(element(cells, thread), value));
    PUSH(*out, group_barrier(BARRIER_OF_SHARED));
    const Expr *apart = define_temporary(out, "apart", binary(OP_SHIFT_RIGHT, threads, int_constant(1)));
    Block merge = {0};
    const Expr *other = define_temporary(&merge, "other", element(cells, binary(OP_ADD, thread, apart)));
    PUSH(merge, assign(value, combine(fold, value, other)));
    PUSH(merge, assign(element(cells, thread), value));
    Block round = block_of(only_if(binary(OP_LESS, thread, apart), merge));
    PUSH(round, group_barrier(BARRIER_OF_SHARED));
    PUSH(round, assign(apart, binary(OP_SHIFT_RIGHT, apart, int_constant(1))));
    PUSH(*out, loop_while(binary(OP_GREATER, apart, int_constant(0)), round));
    PUSH(*out, assign(value, element(cells, int_constant(0))));
}
