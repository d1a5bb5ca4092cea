#include "ir/device.h"

#include "ir/build.h"
#include "ir/walk.h"

Stmt *device_stmt(DeviceOp op, int variant, const Expr *target, ExprList arguments, Span span) {
    return NEW(Stmt, .kind = STMT_DEVICE, .span = span, .device = op, .variant = variant, .target = target,
               .arguments = arguments);
}

Stmt *atomic_stmt(AtomicOp op, const Expr *old, const Expr *pointer, const Expr *value, const Expr *expected,
                  const char *name, Span span) {
    const Expr *place = NEW(Expr, .kind = EXPR_DEREF, .type = value->type, .span = span, .operands = EXPRS(pointer),
                            .align = (int)value->type->size, .name = name, .is_atomic = true);
    return device_stmt(DEVICE_ATOMIC, (int)op, old, expected ? EXPRS(place, value, expected) : EXPRS(place, value),
                       span);
}

const Expr *bits_of_value(const Expr *value) { return bitcast(value, integer_type(value->type->size, false)); }

/* Signed atomics wrap. */
static const Expr *combined(Op op, const Expr *old, const Expr *value) {
    const Type *type = old->type,
               *wide = type->kind == TYPE_FLOAT ? type : integer_type(type->size == 8 ? 8 : 4, false);
    return convert(binary(op, convert(old, wide), convert(value, wide)), type);
}

const Expr *atomic_result(AtomicOp op, const Expr *old, const Expr *value, const Expr *expected) {
    switch (op) {
    case ATOMIC_ADD: return combined(OP_ADD, old, value);
    case ATOMIC_AND: return combined(OP_BIT_AND, old, value);
    case ATOMIC_OR: return combined(OP_BIT_OR, old, value);
    case ATOMIC_XOR: return combined(OP_BIT_XOR, old, value);
    case ATOMIC_MIN: return select_between(binary(OP_LESS, widened(value), widened(old)), value, old);
    case ATOMIC_MAX: return select_between(binary(OP_GREATER, widened(value), widened(old)), value, old);
    case ATOMIC_SWAP_IF:
        return select_between(binary(OP_EQUAL, widened(bits_of_value(old)), widened(bits_of_value(expected))), value,
                              old);
    case ATOMIC_EXCHANGE: return value;
    case ATOMIC_LOAD: break;
    }
    return old;
}

const Stmt *log_number(const Expr *value, Span span) {
    const Type *bits = integer_type(8, false);
    value = value->type->kind == TYPE_FLOAT ? bitcast(convert(value, float_type(8)), bits) : convert(value, bits);
    return device_stmt(DEVICE_LOG, KILN_RT_LOG_NUMBER, NULL, EXPRS(value), span);
}

const Stmt *message_stmt(kiln_rt_message_kind kind, const char *format, Span span) {
    Stmt *stmt = device_stmt(DEVICE_MESSAGE, (int)kind, NULL, (ExprList){0}, span);
    stmt->format = format;
    return stmt;
}

const char *as_format(const char *text) {
    Text escaped = {0};
    for (; *text; text++)
        text_append(&escaped, *text == '%' ? "%%" : text, *text == '%' ? 2 : 1);
    return text_string(&escaped);
}

const Expr *ask_device(DeviceOp op, const char *name, const Type *type, Block *out) {
    const Expr *answer = variable(new_temporary(name, type, (Span){0}));
    PUSH(*out, declare(answer->var));
    PUSH(*out, device_stmt(op, 0, answer, (ExprList){0}, answer->span));
    return answer;
}

bool is_device(const Stmt *stmt, DeviceOp op) { return stmt->kind == STMT_DEVICE && stmt->device == op; }

bool is_failure(const Stmt *stmt) { return is_device(stmt, DEVICE_MESSAGE) && stmt->variant >= KILN_RT_FAILS; }

bool is_atomic_write(const Stmt *stmt) { return is_device(stmt, DEVICE_ATOMIC) && stmt->variant != ATOMIC_LOAD; }

const Stmt *find_device(Block block, DeviceOp op) {
    FOR_EACH (stmt, block) {
        const Stmt *found = is_device(stmt, op) ? stmt : find_device(stmt->body, op);
        if (found || (found = find_device(stmt->other, op)))
            return found;
    }
    return NULL;
}

const Stmt *find_failure(Block block) {
    FOR_EACH (stmt, block) {
        const Stmt *found = is_failure(stmt) ? stmt : find_failure(stmt->body);
        if (found || (found = find_failure(stmt->other)))
            return found;
    }
    return NULL;
}

bool needs_grid(const Stmt *stmt) { return stmt->kind == STMT_DEVICE && stmt->device <= DEVICE_SUBGROUP; }

const char *device_op_name(DeviceOp op) {
    static const char *const names[] = {
        [DEVICE_ID] = "id",
        [DEVICE_BARRIER] = "barrier",
        [DEVICE_SHARE] = "share",
        [DEVICE_SUBGROUP] = "subgroup",
        [DEVICE_ATOMIC] = "atomic",
        [DEVICE_FENCE] = "fence",
        [DEVICE_LOG] = "log",
        [DEVICE_MESSAGE] = "message",
        [DEVICE_ALLOCATE] = "allocate",
        [DEVICE_MARK] = "mark",
        [DEVICE_RELEASE] = "release",
        [DEVICE_SAVE] = "save",
        [DEVICE_RESTORE] = "restore",
        [DEVICE_ANY] = "any",
        [DEVICE_STACK] = "stack",
        [DEVICE_STACK_BYTES] = "stack_bytes",
        [DEVICE_OWN_MEMORY] = "own_memory",
        [DEVICE_WORKSPACE] = "workspace",
    };
    return names[op];
}
