/* Turns a statement under `omp atomic` into an atomic operation, and the same statement on the value that this found.
 */
#include "ir/build.h"
#include "ir/device.h"
#include "ir/walk.h"
#include "passes/passes.h"

static bool reads(const Stmt *stmt, const Expr *place) {
    ExprList all = stmt->kind == STMT_ASSIGN ? all_subexpressions(stmt->value) : (ExprList){0};
    FOR_EACH (each, all)
        if (same_expr(each, place))
            return true;
    return false;
}

/* Finds the statements from the first that reads a place to the one that sets it. */
static bool find_update(Block code, int *first, int *last) {
    FOR_EACH_REVERSED (store, code)
        for (int i = 0; store->kind == STMT_ASSIGN && i <= store_at; i++)
            if (reads(code.items[i], store->target) && !(store->target->var && store->target->var->is_temporary)) {
                *first = i;
                *last = store_at;
                return true;
            }
    return false;
}

/* What the statements store, in terms of the place itself; null if they do more than set variables. */
static const Expr *stored_value(Block update) {
    const Expr *value = LAST(update)->value;
    for (int i = update.count - 2; i >= 0; i--) {
        const Stmt *stmt = update.items[i];
        if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE)
            value = replace_in_expr(stmt->target, stmt->value, value);
        else if (stmt->kind != STMT_DECLARE && stmt->kind != STMT_ASSIGN)
            return NULL;
    }
    return value;
}

static const Stmt *as_one_operation(const Expr *place, const Expr *value, const Expr *old) {
    static const struct {
        Op op;
        AtomicOp atomic;
    } operations[] = {{OP_ADD, ATOMIC_ADD},
                      {OP_SUBTRACT, ATOMIC_ADD},
                      {OP_BIT_AND, ATOMIC_AND},
                      {OP_BIT_OR, ATOMIC_OR},
                      {OP_BIT_XOR, ATOMIC_XOR}};
    for (int i = 0; i < COUNT_OF(operations) && value->kind == EXPR_BINARY; i++) {
        int own = same_expr(operand(value, 0), place) || value->op == OP_SUBTRACT ? 0 : 1;
        const Expr *other = operand(value, !own);
        if (value->op == operations[i].op && same_expr(operand(value, own), place) && !reads(assign(old, other), place))
            return atomic_stmt(operations[i].atomic, old, address_of(place),
                               value->op == OP_SUBTRACT ? unary(OP_NEGATE, other) : other, NULL, place->name,
                               place->span);
    }
    return NULL;
}

static void swap_until_undisturbed(const Expr *place, const Expr *value, const Expr *old, Block *out) {
    const Expr *seen = variable(new_temporary("seen", old->type, old->span)), *pointer = address_of(place);
    const Expr *next = replace_in_expr(place, old, value);
    PUSH(*out, declare(seen->var));
    PUSH(*out, atomic_stmt(ATOMIC_LOAD, seen, pointer, zero_of(old->type), NULL, place->name, place->span));
    Stmt *loop = copy_stmt(loop_while(binary(OP_NOT_EQUAL, convert(bits_of_value(seen), integer_type(8, false)),
                                             convert(bits_of_value(old), integer_type(8, false))),
                                      (Block){0}));
    PUSH(loop->other, assign(old, seen));
    PUSH(loop->other, atomic_stmt(ATOMIC_SWAP_IF, seen, pointer, next, old, place->name, place->span));
    PUSH(*out, loop);
}

static void drop_store(void *place, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (stmt->kind != STMT_ASSIGN || !same_expr(stmt->target, place))
        PUSH(*out, stmt);
}

static void rewrite_update(Block code, int first, int last, Block *out) {
    Block update = {code.items + first, last + 1 - first, 0};
    const Expr *place = LAST(update)->target, *value = stored_value(update);
    if (!value || (place->type->kind != TYPE_INTEGER && place->type->kind != TYPE_FLOAT)) {
        PUSH(*out, NEW(Stmt, .kind = STMT_OPAQUE, .span = place->span, .effect = EFFECT_NONE,
                       .reason = "this 'omp atomic' statement does more than update one number"));
        append_block(out, code);
        return;
    }
    const Expr *old = variable(new_temporary("old", place->type, place->span));
    append_block(out, (Block){code.items, first, 0});
    PUSH(*out, declare(old->var));
    if (as_one_operation(place, value, old))
        PUSH(*out, as_one_operation(place, value, old));
    else
        swap_until_undisturbed(place, value, old, out);
    const Expr *next = define_temporary(out, "next", replace_in_expr(place, old, value));
    append_block(out,
                 replace_in_block(place, old, rewrite_block(&(Rewriter){(void *)place, NULL, drop_store}, update)));
    append_block(out, replace_in_block(place, next, (Block){code.items + last + 1, code.count - last - 1, 0}));
}

static void make_one_atomic(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    Block code = stmt->is_atomic ? structure_jumps(stmt->body) : (Block){0};
    int first = 0, last = 0;
    /* A plain load or store of an aligned number is atomic as it is. */
    if (find_update(code, &first, &last)) {
        rewrite_update(code, first, last, out);
        return;
    }
    Stmt *copy = copy_stmt(stmt);
    copy->is_asserted |= stmt->needs_atomics;
    PUSH(*out, copy);
}

bool has_omp_atomic(Block block) {
    FOR_EACH (stmt, block)
        if (stmt->is_atomic || has_omp_atomic(stmt->body) || has_omp_atomic(stmt->other))
            return true;
    return false;
}

Block make_atomic(Block block) {
    return has_omp_atomic(block) ? rewrite_block(&(Rewriter){NULL, NULL, make_one_atomic}, block) : block;
}
