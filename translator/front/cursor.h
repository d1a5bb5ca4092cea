/* libclang's cursors and types, in handier forms. */
#ifndef KILN_FRONT_CURSOR_H
#define KILN_FRONT_CURSOR_H

#include "ir/ir.h"

#include <clang-c/Index.h>

typedef LIST(CXCursor) CursorList;

const char *take_string(CXString string);
const char *name_of(CXCursor cursor);
Span span_at(CXSourceLocation location);
Span span_of(CXCursor cursor);

CursorList children_of(CXCursor cursor);
CursorList operands_of(CXCursor cursor); /* the children that are expressions */
CXCursor last_operand(CXCursor cursor);
CursorList descendants_of(CXCursor cursor);
StringList tokens_of(CXCursor cursor);
/* For each of those, the " " or "" that stands before it. */
StringList gaps_between_tokens(CXCursor cursor);
/* Even if a macro made it. */
const char *first_token(CXCursor cursor);
/* libclang's printer shows what it has no cursors for. A heading leaves out the body or the initialiser. */
const char *printed_in_full(CXCursor declaration);
const char *printed_heading(CXCursor declaration);
const char *printed_attributes(CXCursor declaration); /* the heading, or "" if there are none */
CursorList fields_of(CXType record);
void **cursor_slot(Table *table, CXCursor declaration);

bool is_implicit_cast(CXCursor cursor);
/* What parentheses, __extension__, _Generic or __builtin_choose_expr stand for; anything else as it is. */
CXCursor unwrapped_expression(CXCursor cursor);
/* The same, and without implicit casts. */
CXCursor bare(CXCursor cursor);
/* Whether it names no variable or function, except to take a size. */
bool has_only_constants(CXCursor cursor);
/* The function that a call names, or a null cursor. */
CXCursor called_function(CXCursor call);
/* The annotation of a declaration that starts with `prefix`, or a null cursor. */
CXCursor annotation_of(CXCursor declaration, const char *prefix);
bool is_compute_function(CXCursor declaration); /* grid kernels too */
bool is_grid_kernel(CXCursor declaration);
bool is_shared(CXCursor declaration); /* a KILN_SHARED variable */

CXType plain_type(CXType type);         /* canonical, and without _Atomic */
CXType type_of_cursor(CXCursor cursor); /* plain */
bool is_function(CXType type);
bool is_variadic(CXType type);
bool is_array(CXType type);
/* libclang shows an array parameter as an array, so an array type in a value stands for a pointer. */
bool is_pointer_value(CXType type);
CXType pointee_of(CXType pointer_or_array);
bool has_variable_size(CXType type);

/* The value of a constant expression as `type`, or null. */
const Expr *evaluate_constant(CXCursor cursor, const Type *type);

#endif
