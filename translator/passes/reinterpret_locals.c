/* An access to a variable through another type, at a constant offset, becomes arithmetic on the variable's bits. Unions
 * and punning then leave the variable in registers. */
#include "ir/bits.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { LARGEST_VIEW = 128 };

typedef struct {
    const Expr *place; /* null if the access is no such view */
    int64_t byte;
} View;

static View view_at(const Expr *pointer) {
    if (pointer->kind == EXPR_ADDRESS)
        return (View){operand(pointer, 0), 0};
    int64_t bytes = 0;
    if (pointer->kind != EXPR_OFFSET || operand(pointer, 1)->kind != EXPR_CONSTANT ||
        __builtin_mul_overflow(operand(pointer, 1)->integer, pointer->integer, &bytes) || bytes != (int32_t)bytes)
        return (View){0};
    View view = view_at(operand(pointer, 0));
    return (View){view.place, view.byte + bytes};
}

static View one_level_out(View view) {
    const Expr *place = view.place;
    if (place->kind != EXPR_MEMBER && (place->kind != EXPR_ELEMENT || operand(place, 1)->kind != EXPR_CONSTANT))
        return (View){0};
    int64_t index = place->kind == EXPR_MEMBER ? place->integer : operand(place, 1)->integer;
    return (View){operand(place, 0), view.byte + part_of(operand(place, 0)->type, index).offset};
}

static View view_of(const Expr *access) {
    int64_t size = access->type->size;
    if (access->kind != EXPR_DEREF || access->is_atomic || size == 0 || size > LARGEST_VIEW)
        return (View){0};
    View view = view_at(operand(access, 0));
    while (view.place && (view.byte < 0 || view.byte + size > view.place->type->size))
        view = one_level_out(view);
    const Var *var = view.place ? root_variable(view.place) : NULL;
    bool is_own = var && (var->storage == STORAGE_LOCAL || var->storage == STORAGE_CONSTANT);
    return is_own && keeps_all_bits(view.place->type, view.byte, size) ? view : (View){0};
}

static const Expr *read_through_view(void *context, const Expr *expr, const Expr *original) {
    (void)context, (void)original;
    View view = view_of(expr);
    return view.place ? at(expr->span, value_at(view.place, view.byte, expr->type)) : expr;
}

/* Part of a scalar is stored by rewriting all of it, which no other thread may see. */
static bool may_store_through(const VarList *declared, View view, const Type *type) {
    const Var *var = view.place ? root_variable(view.place) : NULL;
    return var && var->storage == STORAGE_LOCAL &&
           (CONTAINS(*declared, var) || (view.byte == 0 && type->size == view.place->type->size));
}

static void store_through_view(void *declared, const Stmt *stmt, const Stmt *original, Block *out) {
    if (!original->target || original->target->kind != EXPR_DEREF) {
        PUSH(*out, stmt);
        return;
    }
    Stmt *store = copy_stmt(stmt);
    const Expr *pointer = rewrite_expr(&(Rewriter){NULL, read_through_view, NULL}, operand(original->target, 0));
    if (pointer != operand(original->target, 0) || stmt->target->kind != EXPR_DEREF)
        store->target = with_operands(original->target, EXPRS(pointer));
    View view = view_of(store->target);
    if (stmt->kind == STMT_ASSIGN && may_store_through(declared, view, store->target->type))
        store_bits(out, at(stmt->span, view.place), 8 * view.byte, 8 * store->target->type->size, stmt->value);
    else
        PUSH(*out, store);
}

Block reinterpret_locals(Block block) {
    if (!addressed_variables(block).count)
        return block;
    VarList declared = declared_variables(block);
    return rewrite_block(&(Rewriter){&declared, read_through_view, store_through_view}, block);
}
