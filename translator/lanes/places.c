#include "lanes/places.h"

static const Expr *stays_in_range(const Shapes *shapes, const Expr *value, const Expr *lanes) {
    int64_t stride = hoped_shape(shapes, value, &(ExprList){0}).stride;
    const Expr *first = as_i64(convert(first_lane(shapes, value), value->type));
    const Expr *last =
        wrapping(OP_ADD, first, wrapping(OP_MULTIPLY, binary(OP_SUBTRACT, lanes, number(1)), number(stride)));
    return stride > 0 ? binary(OP_LESS_EQUAL, last, number(integer_max(value->type)))
                      : binary(OP_GREATER_EQUAL, last, number(integer_min(value->type)));
}

/* The address without its one index that is not uniform, which goes into the place; null if it is not so simple. */
static const Expr *table_of(const Shapes *shapes, const Expr *address, Place *place) {
    if (is_uniform(shapes, address))
        return address;
    if (address->kind != EXPR_OFFSET)
        return NULL;
    const Expr *table = table_of(shapes, operand(address, 0), place), *index = operand(address, 1);
    if (table && is_uniform(shapes, index))
        return offset(table, index, address->integer);
    if (index->kind == EXPR_CONVERT && index->type->size == 8 && operand(index, 0)->type->kind == TYPE_INTEGER)
        index = operand(index, 0);
    if (place->index || index->type->size > 4 || index->type->kind != TYPE_INTEGER)
        return NULL;
    place->index = index;
    place->scale = address->integer;
    return table;
}

Place place_of(const Shapes *shapes, const Expr *access, const Expr *lanes) {
    const Expr *address = operand(access, 0);
    ExprList widened = {0};
    Shape shape = hoped_shape(shapes, address, &widened);
    Place place = {.kind = PLACE_STRIDED};
    if (shape.kind == SHAPE_VARYING) {
        place.first = table_of(shapes, address, &place);
        place.kind = place.first ? PLACE_INDEXED : PLACE_ANYWHERE;
        return place;
    }
    place.first = first_lane(shapes, address);
    place.stride = lane_stride(shapes, address);
    FOR_EACH (value, widened)
        place.holds = both(place.holds ? place.holds : bool_constant(true), stays_in_range(shapes, value, lanes));
    int64_t size = access->type->size;
    if (shape.kind == SHAPE_UNIFORM) {
        place.kind = PLACE_SAME;
    } else if (shape.stride > 0 && shape.stride % size == 0 && shape.stride <= MOST_WAYS * size) {
        place.ways = (int)(shape.stride / size);
        place.kind = place.ways == 1 ? PLACE_CONTIGUOUS : PLACE_INTERLEAVED;
    }
    return place;
}

static const Expr *access_of(const Stmt *stmt) {
    return stmt->kind != STMT_ASSIGN         ? NULL
           : is_store(stmt)                  ? stmt->target
           : stmt->value->kind == EXPR_DEREF ? stmt->value
                                             : NULL;
}

/* Whether `other` is a whole number of elements from `access`, and how many. */
static bool is_sibling(const Expr *access, const Expr *other, int64_t *distance) {
    int64_t from = 0, to = 0, size = access->type->size;
    bool is_same =
        other && other->type->size == size &&
        same_expr(without_constant_offset(operand(access, 0), &from), without_constant_offset(operand(other, 0), &to));
    *distance = (to - from) / size;
    return is_same && (to - from) % size == 0;
}

int member_position(Block block, int position, int ways) {
    const Expr *access = access_of(block.items[position]);
    int64_t lowest = 0, highest = 0, distance = 0;
    for (int step = -1; step <= 1; step += 2)
        for (int i = position + step; i >= 0 && i < block.count && block.items[i]->kind == STMT_ASSIGN; i += step) {
            if (mentions_any(access, changed_variables(slice_of(block, i, i + 1))))
                break;
            if (is_sibling(access, access_of(block.items[i]), &distance)) {
                lowest = distance < lowest ? distance : lowest;
                highest = distance > highest ? distance : highest;
            }
        }
    lowest = lowest <= -ways ? 1 - ways : lowest;
    return highest - lowest >= ways - 1 ? (int)-lowest : -1;
}

Block interleaved_stores(Block block, int position, int ways) {
    const Stmt *by_distance[2 * MOST_WAYS] = {0};
    int64_t distance = 0;
    for (int i = position; i < position + ways; i++) {
        if (i >= block.count || !is_store(block.items[i]) ||
            !is_sibling(block.items[position]->target, block.items[i]->target, &distance) || distance <= -ways ||
            distance >= ways)
            return (Block){0};
        by_distance[distance + ways - 1] = block.items[i];
    }
    Block stores = {0};
    for (int i = 0; i < 2 * ways && (by_distance[i] || !stores.count); i++)
        if (by_distance[i])
            PUSH(stores, by_distance[i]);
    return stores.count == ways ? stores : (Block){0};
}

static bool may_pass(const Nest *nest, const Stmt *store, const Stmt *later) {
    if (!sets_variable(later) || mentions(store->target, later->target->var) ||
        mentions(store->value, later->target->var))
        return false;
    return later->value->kind != EXPR_DEREF || are_kept_apart(nest, store->target, later->value) ||
           are_side_by_side(store->target, later->value);
}

Block bring_stores_together(const Nest *nest, Block block) {
    Block out = {0};
    append_block(&out, block);
    for (int from = out.count - 1; from >= 0; from--) {
        const Stmt *store = out.items[from];
        int to = from + 1;
        while (is_store(store) && to < out.count && may_pass(nest, store, out.items[to]))
            to++;
        if (!is_store(store) || to == out.count || !is_store(out.items[to]) ||
            !are_side_by_side(store->target, out.items[to]->target))
            continue;
        for (int i = from; i < to - 1; i++)
            out.items[i] = out.items[i + 1];
        out.items[to - 1] = store;
    }
    return out;
}
