/* On the CPU, each stretch of a kernel between barriers is a loop over the group's threads.
 *
 * A variable that outlives a stretch is worked out anew if it is a formula of the identifiers; is kept once for the
 * group if it is uniform; and else has a slot for each thread. */
#include "ir/device.h"
#include "ir/liveness.h"
#include "passes/passes.h"
#include "plan/grid.h"

enum { SLOT_ALIGNMENT = 64 };

typedef struct {
    Assembly *a;
    Uniformity uniformity;
    Block formulas; /* that differ between threads */
    VarList lasting, addressed;
    Table slots;       /* the pointer to thread 0's, by Var */
    Block *setup;      /* sets these pointers */
    const Expr *bytes; /* of the group's memory so far */
    bool has_barriers;
    const Expr *stacks, *stack_bytes;
} Splitting;

static const Expr *wide(const Expr *value) { return convert(value, int64_type()); }

static const Expr *number(int64_t value) { return integer_constant(int64_type(), value); }

/* Takes more of the group's memory, and returns where that begins. */
static const Expr *reserve(Splitting *s, const char *name, const Expr *bytes) {
    const Expr *begin =
        binary(OP_BIT_AND, binary(OP_ADD, s->bytes, number(SLOT_ALIGNMENT - 1)), number(-SLOT_ALIGNMENT));
    begin = define_temporary(s->setup, format("%s_place", name), begin);
    s->bytes = binary(OP_ADD, begin, bytes);
    return offset(s->a->shared_memory, begin, 1);
}

static const Expr *slot_of(Splitting *s, const Var *var) {
    if (!map_get(&s->slots, var))
        map_set(&s->slots, var,
                reserve(s, var->name, binary(OP_MULTIPLY, wide(group_threads(s->a)), number(var->type->size))));
    return deref(offset(map_get(&s->slots, var), thread_number(s->a), var->type->size), var->type, var->type->align,
                 var->name);
}

static bool is_formula(const Expr *expr, const Table *settled) {
    FOR_EACH (each, expr->operands)
        if (!is_formula(each, settled))
            return false;
    if (expr->kind == EXPR_VARIABLE)
        return expr->var->storage == STORAGE_ARGUMENT || map_get(settled, expr->var);
    return expr->kind != EXPR_DEREF && expr->kind != EXPR_CALL && expr->kind != EXPR_ELEMENT &&
           expr->kind != EXPR_ADDRESS && !is_risky_division(expr);
}

static void drop_settled(void *settled, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (!stmt->target || !map_get(settled, stmt->target->var))
        PUSH(*out, stmt);
}

/* Takes out the variables that are set once, to a formula. Those that are the same for all threads go to `uniform`. */
static Block without_formulas(Splitting *s, Block body, Block *uniform) {
    Table settled = {0}, once = {0}, again = {0};
    Block all = all_statements(body);
    Uniformity u = find_uniformity((Block){0}, local_ids(s->a), true);
    for (int d = 0; d < 3; d++) {
        map_set(&settled, s->a->c->ids->local[d], s);
        map_set(&settled, s->a->c->ids->group[d], s);
    }
    map_set(&settled, s->a->shared_memory->var, s);
    map_set(&settled, s->a->counters.items[0], s);
    FOR_EACH (stmt, all)
        if (stmt->target && stmt->kind != STMT_DECLARE)
            map_set(map_get(&once, root_variable(stmt->target)) ? &again : &once, root_variable(stmt->target), s);
    FOR_EACH (stmt, all) {
        const Var *var =
            stmt->kind == STMT_ASSIGN && stmt->target && stmt->target->kind == EXPR_VARIABLE ? stmt->target->var : NULL;
        if (!var || is_aggregate(var->type) || map_get(&again, var) || CONTAINS(s->addressed, var) ||
            !is_formula(stmt->value, &settled))
            continue;
        map_set(&settled, var, s);
        map_set(&u.varying, var, varies(&u, stmt->value) ? var : NULL);
        Block *list = varies(&u, stmt->value) ? &s->formulas : uniform;
        PUSH(*list, declare(var));
        PUSH(*list, stmt);
    }
    return rewrite_block(&(Rewriter){&settled, NULL, drop_settled}, body);
}

static bool is_for_the_group(const Stmt *stmt) {
    const Stmt *barrier = find_barrier(block_of(stmt));
    if (barrier || stmt->kind != STMT_IF)
        return barrier || stmt->kind == STMT_BREAK;
    for (int i = 0; i < stmt->body.count + stmt->other.count; i++)
        if (is_for_the_group(i < stmt->body.count ? stmt->body.items[i] : stmt->other.items[i - stmt->body.count]))
            return true;
    return false;
}

/* The threads' own statements from `*at` on, up to the next that the group runs as a whole. */
static Block next_stretch(Block block, int *at) {
    Block stretch = {0};
    for (; *at < block.count && !is_for_the_group(block.items[*at]); ++*at)
        PUSH(stretch, block.items[*at]);
    return stretch;
}

static void note_reads(Splitting *s, Block code) {
    VarList mentioned = mentioned_variables(code), formulas = declared_variables(s->formulas), ids = local_ids(s->a),
            declared = declared_variables(code);
    FOR_EACH (var, mentioned)
        if (var->storage == STORAGE_LOCAL && !CONTAINS(formulas, var) && !CONTAINS(ids, var) &&
            ((!CONTAINS(declared, var) && is_live_before(code, var, false)) ||
             (s->has_barriers && CONTAINS(s->addressed, var))))
            ADD_ONCE(s->lasting, var);
}

static void find_lasting(Splitting *s, Block block) {
    for (int at = 0; at < block.count; at++) {
        note_reads(s, next_stretch(block, &at));
        if (at == block.count)
            break;
        Stmt *head = copy_stmt(block.items[at]);
        head->body = head->other = (Block){0};
        note_reads(s, block_of(head));
        find_lasting(s, block.items[at]->other);
        find_lasting(s, block.items[at]->body);
    }
}

static void answer_for_stack(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Splitting *s = context;
    const Expr *own =
        s->has_barriers && s->stacks ? binary(OP_MULTIPLY, wide(thread_number(s->a)), s->stack_bytes) : number(0);
    if (is_device(stmt, DEVICE_STACK))
        stmt = assign(stmt->target, offset(s->stacks, own, 1));
    else if (is_device(stmt, DEVICE_STACK_BYTES))
        stmt = assign(stmt->target, s->stack_bytes);
    PUSH(*out, stmt);
}

/* One thread's run through a stretch, with variables of its own. */
static Block thread_body(Splitting *s, Block stretch) {
    Block code = {0}, before = {0}, after = {0};
    append_block(&code, s->formulas);
    append_block(&code, rewrite_block(&(Rewriter){s, NULL, answer_for_stack}, stretch));
    VarList mentioned = mentioned_variables(code), changed = changed_variables(code),
            declared = declared_variables(code);
    Table own = {0};
    FOR_EACH (var, mentioned) {
        bool lasts = CONTAINS(s->lasting, var), has_slot = lasts && varies(&s->uniformity, variable(var));
        if (has_slot && (is_aggregate(var->type) || CONTAINS(s->addressed, var))) {
            map_set(&own, var, slot_of(s, var));
        } else if (has_slot || CONTAINS(changed, var)) {
            const Expr *copy = variable(duplicate(var, sizeof *var));
            map_set(&own, var, copy);
            if (!CONTAINS(declared, var))
                PUSH(before, declare(copy->var));
            if (lasts && is_live_before(code, var, has_slot))
                PUSH(before, assign(copy, has_slot ? slot_of(s, var) : variable(var)));
            if (has_slot && CONTAINS(changed, var))
                PUSH(after, assign(slot_of(s, var), copy));
        }
    }
    append_block(&before, substitute(&own, code));
    append_block(&before, after);
    return remove_dead_code(before, (VarList){0}, true);
}

static void add_thread_loops(Splitting *s, Block body, Block *out) {
    for (int d = 0; d < 3 && body.count; d++) {
        const Expr *id = variable(s->a->c->ids->local[d]);
        PUSH(body, assign(id, binary(OP_ADD, id, integer_constant(id->type, 1))));
        Stmt *loop = copy_stmt(loop_while(binary(OP_LESS, id, group_size(s->a, d)), body));
        loop->span = (Span){0};
        loop->is_independent = d == 0 && !s->stacks; /* threads may share a stack */
        body = block_of(declare(id->var));
        PUSH(body, assign(id, zero_of(id->type)));
        PUSH(body, loop);
    }
    append_block(out, body);
}

static void keep_unless_declaration(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (stmt->kind != STMT_DECLARE || !CONTAINS(((const Splitting *)context)->lasting, stmt->target->var))
        PUSH(*out, stmt);
}

static void add_stretch(Splitting *s, Block stretch, Block *out) {
    VarList uniform = {0};
    FOR_EACH (var, s->lasting)
        if (!varies(&s->uniformity, variable(var)))
            PUSH(uniform, var);
    add_thread_loops(s, thread_body(s, stretch), out);
    append_block(
        out, rewrite_block(&(Rewriter){s, NULL, keep_unless_declaration}, remove_dead_code(stretch, uniform, false)));
}

static void add_question(Splitting *s, const Stmt *any, Block *out) {
    const Expr *cell = deref(reserve(s, "answer", number(4)), int32_type(), 4, NULL);
    PUSH(*out, assign(cell, zero_of(cell->type)));
    add_stretch(
        s,
        block_of(if_else(any->arguments.items[0], block_of(assign(cell, integer_constant(cell->type, 1))), (Block){0})),
        out);
    PUSH(*out, assign(any->target, convert(cell, bool_type())));
}

static Block split(Splitting *s, Block block) {
    Block out = {0};
    for (int at = 0; at < block.count; at++) {
        add_stretch(s, next_stretch(block, &at), &out);
        const Stmt *stmt = at < block.count ? block.items[at] : NULL;
        if (stmt && is_device(stmt, DEVICE_ANY)) {
            add_question(s, stmt, &out);
        } else if (stmt && !is_device(stmt, DEVICE_BARRIER)) {
            Stmt *copy = copy_stmt(stmt);
            copy->other = split(s, stmt->other);
            copy->body = split(s, stmt->body);
            PUSH(out, copy);
        }
    }
    return out;
}

static void reserve_stacks(Splitting *s) {
    s->stack_bytes = variable(new_temporary("stack_bytes", int64_type(), (Span){0}));
    PUSH(*s->setup, device_stmt(DEVICE_STACK_BYTES, 0, s->stack_bytes, (ExprList){0}, (Span){0}));
    s->stacks = reserve(s, "stacks",
                        binary(OP_MULTIPLY, s->stack_bytes, s->has_barriers ? wide(group_threads(s->a)) : number(1)));
}

Block as_thread_loops(Assembly *a, Block body, Block *setup) {
    Splitting s = {a, .addressed = addressed_variables(body), .setup = setup, .bytes = wide(a->shared_bytes),
                   .has_barriers = find_barrier(body) != NULL};
    if (find_device(body, DEVICE_STACK))
        reserve_stacks(&s);
    Block out = {0};
    body = without_formulas(&s, body, &out);
    VarList varying = local_ids(a), formulas = declared_variables(s.formulas);
    FOR_EACH (var, formulas)
        PUSH(varying, var);
    s.uniformity = find_uniformity(body, varying, true);
    note_reads(&s, s.formulas);
    find_lasting(&s, body);
    append_block(&out, split(&s, body));
    if (!is_constant(s.bytes, 0))
        PUSH(*setup, device_stmt(DEVICE_OWN_MEMORY, 0, a->shared_memory, EXPRS(s.bytes), (Span){0}));
    return out;
}
