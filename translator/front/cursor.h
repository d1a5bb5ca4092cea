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
CursorList fields_of(CXType record);
void **cursor_slot(Table *table, CXCursor declaration);

bool is_implicit_cast(CXCursor cursor);
/* Without parentheses and implicit casts. */
CXCursor bare(CXCursor cursor);
/* The association that a _Generic selects, or a null cursor if libclang leaves it in doubt. */
CXCursor selected_association(CXCursor generic);
/* The function that a call names, or a null cursor. */
CXCursor called_function(CXCursor call);
/* The annotation of a declaration that starts with `prefix`, or a null cursor. */
CXCursor annotation_of(CXCursor declaration, const char *prefix);
bool is_compute_function(CXCursor declaration);

CXType type_of_cursor(CXCursor cursor); /* canonical */
bool is_array(CXType type);
/* libclang shows an array parameter as an array, so an array type in a value stands for a pointer. */
bool is_pointer_value(CXType type);
CXType pointee_of(CXType pointer_or_array);
bool has_variable_size(CXType type);

/* The value of a constant expression as `type`, or null. */
const Expr *evaluate_constant(CXCursor cursor, const Type *type);

#endif
