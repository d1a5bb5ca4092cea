/* A GPU may hang at a barrier that only some threads reach, and the CPU can split a kernel only where all do. So a
 * branch or loop that holds a barrier, and that may differ between threads, is taken by all of them. Each has a flag
 * that says whether it is really there. */
#include "ir/device.h"
#include "passes/passes.h"
#include "plan/grid.h"

typedef struct Presence {
    const Expr *flag;
    const struct Presence *outer;
    bool is_loop;
} Presence;

typedef struct {
    const Uniformity *uniformity;
    Assembly *checked;    /* null without --check */
    const Expr *is_alive; /* null if no thread can fail */
} Convergence;

static const Expr *no(void) { return zero_of(bool_type()); }

static const Expr *is_present(const Presence *here) { return here ? here->flag : integer_constant(bool_type(), true); }

static const Expr *in_any_thread(const Expr *condition, Span span, Block *out) {
    const Expr *answer = variable(new_temporary("in_any", bool_type(), span));
    PUSH(*out, declare(answer->var));
    PUSH(*out, device_stmt(DEVICE_ANY, 0, answer, EXPRS(condition), span));
    return answer;
}

typedef struct {
    const Presence *here;
    const Label *end;
} Leaving;

static void leave_for_good(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Leaving *leaving = context;
    for (const Presence *each = leaving->here; each && stmt->kind == STMT_EXIT; each = each->outer)
        PUSH(*out, assign(each->flag, no()));
    PUSH(*out, stmt->kind == STMT_EXIT ? exit_block(leaving->end, stmt->span) : stmt);
}

/* For statements with no barrier and no break. */
static void add_plain(Block code, const Presence *here, Block *out) {
    if (find_stmt(code, STMT_EXIT)) {
        Leaving leaving = {here, NEW(Label, .reason = "it fails")};
        code = rewrite_block(&(Rewriter){&leaving, NULL, leave_for_good}, code);
        code = structure_jumps(block_of(labelled_block(leaving.end, code)));
    }
    if (code.count)
        append_block(out, here ? block_of(if_else(here->flag, code, (Block){0})) : code);
}

static Block converged(const Convergence *c, Block block, const Presence *here);

static void add_if(const Convergence *c, const Stmt *stmt, const Presence *here, Block *out) {
    if (!here && !varies(c->uniformity, stmt->value)) {
        PUSH(*out, if_else(stmt->value, converged(c, stmt->body, NULL), converged(c, stmt->other, NULL)));
        return;
    }
    Presence then = {define_temporary(out, "is_here", binary(OP_AND, is_present(here), stmt->value)), here, false};
    Presence otherwise = {define_temporary(out, "is_here", binary(OP_AND, is_present(here), unary(OP_NOT, then.flag))),
                          here, false};
    append_block(out, converged(c, stmt->body, &then));
    append_block(out, converged(c, stmt->other, &otherwise));
}

static void add_loop(const Convergence *c, const Stmt *stmt, const Presence *here, Block *out) {
    Stmt *loop = copy_stmt(stmt);
    bool is_uniform = !here && !diverges(c->uniformity, stmt);
    const Presence *inside =
        is_uniform ? NULL : NEW(Presence, define_temporary(out, "is_looping", is_present(here)), here, true);
    loop->other = converged(c, stmt->other, inside);
    if (inside) {
        PUSH(loop->other, assign(inside->flag, binary(OP_AND, inside->flag, stmt->value)));
        loop->value = in_any_thread(inside->flag, stmt->span, &loop->other);
    }
    loop->body = converged(c, stmt->body, inside);
    PUSH(*out, loop);
}

static void add_break(const Stmt *stmt, const Presence *here, Block *out) {
    Block leaving = {0};
    for (const Presence *each = here; each; each = each->is_loop ? NULL : each->outer)
        PUSH(leaving, assign(each->flag, no()));
    PUSH(*out, here ? if_else(here->flag, leaving, (Block){0}) : stmt);
}

static void add_barrier(const Convergence *c, const Stmt *stmt, const Presence *here, Block *out) {
    if (here && here->flag != c->is_alive && c->checked) {
        const Expr *is_missing = binary(OP_AND, c->is_alive, unary(OP_NOT, here->flag));
        Block report =
            with_logs(c->checked,
                      block_of(message_stmt(KILN_RT_FAILS,
                                            "divergent barrier: some threads of the group reach it, and others do not",
                                            stmt->span)));
        add_plain(block_of(if_else(in_any_thread(is_missing, stmt->span, out), report, (Block){0})), here, out);
    }
    PUSH(*out, stmt);
}

static Block converged(const Convergence *c, Block block, const Presence *here) {
    Block out = {0}, plain = {0};
    FOR_EACH (stmt, block) {
        if (!find_barrier(block_of(stmt)) && !has_own_break(block_of(stmt))) {
            PUSH(plain, stmt);
            continue;
        }
        add_plain(plain, here, &out);
        plain = (Block){0};
        if (stmt->kind == STMT_IF)
            add_if(c, stmt, here, &out);
        else if (stmt->kind == STMT_LOOP)
            add_loop(c, stmt, here, &out);
        else if (stmt->kind == STMT_BREAK)
            add_break(stmt, here, &out);
        else
            add_barrier(c, stmt, here, &out);
    }
    add_plain(plain, here, &out);
    return out;
}

Block converge(Assembly *a, Block body, bool loads_vary) {
    Uniformity uniformity = find_uniformity(body, local_ids(a), loads_vary);
    Convergence c = {&uniformity, a->c->planner->plan->options.check ? a : NULL, NULL};
    Block out = {0};
    if (find_barrier(body) && (c.checked || find_stmt(body, STMT_EXIT)))
        c.is_alive = define_temporary(&out, "is_alive", integer_constant(bool_type(), true));
    append_block(&out, converged(&c, body, c.is_alive ? &(Presence){c.is_alive, NULL, false} : NULL));
    return out;
}
