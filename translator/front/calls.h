/* The kinds of call. `name` is a standard function's, without "__builtin_". Those that return an expression return
 * null, and emit nothing, for a call that is not of their kind. */
#ifndef KILN_FRONT_CALLS_H
#define KILN_FRONT_CALLS_H

#include "front/lower.h"

/* calls.c */
bool is_standard_function(Lowering *l, CXCursor function);
const char *standard_name(CXCursor function);
/* The body that kernels use, which may be devlib's; a null cursor if there is none. */
CXCursor definition_for(Lowering *l, CXCursor function);
/* As the definition takes them. Returns false if there are too few. */
bool fit_arguments(Lowering *l, CXCursor definition, ExprList *arguments, Span span);

/* library_calls.c */
/* A function of devlib whose statements all stand at the call, where diagnostics should point; any other as it is. */
Function *as_called_at(Function *callee, Span span);

/* host_calls.c: never returns null. */
const Expr *call_on_host(Lowering *l, CXCursor cursor, CXCursor function, ExprList arguments);

/* indirect_calls.c: never returns null. */
const Expr *lower_indirect_call(Lowering *l, CXCursor cursor, bool value_is_used);

/* builtins.c, lane_builtins.c */
const Expr *lower_builtin(Lowering *l, CXCursor cursor, const char *name);
const Expr *lower_lane_builtin(Lowering *l, CXCursor cursor, const char *name);

/* memory_calls.c */
const Expr *lower_memory_call(Lowering *l, CXCursor cursor, const char *name, bool value_is_used);
bool moves_whole_words(const Lowering *l, CXCursor cursor, const char *name);

/* string_calls.c */
bool may_run_on(CXCursor cursor);
/* The size of the array that this argument of a call is, if a string cannot run past it; else 0. */
int string_room(CXCursor call, int position);
const Expr *lower_string_call(Lowering *l, CXCursor cursor, const char *name);

/* printing.c */
bool is_printing(const char *name);
const Expr *lower_printing(Lowering *l, CXCursor cursor, const char *name, ExprList arguments, bool value_is_used);
const Expr *lower_failure(Lowering *l, CXCursor cursor, const char *name);
const Expr *lower_log_mark(Lowering *l, CXCursor cursor, const char *name);

#endif
