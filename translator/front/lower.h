/* Lowering from C to the IR, shared by the files that do its parts.
 *
 * It never fails: what the IR cannot say becomes a STMT_OPAQUE with the reason, since host code may hold anything.
 * Side effects are emitted as statements, and the expression that is returned has none. */
#ifndef KILN_FRONT_LOWER_H
#define KILN_FRONT_LOWER_H

#include "front/pragmas.h"
#include "ir/build.h"

typedef struct {
    Front *front;
    Unit *unit;
    CXCursor definition;
    Function *function;
    Block *out;
    const Label *on_break, *on_continue, *on_return;
    bool has_jumps, has_unseen_scopes;
    int depth; /* of nested expressions */

    Outline *outline; /* takes the outlines of the statements being lowered; null outside a compute function's own */
    PragmaList pragmas;
    int next_pragma;
    int asserted_depth;    /* of the loops that come next */
    StringList privates;   /* by their own pragma */
    StringList per_thread; /* the variables that OpenMP would copy for each thread, not for each iteration */
    bool in_region;

    CursorList for_statements; /* these two are found on demand */
    StringList for_headers;
} Lowering;

/* function.c */
Function *lower_function(Front *front, CXCursor definition); /* null while it is being lowered */
void emit(Lowering *l, const Stmt *stmt);
const Expr *new_local(Lowering *l, const char *name, const Type *type, Span span);
/* The value as it is now, whatever is emitted later. */
const Expr *snapshot(Lowering *l, const Expr *value, const char *name);
/* Stands in for a construct, and returns an unknown value of its type. */
PRINTF_LIKE(3) const Expr *unsupported(Lowering *l, CXCursor cursor, const char *reason, ...);

/* types.c */
const Type *object_type(Front *front, CXType type);
const Type *value_type(Front *front, CXType type); /* an array stands for a pointer; void for int */
const char *why_not_computable(CXType type);       /* null if kernels can compute with it */
bool is_complex(const Type *type);

/* array_sizes.c */
/* Evaluates the bounds in a declaration or cast. Returns the bytes of an outermost array, or null. */
const Expr *lower_array_bounds(Lowering *l, CXCursor declaration);
/* The size of `type`, which is the type of `expr` or of something that it points to; null if it is not known. */
const Expr *size_in_bytes(Lowering *l, CXCursor expr, CXType type);

/* variables.c */
const Var *variable_for(Lowering *l, CXCursor declaration);
void lower_declaration(Lowering *l, CXCursor declaration);

/* initialisers.c */
const Expr *lower_initialiser(Lowering *l, CXCursor initialiser, CXType type);
const Expr *string_contents(CXCursor literal, const Type *array); /* null for a wide string */

/* places.c */
bool is_place(CXCursor cursor);
/* An object. For an array of variable size, only its address means anything. */
const Expr *lower_place(Lowering *l, CXCursor cursor);
const Expr *field_of(Lowering *l, const Expr *record, CXCursor field);
const Expr *advance_pointer(Lowering *l, CXCursor pointer_cursor, const Expr *pointer, const Expr *count);

/* expressions.c */
const Expr *lower_value(Lowering *l, CXCursor cursor);
const Expr *lower_condition(Lowering *l, CXCursor cursor);
void lower_effects(Lowering *l, CXCursor cursor);

/* operators.c */
const Expr *lower_unary(Lowering *l, CXCursor cursor, bool value_is_used);
const Expr *lower_binary(Lowering *l, CXCursor cursor, bool value_is_used);

/* arithmetic.c */
const Expr *promote(const Expr *value);
const Expr *convert_value(Lowering *l, const Expr *value, const Type *type);
/* With C's usual conversions. */
const Expr *arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right);

/* calls.c */
const Expr *lower_call(Lowering *l, CXCursor cursor);
const Expr *call_function(Lowering *l, Function *callee, ExprList arguments, Span span);

/* statements.c */
void lower_statement(Lowering *l, CXCursor cursor);
Block lower_into_block(Lowering *l, CXCursor statement);
/* Emits `effects`, then returns `value`, and outlines both as a part of the current statement. */
const Expr *lower_header(Lowering *l, CXCursor cursor, OutlineKind kind, bool is_condition);

/* Outlines a value that has just been lowered, with the statements emitted since there were `count`. */
void outline_value(Lowering *l, CXCursor cursor, const Expr *value, int count);

/* loops.c, switches.c */
void lower_loop(Lowering *l, CXCursor cursor);
void lower_switch(Lowering *l, CXCursor cursor);

#endif
