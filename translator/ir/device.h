/* What a kernel does besides computing: the operations of STMT_DEVICE. The host's text does the same in its own way. */
#ifndef KILN_IR_DEVICE_H
#define KILN_IR_DEVICE_H

#include "ir/ir.h"
#include "kiln/abi.h"

/* The variants of DEVICE_ID, DEVICE_ATOMIC and DEVICE_SUBGROUP. The first of each are numbered as in kiln.h. */
typedef enum { ID_GLOBAL, ID_LOCAL, ID_GROUP, ID_GROUP_SIZE, ID_GROUP_COUNT } Id;

typedef enum {
    ATOMIC_ADD,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_SWAP_IF, /* the bits are those of arguments[2] */
    ATOMIC_LOAD     /* ignores its operand */
} AtomicOp;

typedef enum {
    SUBGROUP_SIZE,
    SUBGROUP_LANE,
    SUBGROUP_SUM,
    SUBGROUP_MIN,
    SUBGROUP_MAX,
    SUBGROUP_SCAN,
    SUBGROUP_EXCLUSIVE_SCAN,
    SUBGROUP_BALLOT,
    SUBGROUP_SHUFFLE
} SubgroupOp;

/* The length in the type of a shared array that the launch sizes. */
enum { LENGTH_AT_LAUNCH = 1 << 24 };

/* `target` may be null. */
Stmt *device_stmt(DeviceOp op, int variant, const Expr *target, ExprList arguments, Span span);

/* Appends an operation that takes nothing, and gives the variable with its answer. */
const Expr *ask_device(DeviceOp op, const char *name, const Type *type, Block *out);

/* On the integer or float of `value`'s type at `pointer`. `old` is a variable or null; `expected` is for
 * ATOMIC_SWAP_IF. */
Stmt *atomic_stmt(AtomicOp op, const Expr *old, const Expr *pointer, const Expr *value, const Expr *expected,
                  const char *name, Span span);
/* What an operation stores, given the value that it finds. */
const Expr *atomic_result(AtomicOp op, const Expr *old, const Expr *value, const Expr *expected);
/* The same bits as an unsigned integer. */
const Expr *bits_of_value(const Expr *value);

/* Logs an integer, pointer or float for the next message. */
const Stmt *log_number(const Expr *value, Span span);
/* `format` is as for printf, or null if it has been logged as text. */
const Stmt *message_stmt(kiln_rt_message_kind kind, const char *format, Span span);
/* A format that prints just this text. */
const char *as_format(const char *text);

bool is_device(const Stmt *stmt, DeviceOp op);
/* A message after which the thread does nothing more. */
bool is_failure(const Stmt *stmt);
bool is_atomic_write(const Stmt *stmt);
const Stmt *find_device(Block block, DeviceOp op);
const Stmt *find_failure(Block block);
/* An identifier, barrier, shared variable or subgroup operation. */
bool needs_grid(const Stmt *stmt);
const char *device_op_name(DeviceOp op);

#endif
