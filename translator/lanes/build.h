/* Shorthand for the IR that this folder builds and asks about again and again. */
#ifndef KILN_LANES_BUILD_H
#define KILN_LANES_BUILD_H

#include "ir/build.h"
#include "ir/walk.h"

static inline const Expr *number(int64_t value) { return integer_constant(int64_type(), value); }
static inline const Expr *bool_constant(bool value) { return integer_constant(bool_type(), value); }
static inline const Expr *both(const Expr *a, const Expr *b) { return binary(OP_AND, a, b); }
static inline const Expr *either(const Expr *a, const Expr *b) { return binary(OP_OR, a, b); }
static inline const Stmt *only_if(const Expr *test, Block body) { return if_else(test, body, (Block){0}); }
static inline Block slice_of(Block block, int first, int end) { return (Block){block.items + first, end - first, 0}; }

static inline bool is_whole_number(const Type *type) { return type->kind == TYPE_INTEGER || type == pointer_type(); }
static inline bool is_load(const Expr *expr) { return expr->kind == EXPR_DEREF || expr->kind == EXPR_ELEMENT; }
static inline bool sets_variable(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE;
}

const Expr *as_i64(const Expr *value);
/* Integer arithmetic that cannot overflow, whatever the type. */
const Expr *wrapping(Op op, const Expr *a, const Expr *b);
/* The expression itself if it is a variable or a constant, else a new variable that holds it. */
const Expr *named(Block *out, const char *name, const Expr *value);
/* An EXPR_DEREF, even of a variable's own address. */
const Expr *memory_at(const Expr *pointer, const Type *type, int align, const char *name);
/* A variable, or a part of one, as an access through its address. */
const Expr *as_memory(const Expr *place);
/* Takes the constant bytes off an address, and adds them to `bytes`. */
const Expr *without_constant_offset(const Expr *address, int64_t *bytes);

/* Calls that give their argument back, and stand for a promise about it.
 * A float has been rounded as written, and must not be fused with what follows. */
const Expr *as_rounded(const Expr *value);
/* An integer does not wrap around from one lane to the next. */
const Expr *as_unwrapped(const Expr *value);
bool is_rounded(const Expr *expr);
bool is_unwrapped(const Expr *expr);

/* It reads no memory, cannot trap and costs little, so it may be evaluated where C would not. */
bool is_harmless(const Expr *expr);
bool mentions_any(const Expr *expr, VarList variables);
/* An update or a device operation: it touches memory in ways that the passes here do not follow. */
bool has_hidden_effects(Block block);
int count_nodes(Block block);
/* The same code, in which no statement stands twice. */
Block unshared(Block block);

#endif
