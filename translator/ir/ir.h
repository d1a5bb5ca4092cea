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
    STORAGE_ARGUMENT, /* a scalar that the host hands a kernel */
    STORAGE_SHARED    /* of a grid kernel's group */
} Storage;

/* How generated host code can reach a global. */
typedef enum {
    NAMED_NOWHERE,     /* it cannot, but may make a copy if there is a `value` */
    NAMED_IN_FUNCTION, /* by name, in the compute function that declares it */
    NAMED_IN_FILE,     /* by name, at the end of the file */
    NAMED_BY_LINKER,
    NAMED_BY_SECTION /* a function's static variable: through a pointer that is defined after its `declaration` */
} Naming;

typedef struct Var {
    const char *name;
    const Type *type;
    Span span;
    int align; /* of a local, where it may exceed its type's */
    Storage storage;
    Naming naming;
    const Expr *value;                /* of a table that never changes, where known */
    const char *spelling;             /* a C expression for it, if that is not its name */
    const struct Var *object;         /* that this is the address of */
    int64_t pointee_size;             /* of a pointer to a complete type of constant size, else 0 */
    bool points_to_pointers;          /* or to what holds some, as it is declared */
    const Expr *initial;              /* of a global that holds pointers: what it starts as, where known */
    LIST(const struct Var *) targets; /* and the globals that it then points to */
    bool has_known_targets;
    const void *declaration; /* its TextRange */
    bool is_function;        /* a global that only has an address */
    bool never_changes;      /* a global that is const, or only read */
    bool is_open_ended;      /* a global with a flexible array member, which its initialiser may fill */
    int64_t filled_size;     /* of such a global; 0 if its initialiser cannot be seen */
    bool is_temporary;       /* has no counterpart in the source */
    bool is_addressed;       /* somewhere in its function, so a part that never takes the address may still use it */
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
    /* Pointer operand 0 plus operand 1 times `integer` bytes; with `record`, to its field `field`. Under --check, a
     * subscript of a row or member has its length as operand 2, and a `name`. */
    EXPR_OFFSET,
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
    SPACE_DIRECT,   /* at the pointer, plus the argument `var` if there is one */
    SPACE_COHERENT, /* likewise, and other threads of the group must see it after a barrier */
    SPACE_FRAME,    /* among the thread's own variables */
    SPACE_ANY,      /* in any of these; the kernel looks the pointer up */
    SPACE_SHARED    /* among the group's variables */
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
    int64_t row_bytes; /* of an EXPR_OFFSET that is a subscript: the size of the array that it must stay in, or 0 */
    int align;
    Space space;
    bool is_atomic;   /* of an EXPR_DEREF: it must stay one */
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
    STMT_DEVICE, /* target = `device`(arguments); the target is a variable, or null */
    STMT_OPAQUE  /* what only the host can do: reads the arguments, may set the target, and has an `effect` */
} StmtKind;

typedef enum {
    EFFECT_NONE,    /* on the user's arrays */
    EFFECT_FREES,   /* arguments[0] */
    EFFECT_CLEARS,  /* the new block that it returns */
    EFFECT_ANYTHING /* and may jump anywhere */
} Effect;

/* ir/device.h has their variants. */
typedef enum {
    DEVICE_ID, /* in the dimension arguments[0] */
    DEVICE_BARRIER,
    DEVICE_SHARE,    /* the shared variable arguments[0] takes arguments[1] bytes */
    DEVICE_SUBGROUP, /* of a value, and a lane */
    DEVICE_ATOMIC,   /* on the memory arguments[0], with the operand arguments[1]; gives the old value */
    DEVICE_FENCE,
    DEVICE_LOG,     /* a record whose kind is the variant, with the 64 bits arguments[0] */
    DEVICE_MESSAGE, /* prints what has been logged by its `format`, or fails with that */
    /* The thread's stack. */
    DEVICE_ALLOCATE, /* arguments[0] bytes, aligned to 16, until a release or the end of the enclosing loop's pass */
    DEVICE_MARK,     /* gives the top */
    DEVICE_RELEASE,  /* goes back to the mark arguments[0] */
    DEVICE_SAVE,     /* pushes the arguments, which are variables */
    DEVICE_RESTORE,  /* pops a value that its target has had */
    /* The plan leaves only these, barriers, subgroups, atomics, fences and logs; it adds the iteration to each log. */
    DEVICE_ANY,         /* a barrier that gives whether arguments[0] holds in any thread */
    DEVICE_STACK,       /* gives where the thread's stack begins */
    DEVICE_STACK_BYTES, /* and its size */
    DEVICE_OWN_MEMORY,  /* on the CPU: gives arguments[0] bytes */
    DEVICE_WORKSPACE    /* gives the memory that all threads share for checks */
} DeviceOp;

typedef struct {
    const char *reason; /* how a jump here reads in a diagnostic */
    int gotos;          /* that name it, in its whole function */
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
    const char *reason; /* of STMT_OPAQUE: completes "this loop stays on the host: " */
    bool is_impossible; /* of STMT_OPAQUE: no device could ever do it */
    bool is_caution;    /* of STMT_OPAQUE: it keeps a loop on the host, but a grid kernel leaves it out */
    bool is_emulated;   /* of a caution: it marks a long double, and not a volatile access */
    const Label *jump;  /* of STMT_OPAQUE: it is a goto, or with `is_label`, where those go */
    bool is_label;
    DeviceOp device;
    int variant;
    const char *format;
    bool is_ordered;       /* of DEVICE_ATOMIC: it acquires and releases */
    bool is_atomic;        /* of STMT_BLOCK: under `omp atomic` */
    bool is_partial;       /* of STMT_ASSIGN: it sets a bit-field, and puts the target's other bits back */
    bool is_optional;      /* of STMT_CALL: made where `value`, which is `pointer == function`, holds */
    bool is_independent;   /* of a kernel's STMT_LOOP: its passes may run side by side */
    bool keeps_stack;      /* of STMT_LOOP: what a pass allocates outlives it: it stands for jumps, or calls alloca */
    bool needs_atomics;    /* of STMT_LOOP: it is asserted, but only with its `omp atomic` statements made so */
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
    bool is_kernel;      /* a grid kernel, which is a compute function too */
    bool is_library;     /* from devlib */
    bool is_normal;      /* the passes have run on the body */
    const char *builtin; /* the C compiler's function that serves on the CPU */
    const char *glsl;    /* the body to use in GLSL */
    Span glsl_span;
};

#endif
