/* GLSL has no pointers to variables. Whatever cannot be resolved here lives in the thread's frame, which is slower. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

/* The place's first part that has this type. */
static const Expr *as_type(const Expr *place, const Type *type) {
    while (place && place->type != type)
        place = part_count(place->type) && part_of(place->type, 0).offset == 0 ? part(place, 0) : NULL;
    return place;
}

static bool is_at_start(const Expr *place) {
    return place->kind == EXPR_VARIABLE ||
           ((place->kind == EXPR_MEMBER || is_constant(operand(place, 1), 0)) && is_at_start(operand(place, 0)));
}

/* The element `count` places after `place`. It may lie in another row: people walk a matrix as one flat array. */
static const Expr *step_by(const Expr *place, const Expr *count) {
    if (place->kind == EXPR_MEMBER && part_count(operand(place, 0)->type) == 1 &&
        operand(place, 0)->type->size == place->type->size) {
        const Expr *wrapper = step_by(operand(place, 0), count);
        return wrapper ? member(wrapper, 0) : NULL;
    }
    if (place->kind != EXPR_ELEMENT)
        return NULL;
    const Expr *row = operand(place, 0), *index = binary(OP_ADD, operand(place, 1), count);
    if (row->type->size == 0)
        return element(row, index);
    /* Division must round down for a step backwards, so it counts from before the variable's start. */
    int64_t rows_before = is_at_start(place) ? 0 : root_variable(place)->type->size / row->type->size;
    const Expr *length = integer_constant(int32_type(), row->type->length);
    const Expr *raised = binary(OP_ADD, index, integer_constant(int32_type(), rows_before * row->type->length));
    const Expr *other_row = step_by(
        row, binary(OP_SUBTRACT, binary(OP_DIVIDE, raised, length), integer_constant(int32_type(), rows_before)));
    return other_row ? element(other_row, binary(OP_REMAINDER, raised, length)) : element(row, index);
}

static const Expr *place_at(const Expr *pointer) {
    if (pointer->kind == EXPR_ADDRESS)
        return operand(pointer, 0);
    const Expr *place = pointer->kind == EXPR_OFFSET ? place_at(operand(pointer, 0)) : NULL;
    if (place && pointer->record) {
        place = as_type(place, pointer->record);
        return place ? member(place, pointer->field) : NULL;
    }
    /* Only through arrays and what merely wraps them: the members of a struct cannot be indexed. */
    while (place &&
           (place->type->size > pointer->integer || (place->type->kind == TYPE_ARRAY && place->kind != EXPR_ELEMENT)))
        place = place->type->kind == TYPE_ARRAY || part_count(place->type) == 1 ? part(place, 0) : NULL;
    if (!place || place->type->size != pointer->integer)
        return NULL;
    return step_by(place, convert(operand(pointer, 1), int32_type()));
}

static const Expr *resolved(void *context, const Expr *expr, const Expr *original) {
    (void)context, (void)original;
    const Expr *root = expr->kind == EXPR_DEREF && !expr->is_atomic ? root_pointer(operand(expr, 0)) : NULL;
    if (!root || root->kind != EXPR_ADDRESS || root_variable(operand(root, 0))->storage == STORAGE_GLOBAL)
        return expr;
    const Expr *place = as_type(place_at(operand(expr, 0)), expr->type);
    return place ? at(expr->span, place) : expr;
}

Block resolve_locals(Block block) { return rewrite_block(&(Rewriter){NULL, resolved, NULL}, block); }
