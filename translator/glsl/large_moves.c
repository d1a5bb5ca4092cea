/* Copies and clears a large array by a loop. As one value it would take a line of GLSL for each element in memory, and
 * minutes of the driver's time in a variable. */
#include "glsl/module.h"
#include "ir/walk.h"

enum { MOST_MOVED_AT_ONCE = 64 };

static const Expr *in_space_of(const Expr *whole, const Expr *piece) {
    if (piece->kind != EXPR_DEREF || whole->kind != EXPR_DEREF)
        return piece;
    Expr *copy = duplicate(piece, sizeof *piece);
    copy->space = whole->space;
    copy->var = whole->var;
    return copy;
}

static void add_move(const Expr *to, const Expr *from, Block *out);

static void add_loop(const Expr *to, const Expr *from, int64_t first, Block *out) {
    const Expr *index = define_temporary(out, "element", integer_constant(int32_type(), first));
    Block pass = {0};
    add_move(in_space_of(to, element(to, index)),
             from->kind == EXPR_COMPOSE ? zero_of(to->type->element) : in_space_of(from, element(from, index)), &pass);
    PUSH(pass, assign(index, binary(OP_ADD, index, integer_constant(int32_type(), 1))));
    PUSH(*out, loop_while(binary(OP_LESS, index, integer_constant(int32_type(), to->type->length)), pass));
}

static void add_move(const Expr *to, const Expr *from, Block *out) {
    bool has_parts = from->kind == EXPR_COMPOSE || from->kind == EXPR_DEREF || root_variable(from);
    bool is_in_memory = to->kind == EXPR_DEREF || from->kind == EXPR_DEREF;
    if (leaf_count(to->type) <= (is_in_memory ? MOST_MOVED_AT_ONCE : LONG_MOVE) || !has_parts) {
        PUSH(*out, assign(to, from));
        return;
    }
    int64_t singly = to->type->kind == TYPE_RECORD ? part_count(to->type)
                     : from->kind == EXPR_COMPOSE  ? from->operands.count
                                                   : 0;
    for (int64_t i = 0; i < singly; i++)
        add_move(in_space_of(to, part(to, i)), in_space_of(from, part(from, i)), out);
    if (singly < part_count(to->type))
        add_loop(to, from, singly, out);
}

/* In the parts of a composed value, or in an index. */
static bool may_read_what_it_replaces(const Stmt *stmt) {
    const Var *var = root_variable(stmt->target);
    if (!var)
        return stmt->value->kind == EXPR_COMPOSE && has_expr(stmt->value, EXPR_DEREF);
    for (const Expr *place = stmt->target; place->operands.count; place = operand(place, 0))
        if (place->kind == EXPR_ELEMENT && mentions(operand(place, 1), var))
            return true;
    return mentions(stmt->value, var);
}

static void move_by_parts(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (stmt->kind == STMT_ASSIGN && leaf_count(stmt->target->type) > MOST_MOVED_AT_ONCE &&
        !may_read_what_it_replaces(stmt))
        add_move(stmt->target, stmt->value, out);
    else
        PUSH(*out, stmt);
}

Block split_large_moves(Block body) { return rewrite_block(&(Rewriter){NULL, NULL, move_by_parts}, body); }
