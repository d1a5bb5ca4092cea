/* Refuses marked code that is nested more deeply, or is larger, than the later stages can take in reasonable time. */
#include "front/unit.h"

/* docs/limits.md states these. */
enum {
    DEEPEST_LOOPS = 16,
    DEEPEST_STATEMENTS = 1000,
    DEEPEST_EXPRESSION = 2000,
    MOST_CASES = 1000,
    MOST_NODES = 200000
};

typedef struct {
    Front *front;
    Table *seen; /* functions, by declaration */
    int *nodes, *cases;
    int loops, statements, expression; /* around the cursor */
} Walk;

static void check_function(Front *front, Table *seen, CXCursor function);

static enum CXChildVisitResult refuse(const Walk *walk, Span span, const char *what, int limit, const char *fix) {
    report(walk->front->diagnostics, SEVERITY_ERROR, span, "%s is past Kiln's limit of %d; %s", what, limit, fix);
    return CXChildVisit_Break;
}

/* Not the do-while that makes a macro one statement. */
static bool is_loop(CXCursor cursor) {
    if (cursor.kind != CXCursor_DoStmt)
        return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt;
    CXCursor condition = bare(last_operand(cursor));
    return condition.kind != CXCursor_IntegerLiteral || evaluate_constant(condition, int64_type())->integer;
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
    Walk walk = *(const Walk *)data;
    int cases = 0;
    bool is_label = cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt;
    walk.loops += is_loop(cursor);
    walk.statements += clang_isStatement(cursor.kind) && cursor.kind != CXCursor_CompoundStmt && !is_label;
    walk.expression += clang_isExpression(cursor.kind) != 0;
    walk.cases = cursor.kind == CXCursor_SwitchStmt ? &cases : walk.cases;
    /* The entries of a table cost little. */
    if (parent.kind == CXCursor_InitListExpr && cursor.kind != CXCursor_InitListExpr &&
        evaluate_constant(cursor, int64_type()))
        return CXChildVisit_Continue;
    if (walk.loops > DEEPEST_LOOPS)
        return refuse(&walk, span_of(cursor), "the nesting of this loop", DEEPEST_LOOPS, "merge some of the loops");
    if (++*walk.nodes > MOST_NODES)
        return refuse(&walk, span_of(cursor), "the number of operations in this function", MOST_NODES, "split it");
    if (walk.statements > DEEPEST_STATEMENTS)
        return refuse(&walk, span_of(cursor), "the nesting of this statement", DEEPEST_STATEMENTS,
                      "move a part into a function, or look the values up in a table");
    if (walk.expression > DEEPEST_EXPRESSION)
        return refuse(&walk, span_of(cursor), "the depth of this expression", DEEPEST_EXPRESSION,
                      "split it into statements");
    if (is_label && parent.kind == CXCursor_CompoundStmt && walk.cases && ++*walk.cases > MOST_CASES)
        return refuse(&walk, span_of(cursor), "the number of arms in this switch", MOST_CASES,
                      "split it, or look the values up in a table");
    if (cursor.kind == CXCursor_CallExpr && !clang_Cursor_isNull(called_function(cursor)))
        check_function(walk.front, walk.seen, called_function(cursor));
    return clang_visitChildren(cursor, visit, &walk) ? CXChildVisit_Break : CXChildVisit_Continue;
}

static void check_function(Front *front, Table *seen, CXCursor function) {
    if (*cursor_slot(seen, function))
        return;
    *cursor_slot(seen, function) = front;
    CXCursor definition = definition_anywhere(front, function);
    if (!clang_Cursor_isNull(definition))
        clang_visitChildren(definition, visit, &(Walk){.front = front, .seen = seen, .nodes = &(int){0}});
}

bool is_within_limits(Front *front) {
    int errors = front->diagnostics->errors;
    Table seen = {0};
    CursorList top_level = children_of(clang_getTranslationUnitCursor(front->source->clang));
    FOR_EACH (cursor, top_level)
        if (is_compute_function(cursor) && clang_isCursorDefinition(cursor))
            check_function(front, &seen, cursor);
    return front->diagnostics->errors == errors;
}
