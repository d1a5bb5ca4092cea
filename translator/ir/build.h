/* Makes IR nodes. The builders fold constants as the host would, and keep accesses to memory in one form: a single
 * EXPR_DEREF of a computed address. A node takes its span from its first operand unless it is given one. */
#ifndef KILN_IR_BUILD_H
#define KILN_IR_BUILD_H

#include "ir/ir.h"

#define EXPRS(...)                                                                                                     \
    list_of_exprs((const Expr *[]){__VA_ARGS__}, (int)(sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(Expr *)))
ExprList list_of_exprs(const Expr *const *items, int count);

Var *new_var(const char *name, const Type *type, Span span);
Var *new_temporary(const char *name, const Type *type, Span span);

const Expr *integer_constant(const Type *type, int64_t value);
const Expr *real_constant(const Type *type, double value);
const Expr *zero_of(const Type *type);
const Expr *variable(const Var *var);
const Expr *at(Span span, const Expr *expr);

const Expr *member(const Expr *record, int field);
const Expr *element(const Expr *array, const Expr *index);
/* For --check: notes the length and name of the row or member that `element` was just taken from, at an index that is
 * not the constant 0. */
const Expr *with_length(const Expr *element, const Expr *length, const char *name);
/* Member or element number `index`. */
const Expr *part(const Expr *aggregate, int64_t index);
const Expr *deref(const Expr *pointer, const Type *type, int align, const char *name);
const Expr *address_of(const Expr *place);
const Expr *offset(const Expr *pointer, const Expr *index, int64_t scale);
const Expr *offset_bytes(const Expr *pointer, int64_t bytes);

const Expr *unary(Op op, const Expr *value);
const Expr *binary(Op op, const Expr *left, const Expr *right);
const Expr *select_between(const Expr *condition, const Expr *then, const Expr *otherwise);
const Expr *convert(const Expr *value, const Type *type);
const Expr *as_uint64(const Expr *value);
const Expr *bitcast(const Expr *value, const Type *type);
const Expr *compose(const Type *type, ExprList parts);
const Expr *call(Function *callee, ExprList arguments, Span span);

/* The same operation on other operands. */
const Expr *with_operands(const Expr *expr, ExprList operands);

const Stmt *declare(const Var *var);
const Stmt *assign(const Expr *target, const Expr *value);
const Stmt *if_else(const Expr *condition, Block then, Block otherwise);
const Stmt *labelled_block(const Label *label, Block body);
const Stmt *exit_block(const Label *label, Span span);
const Stmt *go_to(Label *label, Span span);
const Stmt *label_here(const Label *label, Span span);
const Stmt *loop_while(const Expr *test, Block body);
/* Declares a variable, and gives it a value. */
const Expr *define_temporary(Block *out, const char *name, const Expr *value);
Block block_of(const Stmt *stmt);
void append_block(Block *block, Block more);

static inline const Expr *operand(const Expr *expr, int index) { return expr->operands.items[index]; }

/* As C promotes it for arithmetic. */
static inline const Expr *widened(const Expr *value) {
    return value->type->size < 4 ? convert(value, int32_type()) : value;
}

bool is_constant(const Expr *expr, int64_t value);

#endif
