/* The IR: trees of statements over expressions that have no side effects.
 *
 * Every conversion is explicit. The operands of an operator have the same type, but for a shift's count. Integer
 * arithmetic is 32 or 64 bits wide; unsigned wraps, and signed is taken not to. `&&`, `||` and `?:` evaluate only the
 * operands that C would.
 *
 * Nodes never change once built, so trees may share them, and a pass returns a new tree. */
#ifndef KILN_IR_IR_H
#define KILN_IR_IR_H

#include "base/diagnostics.h"
#include "ir/type.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Function Function;
typedef LIST(const Expr *) ExprList;
typedef LIST(const Stmt *) Block;
typedef LIST(Function *) FunctionList;

typedef enum {
    STORAGE_LOCAL,    /* of a function, or a parameter */
    STORAGE_GLOBAL,   /* an object of the host program that has static storage */
    STORAGE_CONSTANT, /* a small table whose `value` goes into the kernel */
    STORAGE_ARGUMENT  /* a scalar that the host hands a kernel */
} Storage;

/* How generated host code can reach a global. */
typedef enum {
    NAMED_NOWHERE,     /* it cannot, but may make a copy if there is a `value` */
    NAMED_IN_FUNCTION, /* by name, in the compute function that declares it */
    NAMED_IN_FILE,     /* by name, at the end of the file */
    NAMED_BY_LINKER
} Naming;

typedef struct Var {
    const char *name;
    const Type *type;
    Span span;
    Storage storage;
    Naming naming;
    const Expr *value;        /* of a table that never changes, where known */
    const char *spelling;     /* a C expression for it, if that is not its name */
    const struct Var *object; /* that this is the address of */
    int64_t pointee_size;     /* of a pointer to a complete type of constant size, else 0 */
    bool is_temporary;        /* has no counterpart in the source */
    bool is_restrict;
    bool is_sized_array; /* a variable-length array, held as a pointer to its first element */
} Var;
typedef LIST(const Var *) VarList;

/* Name, spelling and C's precedence. */
#define KILN_OPERATORS(X)                                                                                              \
    X(NEGATE, "-", 11)                                                                                                 \
    X(COMPLEMENT, "~", 11)                                                                                             \
    X(NOT, "!", 11)                                                                                                    \
    X(MULTIPLY, "*", 10)                                                                                               \
    X(DIVIDE, "/", 10)                                                                                                 \
    X(REMAINDER, "%", 10)                                                                                              \
    X(ADD, "+", 9)                                                                                                     \
    X(SUBTRACT, "-", 9)                                                                                                \
    X(SHIFT_LEFT, "<<", 8)                                                                                             \
    X(SHIFT_RIGHT, ">>", 8)                                                                                            \
    X(LESS, "<", 7)                                                                                                    \
    X(LESS_EQUAL, "<=", 7)                                                                                             \
    X(GREATER, ">", 7)                                                                                                 \
    X(GREATER_EQUAL, ">=", 7)                                                                                          \
    X(EQUAL, "==", 6)                                                                                                  \
    X(NOT_EQUAL, "!=", 6)                                                                                              \
    X(BIT_AND, "&", 5)                                                                                                 \
    X(BIT_XOR, "^", 4)                                                                                                 \
    X(BIT_OR, "|", 3)                                                                                                  \
    X(AND, "&&", 2)                                                                                                    \
    X(OR, "||", 1)

#define KILN_OPERATOR_NAME(name, spelling, precedence) OP_##name,
typedef enum { KILN_OPERATORS(KILN_OPERATOR_NAME) } Op;

const char *op_spelling(Op op);
int op_precedence(Op op);
bool is_comparison(Op op);

typedef enum {
    EXPR_CONSTANT, /* `integer` or `real` */
    EXPR_VARIABLE, /* `var` */
    EXPR_MEMBER,   /* field number `integer` of operand 0, which is not in memory */
    EXPR_ELEMENT,  /* operand 0, likewise, at index operand 1 */
    EXPR_DEREF,    /* the memory at operand 0, which is aligned to `align` */
    EXPR_ADDRESS,  /* of operand 0, a variable or a part of one */
    EXPR_OFFSET,   /* pointer operand 0 plus operand 1 times `integer` bytes; with `record`, to its field `field` */
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_SELECT,
    EXPR_CONVERT, /* between scalars, as C does */
    EXPR_BITCAST, /* between scalars of one size */
    EXPR_COMPOSE, /* an aggregate from its first parts; the rest are zero */
    EXPR_CALL     /* of a closed function */
} ExprKind;

/* Where a kernel finds the memory of an EXPR_DEREF. The plan decides. */
typedef enum {
    SPACE_DIRECT, /* at the pointer, plus the argument `var` if there is one */
    SPACE_FRAME,  /* among the thread's own variables */
    SPACE_ANY     /* in either; the kernel looks the pointer up */
} Space;

struct Expr {
    ExprKind kind;
    const Type *type;
    Span span;
    ExprList operands;
    Op op;
    int64_t integer; /* sign- or zero-extended as its type is */
    double real;
    const Var *var;
    Function *callee;
    const Type *record;
    int field;
    int align;
    Space space;
    const char *name; /* of an EXPR_DEREF, as the user would write it; may be null */
};

typedef enum {
    STMT_DECLARE, /* `target`, a variable, holds nothing from here on */
    STMT_ASSIGN,  /* target = value */
    STMT_UPDATE,  /* target = target `op` value, on memory, as one step among many threads' */
    STMT_CALL,    /* target = callee(arguments); the target is a variable, or null */
    STMT_IF,      /* value ? body : other */
    STMT_LOOP,    /* repeat { other; if (!value) break; body } */
    STMT_BREAK,   /* leaves the innermost loop */
    STMT_BLOCK,   /* body; may carry a `label` */
    STMT_EXIT,    /* goes to the end of the enclosing block that has this `label` */
    /* A promise that arguments[1] bytes can be read at arguments[0]. With no arguments, ends those of its `label`. */
    STMT_EXTENT,
    STMT_OPAQUE /* what only the host can do: reads the arguments, may set the target, and has an `effect` */
} StmtKind;

typedef enum {
    EFFECT_NONE,    /* on the user's arrays */
    EFFECT_FREES,   /* arguments[0] */
    EFFECT_CLEARS,  /* the new block that it returns */
    EFFECT_ANYTHING /* and may jump anywhere */
} Effect;

typedef struct {
    const char *reason; /* how a jump here reads in a diagnostic */
} Label;

struct Stmt {
    StmtKind kind;
    Span span;
    const Expr *target, *value;
    Op op;
    Block body, other;
    const Label *label;
    Function *callee;
    ExprList arguments;
    Effect effect;
    const char *reason;    /* of STMT_OPAQUE: completes "this loop stays on the host: " */
    bool is_impossible;    /* of STMT_OPAQUE: no device could ever do it */
    int bins;              /* of STMT_UPDATE: which of the kernel's bins may gather it, counted from 1; or 0 */
    bool is_asserted;      /* of STMT_LOOP: the user says that its iterations may run in any order */
    StringList privates;   /* and that each has its own copy of the variables with these names */
    StringList per_thread; /* the promise says nothing of these, since OpenMP would not share them */
};

struct Function {
    const char *name;
    Span span;
    VarList parameters;
    const Var *result; /* holds the value at the end of the body; null if there is none */
    Block body;
    /* Its value depends on its arguments' values alone, and it changes nothing. */
    bool is_closed;
    bool reaches_out; /* to memory other than through its parameters' own values */
    bool asks_thread; /* OpenMP, which one it runs on */
    bool is_compute;
    bool is_library;     /* from devlib */
    bool is_normal;      /* the passes have run on the body */
    const char *builtin; /* the C compiler's function that serves on the CPU */
    const char *glsl;    /* the body to use in GLSL */
    Span glsl_span;
};

#endif
