/* A kernel's accesses are copies of those that the plan has tested, and have only their names in common with them.
 * So a pair counts as apart only if every pair with those names is. */
#include "lanes/aliasing.h"

#include "plan/planner.h"

static bool is_among_tests(TestList tests, int write, int other, bool or_in_place) {
    FOR_EACH (test, tests)
        if ((or_in_place || !test.may_be_in_place) &&
            ((test.first == write && test.second == other) || (test.first == other && test.second == write)))
            return true;
    return false;
}

static bool are_boxes_apart(const Footprint *footprint, int write, int other, bool or_in_place) {
    const Access *a = footprint->boxes.items[write]->access, *b = footprint->boxes.items[other]->access;
    if (is_among_tests(footprint->tests, write, other, or_in_place) ||
        is_among_tests(footprint->promises, write, other, or_in_place))
        return true;
    return are_distinct_objects(a, b) || (is_restricted(a) && is_restricted(b) && a->base->var != b->base->var);
}

static bool is_named(const Box *box, const char *name) {
    return box->access->expr->name && equal(box->access->expr->name, name) && !box->access->is_leaf;
}

static bool are_names_apart(const Footprint *footprint, const char *stored, const char *other_name, bool or_in_place) {
    bool has_pair = false;
    FOR_EACH (write, footprint->boxes)
        for (int i = 0; write->access->is_write && is_named(write, stored) && i < footprint->boxes.count; i++) {
            if (!is_named(footprint->boxes.items[i], other_name))
                continue;
            if (!are_boxes_apart(footprint, write_at, i, or_in_place))
                return false;
            has_pair = true;
        }
    return has_pair;
}

static const Var *object_at(const Expr *access) {
    const Expr *root = root_pointer(operand(access, 0));
    return root->kind == EXPR_ADDRESS ? root_variable(operand(root, 0)) : NULL;
}

static bool are_apart(const Nest *nest, const Expr *store, const Expr *other, bool or_in_place) {
    const Var *first = object_at(store), *second = object_at(other);
    if ((second && second->storage == STORAGE_CONSTANT) || (first && second && first != second))
        return true;
    /* The plan has no box for a thread's own variables, and a pointer that may lead to them has none of its own.
     * The CPU runs a grid kernel even if its tests fail. */
    bool are_tested = !nest->grid && store->space == SPACE_DIRECT && other->space == SPACE_DIRECT && !first && !second;
    return are_tested && store->name && other->name &&
           are_names_apart(&nest->footprint, store->name, other->name, or_in_place);
}

bool are_kept_apart(const Nest *nest, const Expr *store, const Expr *other) {
    return are_apart(nest, store, other, false);
}

bool are_apart_or_in_place(const Nest *nest, const Expr *store, const Expr *other) {
    return are_apart(nest, store, other, true);
}

bool are_side_by_side(const Expr *a, const Expr *b) {
    int64_t first = 0, second = 0;
    return same_expr(without_constant_offset(operand(a, 0), &first), without_constant_offset(operand(b, 0), &second)) &&
           (first + a->type->size <= second || second + b->type->size <= first);
}

ExprList accesses_in(Block block, bool only_stores) {
    ExprList accesses = {0};
    Block all = all_statements(block);
    FOR_EACH (stmt, all) {
        if (is_store(stmt))
            PUSH(accesses, stmt->target);
        else if (!only_stores && stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_DEREF)
            PUSH(accesses, stmt->value);
    }
    return accesses;
}
