/* Turns gotos into blocks and loops, with no code repeated.
 *
 * A jump forwards in one sequence of statements, or out to one, leaves a block that ends at the label. For any other,
 * the statements from the first jump or label to the last become a loop: a jump notes where it is bound and starts
 * the next pass, which skips all that does not lead there. Code with no label in it stays as it is. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

typedef LIST(const Label *) LabelList;

typedef struct {
    LabelList labels; /* in the order of the text; each is known by its position plus 1 */
    const Expr *bound_for;
    const Label *again;
    Block declarations;
} Search;

static const char destination_name[] = "bound_for";

static bool is_goto(const Stmt *stmt) { return stmt->jump && !stmt->is_label; }

static bool has_jumps(Block block) {
    FOR_EACH (stmt, block)
        if (stmt->jump || has_jumps(stmt->body) || has_jumps(stmt->other))
            return true;
    return false;
}

static Block slice(Block block, int begin, int end) { return (Block){block.items + begin, end - begin, 0}; }

static void add_flattened(Block *out, Block block) {
    FOR_EACH (stmt, block)
        if (stmt->kind == STMT_BLOCK && !stmt->label)
            add_flattened(out, stmt->body);
        else
            PUSH(*out, stmt);
}

static Block flattened(Block block) {
    Block out = {0};
    add_flattened(&out, block);
    return out;
}

static const Expr *number(int value) { return integer_constant(int32_type(), value); }

static const Expr *has_arrived(const Search *s) { return binary(OP_EQUAL, s->bound_for, number(0)); }

/* Whether the thread is bound for a label in the block; null if there is none. */
static const Expr *is_bound_for(const Search *s, Block block) {
    int low = 0, high = 0;
    Block all = all_statements(block);
    FOR_EACH (stmt, all)
        if (stmt->is_label && CONTAINS(s->labels, stmt->jump)) {
            high = INDEX_OF(s->labels, stmt->jump) + 1;
            low = low ? low : high;
        }
    if (low == high)
        return low ? binary(OP_EQUAL, s->bound_for, number(low)) : NULL;
    return binary(OP_AND, binary(OP_GREATER_EQUAL, s->bound_for, number(low)),
                  binary(OP_LESS_EQUAL, s->bound_for, number(high)));
}

static Block with_entries(Search *s, Block block);

static const Stmt *enterable(Search *s, const Stmt *stmt) {
    if (stmt->is_label)
        return if_else(is_bound_for(s, block_of(stmt)), block_of(assign(s->bound_for, number(0))), (Block){0});
    Stmt *copy = copy_stmt(stmt);
    const Expr *in_body = is_bound_for(s, stmt->body);
    copy->body = with_entries(s, stmt->body);
    copy->other = with_entries(s, stmt->other);
    copy->is_asserted = false;
    copy->keeps_stack = true;
    if (stmt->value)
        copy->value =
            binary(OP_OR, in_body ? in_body : zero_of(bool_type()), binary(OP_AND, has_arrived(s), stmt->value));
    return copy;
}

/* Of a loop that stands for other jumps. A thread that jumps into that loop needs it too. */
static bool clears_destination(const Stmt *stmt) {
    const Var *var = stmt->kind == STMT_ASSIGN ? stmt->target->var : NULL;
    return var && var->is_temporary && equal(var->name, destination_name) && is_constant(stmt->value, 0);
}

/* The same block, which a thread that is bound for a label passes through to there, or without effect. */
static Block with_entries(Search *s, Block block) {
    Block out = {0}, plain = {0};
    block = flattened(block);
    for (int i = 0; i <= block.count; i++) {
        const Stmt *stmt = i < block.count ? block.items[i] : NULL;
        if (stmt && !is_bound_for(s, block_of(stmt))) {
            PUSH(*(stmt->kind == STMT_DECLARE ? &s->declarations : &plain), stmt);
            if (clears_destination(stmt))
                PUSH(s->declarations, stmt);
            continue;
        }
        if (plain.count)
            PUSH(out, if_else(has_arrived(s), plain, (Block){0}));
        plain = (Block){0};
        if (stmt)
            PUSH(out, enterable(s, stmt));
    }
    return out;
}

static void start_again(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    const Search *s = context;
    if (!is_goto(stmt) || !CONTAINS(s->labels, stmt->jump)) {
        PUSH(*out, stmt);
        return;
    }
    if (s->bound_for)
        PUSH(*out, assign(s->bound_for, number(INDEX_OF(s->labels, stmt->jump) + 1)));
    PUSH(*out, exit_block(s->again, stmt->span));
}

/* Variables keep their values across a jump, so they are declared outside whatever stands for it. */
static Block without_declarations(Block block, Block *declarations) {
    Block rest = {0};
    FOR_EACH (stmt, block)
        PUSH(*(stmt->kind == STMT_DECLARE ? declarations : &rest), stmt);
    return rest;
}

static Block as_loop(Block code, LabelList labels) {
    Search s = {labels, .again = NEW(Label, .reason = "'goto' leaves it")};
    const Label *end = NEW(Label, .reason = "'goto' leaves it");
    Span span = code.items[0]->span;
    if (labels.count == 1 && code.items[0]->is_label && code.items[0]->jump == labels.items[0]) {
        code = without_declarations(slice(code, 1, code.count), &s.declarations);
    } else {
        s.bound_for = define_temporary(&s.declarations, destination_name, number(0));
        code = with_entries(&s, code);
    }
    code = rewrite_block(&(Rewriter){&s, NULL, start_again}, code);
    PUSH(code, exit_block(end, span));
    Stmt *loop = copy_stmt(loop_while(integer_constant(bool_type(), true), block_of(labelled_block(s.again, code))));
    loop->span = span;
    loop->keeps_stack = true;
    PUSH(s.declarations, labelled_block(end, block_of(loop)));
    return s.declarations;
}

/* Where in a sequence a label and its gotos stand. */
typedef struct {
    const Label *label;
    int first, last, place, gotos;
} Reach;
typedef LIST(Reach *) ReachList;

/* Those of the labels that have all their gotos in the sequence, in the order of the text. */
static ReachList find_reaches(Block sequence) {
    Table known = {0};
    ReachList placed = {0}, whole = {0};
    FOR_EACH (outer, sequence) {
        Block all = all_statements(block_of(outer));
        FOR_EACH (stmt, all) {
            if (!stmt->jump)
                continue;
            if (!map_get(&known, stmt->jump))
                map_set(&known, stmt->jump, NEW(Reach, .label = stmt->jump, .first = outer_at));
            Reach *reach = map_get(&known, stmt->jump);
            reach->last = outer_at;
            reach->gotos += is_goto(stmt);
            if (stmt->is_label) {
                reach->place = outer_at;
                PUSH(placed, reach);
            }
        }
    }
    FOR_EACH (reach, placed)
        if (reach->gotos == reach->label->gotos)
            PUSH(whole, reach);
    return whole;
}

static bool only_goes_forwards(Block sequence, const Reach *reach) {
    return reach->place == reach->last && sequence.items[reach->place]->is_label;
}

static Block as_block(Block code, const Label *label) {
    Search s = {.again = NEW(Label, .reason = "'goto' leaves it")};
    PUSH(s.labels, label);
    code = without_declarations(slice(code, 0, code.count - 1), &s.declarations);
    PUSH(s.declarations, labelled_block(s.again, rewrite_block(&(Rewriter){&s, NULL, start_again}, code)));
    return s.declarations;
}

static Block replaced(Block sequence, int first, int last, Block code) {
    Block out = {0};
    append_block(&out, slice(sequence, 0, first));
    append_block(&out, code);
    append_block(&out, slice(sequence, last + 1, sequence.count));
    return out;
}

static int labels_passed(ReachList reaches, const Reach *jump) {
    int count = 0;
    FOR_EACH (reach, reaches)
        count += reach->place >= jump->first && reach->place <= jump->last;
    return count;
}

/* Takes the simplest of the jumps away; if that needs a loop, also those to the labels that it passes. */
static Block remove_some(Block sequence, ReachList reaches) {
    const Reach *simplest = reaches.items[0];
    FOR_EACH (reach, reaches)
        if (labels_passed(reaches, reach) < labels_passed(reaches, simplest))
            simplest = reach;
    int first = simplest->first, last = simplest->last;
    LabelList labels = {0};
    for (int before = -1; before != labels.count;) {
        before = labels.count;
        labels.count = 0;
        FOR_EACH (reach, reaches) {
            if (reach->place < first || reach->place > last ||
                (reach != simplest && only_goes_forwards(sequence, simplest)))
                continue;
            PUSH(labels, reach->label);
            first = reach->first < first ? reach->first : first;
            last = reach->last > last ? reach->last : last;
        }
    }
    Block code = slice(sequence, first, last + 1);
    return replaced(sequence, first, last,
                    only_goes_forwards(sequence, simplest) ? as_block(code, simplest->label) : as_loop(code, labels));
}

Block remove_gotos(Block block) {
    if (!has_jumps(block))
        return block;
    Block sequence = flattened(block);
    FOR_EACH (stmt, sequence) {
        Stmt *copy = copy_stmt(stmt);
        copy->body = remove_gotos(stmt->body);
        copy->other = remove_gotos(stmt->other);
        sequence.items[stmt_at] = copy;
    }
    for (ReachList reaches; (reaches = find_reaches(sequence)).count;)
        sequence = remove_some(sequence, reaches);
    return sequence;
}
