/* A struct becomes a variable for each of its scalars. An array of structs becomes a flat array for each, unless all
 * its indexes are constants. */
#include "lanes/prepare.h"

enum { MOST_COPIED_SCALARS = 128, SHORT_ARRAY = 16 };

typedef struct {
    VarList whole;   /* are left alone */
    VarList stored;  /* have their address taken */
    VarList indexed; /* by more than constants */
    Table leaves;    /* a Var by a Var and a path */
    Table leaves_of; /* a VarList by Var */
    bool has_failed;
} Splitting;

static bool is_zero(const Expr *value) {
    FOR_EACH (each, value->operands)
        if (!is_zero(each))
            return false;
    return value->kind == EXPR_COMPOSE || same_expr(value, zero_of(value->type));
}

/* Memory keeps the name by which the plan's tests know it. */
static const Expr *with_name_of(const Expr *whole, const Expr *piece) {
    if (whole->kind != EXPR_DEREF || piece->kind != EXPR_DEREF)
        return piece;
    Expr *copy = duplicate(piece, sizeof *piece);
    copy->name = whole->name;
    copy->space = whole->space;
    return copy;
}

static void add_scalars(const Expr *value, ExprList *scalars) {
    if (!is_aggregate(value->type))
        PUSH(*scalars, value);
    for (int64_t i = 0; is_aggregate(value->type) && i < part_count(value->type); i++)
        add_scalars(with_name_of(value, part(value, i)), scalars);
}

static void copy_aggregate(Splitting *s, const Expr *target, const Expr *value, Block *out);

static void copy_in_loop(Splitting *s, const Expr *target, const Expr *value, Block *out) {
    const Expr *index = define_temporary(out, "index", zero_of(int32_type()));
    Block body = {0};
    copy_aggregate(s, element(target, index), is_zero(value) ? zero_of(target->type->element) : element(value, index),
                   &body);
    PUSH(body, assign(index, binary(OP_ADD, index, integer_constant(int32_type(), 1))));
    PUSH(*out, loop_while(binary(OP_LESS, index, integer_constant(int32_type(), target->type->length)), body));
}

/* All is read, the indexes too, before anything is written. */
static void copy_aggregate(Splitting *s, const Expr *target, const Expr *value, Block *out) {
    const Type *type = target->type;
    if (type->kind == TYPE_ARRAY && type->length > SHORT_ARRAY && target->kind == EXPR_VARIABLE &&
        (value->kind != EXPR_COMPOSE || is_zero(value))) {
        copy_in_loop(s, target, value, out);
        return;
    }
    s->has_failed |= leaf_count(type) > MOST_COPIED_SCALARS || (value->kind == EXPR_CALL && is_aggregate(type));
    for (const Expr *place = target; place->operands.count && place->kind != EXPR_DEREF; place = operand(place, 0))
        s->has_failed |= place->kind == EXPR_ELEMENT && mentions(operand(place, 1), root_variable(target));
    if (s->has_failed)
        return;
    if (target->kind == EXPR_DEREF)
        target = with_operands(target, EXPRS(define_temporary(out, "to", operand(target, 0))));
    ExprList targets = {0}, values = {0};
    add_scalars(target, &targets);
    add_scalars(value, &values);
    FOR_EACH (each, values)
        values.items[each_at] = define_temporary(out, "part", each);
    FOR_EACH (each, targets)
        PUSH(*out, assign(each, values.items[each_at]));
}

static void expand_copy(void *splitting, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (stmt->kind == STMT_ASSIGN && is_aggregate(stmt->target->type))
        copy_aggregate(splitting, stmt->target, stmt->value, out);
    else
        PUSH(*out, stmt);
}

typedef struct {
    const char *path, *name;
    const Expr *index;
    int64_t length; /* 0 for a scalar */
} Leaf;

static const Expr *split_expr(Splitting *s, const Expr *expr);

static Leaf leaf_of(Splitting *s, const Expr *place, bool is_indexed) {
    if (place->kind == EXPR_VARIABLE)
        return (Leaf){format("%p", (const void *)place->var), place->var->name, zero_of(int32_type()), 0};
    const Type *whole = operand(place, 0)->type;
    Leaf leaf = leaf_of(s, operand(place, 0), is_indexed);
    if (place->kind == EXPR_ELEMENT && is_indexed) {
        const Expr *rows = binary(OP_MULTIPLY, leaf.index, integer_constant(int32_type(), whole->length));
        return (Leaf){leaf.path, leaf.name, binary(OP_ADD, rows, split_expr(s, operand(place, 1))),
                      (leaf.length ? leaf.length : 1) * whole->length};
    }
    int64_t position = place->kind == EXPR_MEMBER ? place->integer : operand(place, 1)->integer;
    leaf.path = format("%s %ld", leaf.path, position);
    leaf.name = place->kind == EXPR_MEMBER ? format("%s_%s", leaf.name, whole->fields.items[position].name)
                                           : format("%s_%ld", leaf.name, position);
    return leaf;
}

/* The lanes of a truth value are a mask, which cannot be indexed, so an array holds integers in their place. */
static const Expr *split_place(Splitting *s, const Expr *place, const Var *root) {
    Leaf leaf = leaf_of(s, place, CONTAINS(s->indexed, root));
    const Var **var = (const Var **)string_slot(&s->leaves, leaf.path);
    if (!*var) {
        const Type *element_type = place->type == bool_type() ? int32_type() : place->type;
        *var = new_var(leaf.name, leaf.length ? array_type(element_type, leaf.length) : place->type, root->span);
        if (!map_get(&s->leaves_of, root))
            map_set(&s->leaves_of, root, NEW(VarList, 0));
        PUSH(*(VarList *)map_get(&s->leaves_of, root), *var);
    }
    return leaf.length ? element(variable(*var), leaf.index) : variable(*var);
}

static const Expr *split_operands(Splitting *s, const Expr *expr) {
    ExprList operands = {0};
    FOR_EACH (each, expr->operands)
        PUSH(operands, split_expr(s, each));
    return operands.count ? with_operands(expr, operands) : expr;
}

static const Expr *split_target(Splitting *s, const Expr *expr) {
    if (expr->kind == EXPR_ADDRESS)
        return operand(expr, 0)->kind == EXPR_VARIABLE ? expr : split_expr(s, address_of(as_memory(operand(expr, 0))));
    const Var *root = root_variable(expr);
    s->has_failed |= !root && (expr->kind == EXPR_MEMBER || expr->kind == EXPR_ELEMENT);
    if (root && (CONTAINS(s->stored, root) || (root->storage != STORAGE_LOCAL && is_aggregate(root->type))))
        return split_operands(s, as_memory(expr));
    if (root && is_aggregate(root->type) && !is_aggregate(expr->type) && !CONTAINS(s->whole, root))
        return split_place(s, expr, root);
    s->has_failed |= is_aggregate(expr->type) && !CONTAINS(s->whole, root);
    return split_operands(s, expr);
}

static const Expr *split_expr(Splitting *s, const Expr *expr) { return convert(split_target(s, expr), expr->type); }

static Block split_block(Splitting *s, Block block) {
    Block out = {0};
    FOR_EACH (original, block) {
        Stmt *stmt = copy_stmt(original);
        if (stmt->target && stmt->kind != STMT_DECLARE)
            stmt->target = split_target(s, stmt->target);
        if (stmt->value)
            stmt->value = split_expr(s, stmt->value);
        if (stmt->kind == STMT_ASSIGN && stmt->target)
            stmt->value = convert(stmt->value, stmt->target->type);
        stmt->arguments = (ExprList){0};
        FOR_EACH (argument, original->arguments)
            PUSH(stmt->arguments, split_expr(s, argument));
        stmt->body = split_block(s, original->body);
        stmt->other = split_block(s, original->other);
        PUSH(out, stmt);
    }
    return out;
}

static void declare_leaves(void *splitting, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Splitting *s = splitting;
    const VarList *leaves = stmt->kind == STMT_DECLARE ? map_get(&s->leaves_of, stmt->target->var) : NULL;
    for (int i = 0; leaves && i < leaves->count; i++)
        PUSH(*out, declare(leaves->items[i]));
    if (!leaves)
        PUSH(*out, stmt);
}

bool split_aggregates(Block *block, VarList kept) {
    Splitting s = {.whole = kept, .stored = addressed_variables(*block)};
    Block copied = rewrite_block(&(Rewriter){&s, NULL, expand_copy}, *block);
    ExprList all = all_expressions(copied);
    FOR_EACH (expr, all)
        if (expr->kind == EXPR_ELEMENT && operand(expr, 1)->kind != EXPR_CONSTANT)
            ADD_ONCE(s.indexed, root_variable(expr));
    *block = rewrite_block(&(Rewriter){&s, NULL, declare_leaves}, split_block(&s, copied));
    return !s.has_failed;
}
