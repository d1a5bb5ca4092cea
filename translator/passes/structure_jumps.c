/* GLSL has no labelled jumps, and a `do { } while (false)` would count against lavapipe's cap on loops.
 * The analyses gain too: `if (c) return; rest` becomes an if and its else, whose conditions they can read. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { MOST_NESTED_EXITS = 24 };

typedef struct {
    const Label *label;
    const Var *flag; /* made when first needed */
} Jump;

static bool block_may_exit(Block block, const Label *label);

static bool may_exit(const Stmt *stmt, const Label *label) {
    return (stmt->kind == STMT_EXIT && stmt->label == label) || block_may_exit(stmt->body, label) ||
           block_may_exit(stmt->other, label);
}

static bool block_may_exit(Block block, const Label *label) {
    FOR_EACH (stmt, block)
        if (may_exit(stmt, label))
            return true;
    return false;
}

static bool always_jumps(Block block) {
    FOR_EACH (stmt, block)
        if (stmt->kind == STMT_EXIT || stmt->kind == STMT_BREAK ||
            (stmt->kind == STMT_IF && always_jumps(stmt->body) && always_jumps(stmt->other)))
            return true;
    return false;
}

static const Expr *flag_of(Jump *jump) {
    if (!jump->flag)
        jump->flag = new_temporary("leaving", bool_type(), (Span){0});
    return variable(jump->flag);
}

static const Stmt *break_stmt(Span span) { return NEW(Stmt, .kind = STMT_BREAK, .span = span); }

/* With `is_watched`, something further out must learn whether the jump was taken. */
static Block exit_by_break(Jump *jump, Block block, bool is_watched) {
    Block out = {0};
    FOR_EACH (stmt, block) {
        if (!may_exit(stmt, jump->label)) {
            PUSH(out, stmt);
        } else if (stmt->kind == STMT_EXIT) {
            if (is_watched)
                PUSH(out, assign(flag_of(jump), integer_constant(bool_type(), true)));
            PUSH(out, break_stmt(stmt->span));
            break;
        } else {
            Stmt *copy = copy_stmt(stmt);
            copy->body = exit_by_break(jump, stmt->body, is_watched || stmt->kind == STMT_LOOP);
            copy->other = exit_by_break(jump, stmt->other, is_watched || stmt->kind == STMT_LOOP);
            PUSH(out, copy);
            if (stmt->kind == STMT_LOOP)
                PUSH(out, if_else(flag_of(jump), block_of(break_stmt(stmt->span)), (Block){0}));
        }
    }
    return out;
}

static Block joined(Block first, Block second) {
    Block both = {0};
    append_block(&both, first);
    append_block(&both, second);
    return both;
}

static Block exit_by_skipping(Jump *jump, Block block, bool is_watched);

static void skip_after(Jump *jump, const Stmt *stmt, Block rest, bool is_watched, Block *out) {
    Stmt *copy = copy_stmt(stmt);
    PUSH(*out, copy);
    if (stmt->kind == STMT_IF && (always_jumps(stmt->body) || always_jumps(stmt->other))) {
        copy->body =
            exit_by_skipping(jump, always_jumps(stmt->body) ? stmt->body : joined(stmt->body, rest), is_watched);
        copy->other =
            exit_by_skipping(jump, always_jumps(stmt->other) ? stmt->other : joined(stmt->other, rest), is_watched);
        return;
    }
    Block (*remove)(Jump *, Block, bool) = stmt->kind == STMT_LOOP ? exit_by_break : exit_by_skipping;
    copy->body = remove(jump, stmt->body, is_watched || rest.count);
    copy->other = remove(jump, stmt->other, is_watched || rest.count);
    if (rest.count)
        PUSH(*out, if_else(unary(OP_NOT, flag_of(jump)), exit_by_skipping(jump, rest, is_watched), (Block){0}));
}

/* Each exit would put the rest one level deeper, and compilers limit that. */
static Block skip_by_halves(Jump *jump, Block block, bool is_watched) {
    int half = block.count / 2;
    Block out = exit_by_skipping(jump, (Block){block.items, half, 0}, true);
    Block rest = exit_by_skipping(jump, (Block){block.items + half, block.count - half, 0}, is_watched);
    PUSH(out, if_else(unary(OP_NOT, flag_of(jump)), rest, (Block){0}));
    return out;
}

static Block exit_by_skipping(Jump *jump, Block block, bool is_watched) {
    int exits = 0;
    FOR_EACH (stmt, block)
        exits += may_exit(stmt, jump->label);
    if (exits > MOST_NESTED_EXITS)
        return skip_by_halves(jump, block, is_watched);
    Block out = {0};
    FOR_EACH (stmt, block) {
        if (!may_exit(stmt, jump->label)) {
            PUSH(out, stmt);
            continue;
        }
        if (stmt->kind != STMT_EXIT)
            skip_after(jump, stmt, (Block){block.items + stmt_at + 1, block.count - stmt_at - 1, 0}, is_watched, &out);
        else if (is_watched)
            PUSH(out, assign(flag_of(jump), integer_constant(bool_type(), true)));
        break;
    }
    return out;
}

static bool only_breaks(Block block) { return block.count == 1 && block.items[0]->kind == STMT_BREAK; }

/* In `for (;;) { ...; if (c) break; ... }` the `if` is the loop's test. */
static const Stmt *with_test(const Stmt *loop) {
    FOR_EACH (stmt, loop->body) {
        if (!is_constant(loop->value, true) || loop->other.count || stmt->kind != STMT_IF ||
            only_breaks(stmt->body) == only_breaks(stmt->other))
            continue;
        Stmt *copy = copy_stmt(loop);
        copy->other = (Block){loop->body.items, stmt_at, 0};
        copy->value = only_breaks(stmt->body) ? unary(OP_NOT, stmt->value) : stmt->value;
        copy->body = joined(only_breaks(stmt->body) ? stmt->other : stmt->body,
                            (Block){loop->body.items + stmt_at + 1, loop->body.count - stmt_at - 1, 0});
        return copy;
    }
    return loop;
}

static void find_test(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    PUSH(*out, stmt->kind == STMT_LOOP ? with_test(stmt) : stmt);
}

static void dissolve_block(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)context, (void)original;
    if (stmt->kind != STMT_BLOCK) {
        PUSH(*out, stmt);
        return;
    }
    Jump jump = {.label = stmt->label};
    Block body = stmt->label ? exit_by_skipping(&jump, stmt->body, false) : stmt->body;
    if (jump.flag) {
        PUSH(*out, declare(jump.flag));
        PUSH(*out, assign(variable(jump.flag), zero_of(bool_type())));
    }
    append_block(out, body);
}

Block structure_jumps(Block block) {
    block = rewrite_block(&(Rewriter){NULL, NULL, dissolve_block}, decide_branches(block));
    return rewrite_block(&(Rewriter){NULL, NULL, find_test}, block);
}
