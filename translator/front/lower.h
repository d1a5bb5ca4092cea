/* Lowering from C to the IR, shared by the files that do its parts.
 *
 * It never fails: what the IR cannot say becomes a STMT_OPAQUE with the reason, since host code may hold anything.
 * Side effects are emitted as statements, and the expression that is returned has none. */
#ifndef KILN_FRONT_LOWER_H
#define KILN_FRONT_LOWER_H

#include "front/pragmas.h"
#include "ir/build.h"

typedef struct Cleanup Cleanup;

typedef struct {
    Front *front;
    Unit *unit;
    CXCursor definition;
    Function *function;
    Block *out;
    const Label *on_break, *on_continue, *on_return;
    Table labels;            /* by where they stand */
    const Cleanup *cleanups; /* of the variables in scope, the innermost first */
    int allocas;             /* the calls so far */
    bool has_jumps, has_unseen_scopes;
    int depth; /* of nested expressions */

    Outline *outline; /* takes the outlines of the statements being lowered; null outside a compute function's own */
    PragmaList pragmas;
    int next_pragma;
    int asserted_depth;    /* of the loops that come next */
    StringList privates;   /* by their own pragma */
    StringList per_thread; /* the variables that OpenMP would copy for each thread, not for each iteration */
    bool in_region;
    bool is_atomic; /* the next statement is */
    bool needs_atomics, knows_pragmas;

    CursorList for_statements; /* these two are found on demand */
    StringList for_headers;
} Lowering;

/* function.c */
Function *lower_function(Front *front, CXCursor definition); /* it has no body while it is being lowered */
/* False for what a compute function does outside its loops, which only the host runs. */
bool may_be_in_kernel(const Lowering *l);
void emit(Lowering *l, const Stmt *stmt);
const Expr *new_local(Lowering *l, const char *name, const Type *type, Span span);
/* The value as it is now, whatever is emitted later. */
const Expr *snapshot(Lowering *l, const Expr *value, const char *name);
/* The value, in a form that is cheap to repeat. */
const Expr *settled(Lowering *l, const Expr *value);
/* The same for an aggregate of which each part is used once. */
const Expr *in_parts(Lowering *l, const Expr *value);
/* Stands in for a construct, and returns an unknown value of its type. */
PRINTF_LIKE(3) const Expr *unsupported(Lowering *l, CXCursor cursor, const char *reason, ...);

/* types.c */
const Type *object_type(Front *front, CXType type);
const Type *value_type(Front *front, CXType type); /* an array stands for a pointer; void for int */
const char *why_not_computable(CXType type);       /* null if kernels can compute with it */
bool is_complex(const Type *type);
/* For a number of 16 bytes. devlib declares a struct of the same name. */
const Type *word_pair_type(const char *name);

/* records.c */
const Type *record_for(Front *front, CXType type);
bool is_union(CXType type);
/* The bytes that a union's bit-field takes. */
const Type *bit_field_storage(CXCursor field);

/* array_sizes.c */
/* Evaluates the bounds in a declaration or cast. Returns the bytes of an outermost array, or null. */
const Expr *lower_array_bounds(Lowering *l, CXCursor declaration);
bool has_effects_in_bounds(Lowering *l, CXCursor cast);
/* For `sizeof(type)`; evaluates the bounds. Null if it is not known. */
const Expr *size_of_written_type(Lowering *l, CXCursor size, CXType type);
/* The size of `type`, which is the type of `expr` or of something that it points to; null if it is not known. */
const Expr *size_in_bytes(Lowering *l, CXCursor expr, CXType type);

/* variables.c */
/* Larger tables stay in memory, since a kernel's own may take up registers in every thread. */
enum { LARGEST_CONSTANT = 1024 };
const Var *variable_for(Lowering *l, CXCursor declaration);
/* What stands for a function whose address is taken; null if generated C cannot name it. */
const Var *function_object(Lowering *l, CXCursor function);
void lower_declaration(Lowering *l, CXCursor declaration);

/* cleanups.c */
/* Comes after the variable's initialiser, and does nothing if it has no cleanup function. */
void add_cleanup(Lowering *l, CXCursor declaration);
/* `outer` is what `cleanups` was where the scope began. */
void end_scope(Lowering *l, const Cleanup *outer);
/* Emits a break, continue or return, after the cleanups of the scopes that it leaves. */
void leave_scopes(Lowering *l, const Label *target, Span span);
/* Emits the cleanups that come before a goto to this labelled statement. */
void leave_scopes_for(Lowering *l, CXCursor label);

/* unchanged.c: whether no code can change a variable of static storage, or take its address. */
bool is_only_read(Unit *unit, CXCursor variable);

/* initialisers.c */
const Expr *lower_initialiser(Lowering *l, CXCursor initialiser, CXType type);
/* The bytes of a static struct whose initialiser may fill its flexible member; 0 if that cannot be read. */
int64_t filled_size(const Lowering *outer, CXCursor definition);

/* designators.c: 2 if the next two designators are one range, 1 if the next stands alone, 0 if that cannot be seen. */
int count_range_ends(Lowering *l, const CXCursor *designators, const CXCursor *value, CXType array);

/* strings.c */
const Expr *string_contents(CXCursor literal, const Type *array);
/* The string that a pointer leads to, if it never changes; else null. */
const char *known_text(const Expr *pointer);

/* An object to read or write. */
typedef struct {
    const Expr *place; /* for a bit-field, the record that holds it */
    const Type *type;
    int64_t bit;
    int width; /* of a bit-field, else 0 */
    bool is_atomic;
} Lvalue;

/* places.c */
bool is_place(CXCursor cursor);
/* An array object of known size, as opposed to a pointer or a parameter that is written like one. */
bool is_array_object(CXCursor cursor);
/* A short way to speak of what an expression reads, such as "grid->cells"; may be null. */
const char *describe_place(CXCursor cursor);
/* An object. For an array of variable size, only its address means anything. */
const Expr *lower_place(Lowering *l, CXCursor cursor);
Lvalue lower_lvalue(Lowering *l, CXCursor cursor);
/* The place itself, or a copy of a value that is in none. */
const Expr *addressable(Lowering *l, const Expr *value);
const Expr *advance_pointer(Lowering *l, CXCursor pointer_cursor, const Expr *pointer, const Expr *count);

/* lvalues.c */
const Expr *read_lvalue(Lowering *l, Lvalue object);
const Expr *write_lvalue(Lowering *l, Lvalue object, const Expr *value, bool value_is_used);
/* The object's value as arithmetic takes it: a narrow bit-field is an int, however it is declared. */
const Expr *as_operand(Lvalue object, const Expr *value);

/* atomics.c */
typedef const Expr *(*NextValue)(Lowering *l, const Expr *old, const void *context);
bool can_be_atomic(const Type *type);
const Expr *load_atomic_object(Lowering *l, const Expr *place);
void store_atomic_object(Lowering *l, const Expr *place, const Expr *value);
/* `place op= value`, which `next` works out. Returns the old value. */
const Expr *update_atomic_object(Lowering *l, const Expr *place, Op op, const Expr *value, NextValue next,
                                 const void *context);

/* atomic_builtins.c, builtin_forms.c, ctype_tables.c: each returns null for what is not of its kind. */
const Expr *lower_atomic_builtin(Lowering *l, CXCursor cursor, const char *name, CursorList operands);
const Expr *lower_builtin_form(Lowering *l, CXCursor cursor);
const Expr *lower_ctype_entry(Lowering *l, CXCursor subscript);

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

/* vectors.c; the conversions here and below return null where there is none. */
bool is_simd_vector(const Type *type);
/* The same bits as another type of that size. */
const Expr *reinterpret(Lowering *l, const Expr *value, const Type *type);
const Expr *convert_vector(Lowering *l, const Expr *value, const Type *type);
const Expr *convert_lanes(Lowering *l, const Expr *value, const Type *type);
const Expr *vector_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right);
const Expr *vector_unary(Lowering *l, Op op, const Expr *value);
const Expr *lower_shuffle(Lowering *l, CXCursor cursor);

/* wide_integers.c */
const Type *wide_integer_type(bool is_signed);
bool is_wide_integer(const Type *type);
const Expr *convert_wide_integer(Lowering *l, const Expr *value, const Type *type);
const Expr *wide_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right);

/* long_doubles.c */
extern const char no_long_double[]; /* the reason that a loop stays on the host */
const Type *long_double_type(void);
bool is_long_double(const Type *type);
/* Comes before each use. */
void note_long_double(Lowering *l, Span span);
const Expr *lower_long_double_literal(Lowering *l, CXCursor literal);
const Expr *convert_long_double(Lowering *l, const Expr *value, const Type *type);
const Expr *negate_long_double(Lowering *l, const Expr *value);
const Expr *long_double_arithmetic(Lowering *l, Op op, const Expr *left, const Expr *right);

/* calls.c, library_calls.c, indirect_calls.c */
ExprList lower_arguments(Lowering *l, CXCursor cursor);
ExprList settled_arguments(Lowering *l, CXCursor cursor);
const Expr *lower_call(Lowering *l, CXCursor cursor, bool value_is_used);
const Expr *call_function(Lowering *l, Function *callee, ExprList arguments, Span span);
const Expr *call_library(Lowering *l, const char *name, ExprList arguments, Span span);
const Expr *function_address(Lowering *l, CXCursor cursor);

/* variadics.c */
bool is_va_list(CXType type); /* or a pointer to one */
FieldList va_list_fields(void);
ExprList with_rest_packed(Lowering *l, ExprList arguments, int fixed_count, Span span);
const Expr *lower_va_arg(Lowering *l, CXCursor cursor);
const Expr *lower_va_builtin(Lowering *l, CXCursor cursor, const char *name); /* null for any other function */

/* marks.c */
const Expr *lower_mark(Lowering *l, CXCursor cursor, const char *name); /* null for any other function */
/* How to speak of a call that only a grid kernel may make; else null. */
const char *grid_function_name(CXCursor call);

/* grid_uses.c: reports what only a grid kernel may do, where the host would do it. */
void check_grid_uses(Front *front, CursorList top_level);

/* jumps.c */
Label *label_for(Lowering *l, CXCursor statement);
void mark_label(Lowering *l, CXCursor statement); /* without the statement that follows it */
void lower_label(Lowering *l, CXCursor cursor);
void lower_goto(Lowering *l, CXCursor cursor);
const Expr *lower_label_address(CXCursor cursor);

/* statements.c */
void lower_statement(Lowering *l, CXCursor cursor);
Block lower_into_block(Lowering *l, CXCursor statement);
/* A condition, or the start or step of a `for`, outlined as a part of its statement. Only a condition has a value. */
const Expr *lower_header(Lowering *l, CXCursor cursor, OutlineKind kind, bool is_condition);

/* Outlines a value that has just been lowered, with the statements emitted since there were `count`. */
void outline_value(Lowering *l, CXCursor cursor, const Expr *value, int count);

/* loops.c, switches.c */
void lower_loop(Lowering *l, CXCursor cursor);
void lower_switch(Lowering *l, CXCursor cursor);

#endif
