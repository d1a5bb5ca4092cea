/* A switch becomes a chain of ifs: GLSL's takes no 64-bit key, and drivers mishandle a default in the middle. */
#include "front/lower.h"
#include "front/source_text.h"

typedef struct {
    const Expr *matches; /* null if it has no case label */
    bool is_default;
    Block body;
} Arm;
typedef LIST(Arm *) ArmList;

static bool is_case(CXCursor statement) {
    return statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt;
}

static const Expr *either(const Expr *a, const Expr *b) { return a ? binary(OP_OR, a, b) : b; }

static const Expr *case_test(Lowering *l, const Expr *key, CursorList parts) {
    const Expr *low = convert_value(l, lower_value(l, parts.items[0]), key->type);
    if (parts.count == 2)
        return arithmetic(l, OP_EQUAL, key, low);
    const Expr *high = convert_value(l, lower_value(l, parts.items[1]), key->type);
    return binary(OP_AND, arithmetic(l, OP_GREATER_EQUAL, key, low), arithmetic(l, OP_LESS_EQUAL, key, high));
}

/* Claims the label's text, so that nothing is spliced around a macro that makes both a label and a statement. */
static void outline_label(Lowering *l, CXCursor label) {
    TextRange text = text_of(l->front, label);
    text.end = text.begin + 1;
    if (l->outline && !is_written_out(clang_getCursorLocation(label)))
        PUSH(l->outline->children,
             NEW(Outline, .span = span_of(label), .ir = labelled_block(NULL, (Block){0}), .text = text));
}

static ArmList lower_arms(Lowering *l, const Expr *key, CursorList statements) {
    ArmList arms = {0};
    const Cleanup *outer = l->cleanups;
    PUSH(arms, NEW(Arm, 0)); /* what comes before the first label never runs */
    FOR_EACH (statement, statements) {
        if (is_case(statement))
            PUSH(arms, NEW(Arm, 0));
        while (is_case(statement)) {
            CursorList parts = children_of(statement);
            outline_label(l, statement);
            if (statement.kind == CXCursor_CaseStmt)
                LAST(arms)->matches = either(LAST(arms)->matches, case_test(l, key, parts));
            LAST(arms)->is_default |= statement.kind == CXCursor_DefaultStmt;
            statement = LAST(parts);
        }
        append_block(&LAST(arms)->body, lower_into_block(l, statement));
        if (l->outline)
            LAST(l->outline->children)->may_be_skipped = true;
    }
    Block *out = l->out;
    l->out = &LAST(arms)->body; /* no case may follow a variable with a cleanup function */
    end_scope(l, outer);
    l->out = out;
    return arms;
}

static bool ends_in_exit(Block block) {
    if (!block.count)
        return false;
    return LAST(block)->kind == STMT_EXIT ||
           (LAST(block)->kind == STMT_BLOCK && !LAST(block)->label && ends_in_exit(LAST(block)->body));
}

static void add_cases(CursorList *cases, CXCursor statement) {
    if (is_case(statement))
        PUSH(*cases, statement);
    CursorList children = statement.kind == CXCursor_SwitchStmt ? (CursorList){0} : children_of(statement);
    FOR_EACH (child, children)
        if (clang_isStatement(child.kind))
            add_cases(cases, child);
}

static bool has_buried_labels(CursorList statements) {
    FOR_EACH (statement, statements) {
        while (is_case(statement))
            statement = LAST(children_of(statement));
        CursorList cases = {0};
        add_cases(&cases, statement);
        if (cases.count)
            return true;
    }
    return false;
}

static bool has_goto_label(CXCursor body) {
    CursorList all = descendants_of(body);
    FOR_EACH (each, all)
        if (each.kind == CXCursor_LabelStmt)
            return true;
    return body.kind == CXCursor_LabelStmt;
}

/* As in Duff's device. */
static void lower_as_jumps(Lowering *l, const Expr *key, CXCursor body) {
    const Label *outer = l->on_break, *end = l->on_break = NEW(Label, .reason = "'break' leaves it");
    const Stmt *otherwise = exit_block(end, span_of(body));
    CursorList cases = {0};
    Block code = {0};
    add_cases(&cases, body);
    FOR_EACH (each, cases) {
        const Stmt *jump = go_to(label_for(l, each), span_of(each));
        if (each.kind == CXCursor_DefaultStmt)
            otherwise = jump;
        else
            PUSH(code, if_else(case_test(l, key, children_of(each)), block_of(jump), (Block){0}));
    }
    PUSH(code, otherwise);
    append_block(&code, lower_into_block(l, body));
    l->on_break = outer;
    emit(l, labelled_block(end, code));
}

/* An arm runs if its own cases match, or if one before it ran and fell through. */
static Block chain_of(ArmList arms) {
    const Expr *any_case = zero_of(bool_type()), *falling = NULL;
    FOR_EACH (arm, arms)
        any_case = arm->matches ? binary(OP_OR, any_case, arm->matches) : any_case;
    Block chain = {0};
    FOR_EACH (arm, arms) {
        const Expr *entered = arm->matches ? either(falling, arm->matches) : falling;
        entered = arm->is_default ? either(entered, unary(OP_NOT, any_case)) : entered;
        if (arm->body.count)
            PUSH(chain, if_else(entered ? entered : zero_of(bool_type()), arm->body, (Block){0}));
        falling = ends_in_exit(arm->body) ? NULL : entered;
    }
    return chain;
}

void lower_switch(Lowering *l, CXCursor cursor) {
    CursorList parts = children_of(cursor), statements = {0};
    if (why_not_computable(type_of_cursor(parts.items[0]))) {
        unsupported(l, cursor, "%s", why_not_computable(type_of_cursor(parts.items[0])));
        return;
    }
    const Expr *key = snapshot(l, promote(lower_header(l, parts.items[0], OUTLINE_ON_ENTRY, true)), "key");
    if (LAST(parts).kind == CXCursor_CompoundStmt)
        statements = children_of(LAST(parts));
    else
        PUSH(statements, LAST(parts));
    /* A goto into an arm would not fall through to the next by the key. */
    if (has_buried_labels(statements) || has_goto_label(LAST(parts))) {
        lower_as_jumps(l, key, LAST(parts));
        return;
    }
    const Label *outer = l->on_break, *end = l->on_break = NEW(Label, .reason = "'break' leaves it");
    ArmList arms = lower_arms(l, key, statements);
    l->on_break = outer;
    emit(l, labelled_block(end, chain_of(arms)));
}
