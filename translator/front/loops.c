/* The three kinds of loop. `break` and `continue` leave a block around the loop and around its body. */
#include "base/scan.h"
#include "front/lower.h"
#include "ir/walk.h"

#include <string.h>

/* For each `for` in printed C, which parts it has: such as "x-x" for `for (i = 0;; i++)`. */
static StringList for_headers_in(const char *text) {
    StringList headers = {0};
    for (size_t at = 0; text[at]; at = skip_token(text, at)) {
        if (!starts_with(text + at, "for ("))
            continue;
        char *header = format("---");
        int part = 0, depth = 0;
        for (size_t i = skip_blank(text, at + strlen("for (")); text[i] && part < 3;
             i = skip_blank(text, skip_token(text, i))) {
            if (depth == 0 && (text[i] == ';' || text[i] == ')')) {
                part++;
                continue;
            }
            header[part] = 'x';
            depth += (text[i] == '(' || text[i] == '{') - (text[i] == ')' || text[i] == '}');
        }
        PUSH(headers, header);
    }
    return headers;
}

/* libclang leaves out a missing part without saying which. Macros hide the tokens, but its printer shows them. */
static const char *parts_of_for(Lowering *l, CXCursor loop, int count) {
    if (count == 0 || count == 3)
        return count ? "xxx" : "---";
    if (!l->for_statements.count) {
        CursorList all = descendants_of(l->definition);
        FOR_EACH (each, all)
            if (each.kind == CXCursor_ForStmt)
                PUSH(l->for_statements, each);
        l->for_headers = for_headers_in(printed_in_full(l->definition));
    }
    FOR_EACH (each, l->for_statements)
        if (l->for_headers.count == l->for_statements.count &&
            clang_equalRanges(clang_getCursorExtent(each), clang_getCursorExtent(loop)))
            return l->for_headers.items[each_at];
    return NULL;
}

typedef struct {
    const CXCursor *start, *condition, *step, *body;
} LoopParts;

static bool find_parts(Lowering *l, CXCursor cursor, LoopParts *parts) {
    CursorList children = children_of(cursor);
    const CXCursor *child = children.items;
    if (!child)
        return false;
    if (cursor.kind != CXCursor_ForStmt) {
        bool body_first = cursor.kind == CXCursor_DoStmt;
        *parts = (LoopParts){.condition = &child[body_first], .body = &child[!body_first]};
        return true;
    }
    const char *present = parts_of_for(l, cursor, children.count - 1);
    if (!present || (present[0] == 'x') + (present[1] == 'x') + (present[2] == 'x') != children.count - 1)
        return false;
    parts->start = present[0] == 'x' ? child++ : NULL;
    parts->condition = present[1] == 'x' ? child++ : NULL;
    parts->step = present[2] == 'x' ? child++ : NULL;
    parts->body = child;
    return true;
}

static const Stmt *lower_loop_body(Lowering *l, CXCursor body, const Label *on_break) {
    const Label *outer_break = l->on_break, *outer_continue = l->on_continue;
    l->on_break = on_break;
    l->on_continue = NEW(Label, .reason = "'continue' leaves it");
    const Stmt *block = labelled_block(l->on_continue, lower_into_block(l, body));
    l->on_break = outer_break;
    l->on_continue = outer_continue;
    return block;
}

static Stmt *start_loop(Lowering *l, CXCursor cursor) {
    Stmt *loop = NEW(Stmt, .kind = STMT_LOOP, .span = span_of(cursor), .value = integer_constant(bool_type(), true),
                     .is_asserted = l->asserted_depth > 0 && !l->needs_atomics,
                     .needs_atomics = l->asserted_depth > 0 && l->needs_atomics);
    if (l->asserted_depth > 0) {
        l->asserted_depth--;
        loop->privates = l->privates;
        FOR_EACH (name, l->per_thread)
            PUSH(loop->per_thread, name);
    }
    return loop;
}

/* Such as the do-while that makes a macro one statement. A body that never runs can go, unless jumps need it. */
static bool is_no_loop(const Stmt *loop) {
    if (!is_constant(loop->value, false))
        return false;
    Block body = all_statements(loop->body);
    FOR_EACH (stmt, body)
        if (stmt->jump)
            return false;
    return true;
}

void lower_loop(Lowering *l, CXCursor cursor) {
    Stmt *loop = start_loop(l, cursor);
    LoopParts parts = {0};
    if (!find_parts(l, cursor, &parts)) {
        unsupported(l, cursor, "the parts of this 'for' cannot be told apart");
        return;
    }
    if (parts.start)
        lower_header(l, *parts.start, OUTLINE_ON_ENTRY, false);
    const Label *on_break = NEW(Label, .reason = "'break' ends it early");
    Block *out = l->out, step = {0};
    int allocas = l->allocas;
    l->out = &loop->other;
    if (cursor.kind == CXCursor_DoStmt)
        emit(l, lower_loop_body(l, *parts.body, on_break));
    if (parts.condition)
        loop->value = convert_value(l, lower_header(l, *parts.condition, OUTLINE_REPEATEDLY, true), bool_type());
    l->out = &step;
    if (parts.step)
        lower_header(l, *parts.step, OUTLINE_REPEATEDLY, false);
    l->out = out;
    if (cursor.kind != CXCursor_DoStmt)
        PUSH(loop->body, lower_loop_body(l, *parts.body, on_break));
    append_block(&loop->body, step);
    loop->keeps_stack = l->allocas > allocas;
    l->asserted_depth = 0;
    emit(l, labelled_block(on_break, is_no_loop(loop) && !parts.start ? loop->other : block_of(loop)));
}
