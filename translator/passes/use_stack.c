/* Spells out what a kernel does with its stack, as loads and stores at a pointer that moves up. */
#include "ir/build.h"
#include "ir/device.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { SLOT = 8, ALIGNMENT = 16 };

typedef struct {
    const Expr *top, *end;
} Stack;

static bool uses_stack(Block block) { return find_device(block, DEVICE_SAVE) || find_device(block, DEVICE_ALLOCATE); }

static void require_room(const Stack *s, const Expr *bytes, Span span, Block *out) {
    const Expr *room = binary(OP_SUBTRACT, as_uint64(s->end), as_uint64(s->top));
    PUSH(*out, if_else(binary(OP_GREATER, convert(bytes, room->type), room),
                       block_of(message_stmt(KILN_RT_STACK_FULL, "", span)), (Block){0}));
}

static const Expr *slot_at(const Stack *s, const Type *type, int64_t bytes) {
    return deref(offset_bytes(s->top, bytes), type, type->align < SLOT ? type->align : SLOT, NULL);
}

static void save(const Stack *s, const Stmt *stmt, Block *out) {
    Block stores = {0};
    int64_t bytes = 0;
    FOR_EACH (value, stmt->arguments) {
        PUSH(stores, assign(slot_at(s, value->type, bytes), value));
        bytes += round_up(value->type->size, SLOT);
    }
    require_room(s, integer_constant(int64_type(), bytes), stmt->span, out);
    append_block(out, stores);
    PUSH(*out, assign(s->top, offset_bytes(s->top, bytes)));
}

/* The end is aligned, so an aligned top is still within the stack. */
static void allocate_on(const Stack *s, const Stmt *stmt, Block *out) {
    const Type *number = integer_type(8, false);
    const Expr *low_bits = integer_constant(number, ALIGNMENT - 1), *bytes = stmt->arguments.items[0];
    const Expr *gap = binary(OP_BIT_AND, unary(OP_NEGATE, as_uint64(s->top)), low_bits);
    PUSH(*out, assign(s->top, offset(s->top, gap, 1)));
    require_room(s, bytes, stmt->span, out);
    PUSH(*out, assign(stmt->target, s->top));
    bytes = binary(OP_BIT_AND, binary(OP_ADD, convert(bytes, number), low_bits), unary(OP_COMPLEMENT, low_bits));
    PUSH(*out, assign(s->top, offset(s->top, bytes, 1)));
}

static void release_each_pass(const Stack *s, const Stmt *loop, Block *out) {
    Stmt *copy = copy_stmt(loop);
    const Stmt *release = assign(s->top, define_temporary(out, "mark", s->top));
    copy->other = block_of(release);
    append_block(&copy->other, loop->other);
    PUSH(*out, copy);
    PUSH(*out, release);
}

static void spell_out(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    const Stack *s = context;
    if (stmt->is_independent && uses_stack(block_of(original))) {
        Stmt *copy = copy_stmt(stmt);
        copy->is_independent = false;
        stmt = copy;
    }
    if (stmt->kind == STMT_LOOP && !stmt->keeps_stack && find_device(block_of(original), DEVICE_ALLOCATE)) {
        release_each_pass(s, stmt, out);
    } else if (is_device(stmt, DEVICE_SAVE)) {
        save(s, stmt, out);
    } else if (is_device(stmt, DEVICE_RESTORE)) {
        PUSH(*out, assign(s->top, offset_bytes(s->top, -round_up(stmt->target->type->size, SLOT))));
        PUSH(*out, assign(stmt->target, slot_at(s, stmt->target->type, 0)));
    } else if (is_device(stmt, DEVICE_ALLOCATE)) {
        allocate_on(s, stmt, out);
    } else if (is_device(stmt, DEVICE_MARK)) {
        PUSH(*out, assign(stmt->target, s->top));
    } else {
        PUSH(*out, is_device(stmt, DEVICE_RELEASE) ? assign(s->top, stmt->arguments.items[0]) : stmt);
    }
}

static const Expr *in_frame(void *context, const Expr *expr, const Expr *original) {
    (void)original;
    if (expr->kind != EXPR_DEREF || root_pointer(operand(expr, 0))->var != ((const Stack *)context)->top->var)
        return expr;
    Expr *copy = duplicate(expr, sizeof *expr);
    copy->space = SPACE_FRAME;
    return copy;
}

Block use_stack(Block block) {
    if (!uses_stack(block))
        return block;
    Block out = {0};
    Stack s = {.top = ask_device(DEVICE_STACK, "stack_top", pointer_type(), &out)};
    const Expr *bytes = ask_device(DEVICE_STACK_BYTES, "stack_bytes", int64_type(), &out);
    s.end = define_temporary(&out, "stack_end", offset(s.top, bytes, 1));
    block = rewrite_block(&(Rewriter){&s, NULL, spell_out}, block);
    append_block(&out, rewrite_block(&(Rewriter){&s, in_frame, NULL}, block));
    return out;
}
