#include "ir/live_sets.h"

#include "ir/walk.h"

#include <string.h>

enum { WORD_BITS = 64 };

static int words_of(const LiveSets *sets) { return sets->variables.count / WORD_BITS + 1; }
static size_t bytes_of(const LiveSets *sets) { return (size_t)words_of(sets) * sizeof(uint64_t); }

int live_number(const LiveSets *sets, const Var *var) {
    const int *found = map_get(&sets->numbers, var);
    return found ? *found : -1;
}

bool is_in_live_set(const LiveSets *sets, LiveSet set, const Var *var) {
    int bit = live_number(sets, var);
    return bit >= 0 && (set[bit / WORD_BITS] >> bit % WORD_BITS & 1);
}

LivePlace live_place(const LiveSets *sets, const Stmt *stmt) { return *(LivePlace *)map_get(&sets->places, stmt); }

static void set_live(const LiveSets *sets, uint64_t *set, const Var *var, bool is_live) {
    int bit = live_number(sets, var);
    if (bit < 0)
        return;
    uint64_t mask = (uint64_t)1 << bit % WORD_BITS;
    set[bit / WORD_BITS] = is_live ? set[bit / WORD_BITS] | mask : set[bit / WORD_BITS] & ~mask;
}

static void add_reads(const LiveSets *sets, uint64_t *set, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE)
        set_live(sets, set, expr->var, true);
    FOR_EACH (each, expr->operands)
        add_reads(sets, set, each);
}

static LiveSet before_choice(const LiveSets *sets, const Expr *test, LiveSet one, LiveSet other) {
    uint64_t *set = duplicate(one, bytes_of(sets));
    for (int i = 0; i < words_of(sets); i++)
        set[i] |= other[i];
    add_reads(sets, set, test);
    return set;
}

static LiveSet before_step(const LiveSets *sets, const Stmt *stmt, LiveSet after) {
    uint64_t *set = duplicate(after, bytes_of(sets));
    if (stmt->target && stmt->target->kind == EXPR_VARIABLE)
        set_live(sets, set, stmt->target->var, false);
    ExprList own = own_expressions(stmt);
    FOR_EACH (expr, own)
        if (expr_at > 0 || !stmt->target || expr->kind != EXPR_VARIABLE)
            add_reads(sets, set, expr);
    return set;
}

static LiveSet before_block(LiveSets *sets, Block block, LiveSet after, LiveSet at_break);

static LiveSet before_loop(LiveSets *sets, const Stmt *loop, LivePlace *place) {
    for (LiveSet head = place->aside ? place->aside : allocate(bytes_of(sets));; head = place->aside) {
        LiveSet body = before_block(sets, loop->body, head, place->after);
        place->aside =
            before_block(sets, loop->other, before_choice(sets, loop->value, body, place->after), place->after);
        if (memcmp(head, place->aside, bytes_of(sets)) == 0)
            return head;
    }
}

static LiveSet before_block(LiveSets *sets, Block block, LiveSet after, LiveSet at_break) {
    FOR_EACH_REVERSED (stmt, block) {
        LivePlace *place = map_get(&sets->places, stmt);
        if (!place)
            map_set(&sets->places, stmt, place = NEW(LivePlace, 0));
        place->after = after;
        if (stmt->kind == STMT_IF) {
            place->aside = before_block(sets, stmt->other, after, at_break);
            after = before_choice(sets, stmt->value, before_block(sets, stmt->body, after, at_break), place->aside);
        } else if (stmt->kind == STMT_LOOP) {
            after = before_loop(sets, stmt, place);
        } else {
            after = stmt->kind == STMT_BREAK ? at_break : before_step(sets, stmt, after);
        }
    }
    return after;
}

LiveSets *find_live_sets(Block block, VarList live_at_end) {
    LiveSets *sets = NEW(LiveSets, .variables = mentioned_variables(block));
    FOR_EACH (var, sets->variables)
        map_set(&sets->numbers, var, NEW(int, var_at));
    uint64_t *end = allocate(bytes_of(sets));
    FOR_EACH (var, live_at_end)
        set_live(sets, end, var, true);
    sets->at_start = before_block(sets, block, end, end);
    return sets;
}
