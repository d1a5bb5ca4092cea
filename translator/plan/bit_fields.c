/* A store to a bit-field rewrites its neighbours too. Where another thread may be storing to one of those, it clears
 * and sets only the bits that change, atomically. */
#include "analysis/dependence.h"
#include "ir/device.h"
#include "plan/assembly.h"

/* A proven loop has no such meetings, or tests for them at the call. */
static bool may_collide(const Candidate *c, const Access *a, const Access *b) {
    FOR_EACH (loop, c->parallel)
        if ((c->grid ? loop->parent != NULL : loop->stmt->is_asserted) &&
            (!a->base || a->family != b->family || !are_comparable(a, b) || may_meet_across(a, b, loop, (LoopList){0})))
            return true;
    return false;
}

static bool is_contested(const Candidate *c, const Stmt *store) {
    FOR_EACH (write, c->run->accesses) {
        if (write->stmt != store || !write->is_write || (is_in_frame(write) && !is_in_shared(write)))
            continue;
        FOR_EACH (other, c->run->accesses)
            if (other->is_write && other->stmt->is_partial && (is_in_shared(write) || may_collide(c, write, other)))
                return true;
    }
    return false;
}

static const Expr *as_word(const Expr *value) { return convert(value, integer_type(4, false)); }

/* Byte by byte in a packed struct, since an atomic must be aligned. */
static void add_atomics(AtomicOp op, const Expr *place, const Expr *bits, Block *out) {
    const Type *step = place->align < place->type->size ? integer_type(1, false) : place->type;
    for (int64_t byte = 0; byte < place->type->size; byte += step->size) {
        Expr *piece = duplicate(place, sizeof *place);
        piece->type = step;
        piece->operands = EXPRS(offset_bytes(operand(place, 0), byte));
        piece->is_atomic = true;
        const Expr *value = convert(binary(OP_SHIFT_RIGHT, bits, integer_constant(int32_type(), 8 * byte)), step);
        PUSH(*out, device_stmt(DEVICE_ATOMIC, (int)op, NULL, EXPRS(piece, value), place->span));
    }
}

bool add_contested_store(const Assembly *a, const Stmt *stmt, const Stmt *original, Block *out) {
    if (!stmt->is_partial || stmt->target->kind != EXPR_DEREF || !is_contested(a->c, original))
        return false;
    const Expr *old = define_temporary(out, "old", stmt->target);
    const Expr *next = define_temporary(out, "next", as_word(replace_in_expr(stmt->target, old, stmt->value)));
    const Expr *were_clear = unary(OP_COMPLEMENT, as_word(old));
    add_atomics(ATOMIC_AND, stmt->target, binary(OP_BIT_OR, next, were_clear), out);
    add_atomics(ATOMIC_OR, stmt->target, binary(OP_BIT_AND, next, were_clear), out);
    return true;
}
