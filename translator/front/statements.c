/* Statements, and the outline that records where each of a compute function's stands. */
#include "front/lower.h"
#include "front/source_text.h"

Block lower_into_block(Lowering *l, CXCursor statement) {
    Block block = {0}, *out = l->out;
    l->out = &block;
    lower_statement(l, statement);
    l->out = out;
    return block;
}

const Expr *lower_header(Lowering *l, CXCursor cursor, OutlineKind kind, bool is_condition) {
    Block effects = {0}, *out = l->out;
    Outline *parent = l->outline;
    l->out = &effects;
    l->outline = NULL;
    const Expr *value = NULL;
    if (is_condition)
        value = lower_value(l, cursor);
    else
        lower_statement(l, cursor);
    l->out = out;
    l->outline = parent;
    append_block(out, effects);
    if (value)
        PUSH(effects, assign(variable(new_temporary("value", value->type, value->span)), value));
    if (parent)
        PUSH(parent->children, NEW(Outline, .kind = kind, .span = span_of(cursor), .ir = labelled_block(NULL, effects),
                                   .text = text_of(l->front, cursor)));
    return value;
}

void outline_value(Lowering *l, CXCursor cursor, const Expr *value, int count) {
    if (!l->outline || is_aggregate(value->type) || value->type == pointer_type() ||
        cursor.kind == CXCursor_InitListExpr)
        return;
    Block code = {0};
    const Var *result = new_var("kiln_value", value->type, value->span);
    append_block(&code, (Block){l->out->items + count, l->out->count - count, 0});
    PUSH(code, assign(variable(result), value));
    TextRange text = text_of(l->front, cursor), whole = l->outline->text;
    l->outline->value =
        NEW(Outline, .ir = labelled_block(NULL, code), .span = span_of(cursor), .text = text, .result = result,
            .is_spliceable = text.file && text.file == whole.file && text.begin > whole.begin && text.end < whole.end &&
                             is_written_out(clang_getRangeStart(clang_getCursorExtent(cursor))));
}

static void lower_if(Lowering *l, CXCursor cursor) {
    CursorList parts = children_of(cursor);
    const Expr *condition = convert_value(l, lower_header(l, parts.items[0], OUTLINE_ON_ENTRY, true), bool_type());
    Block then = lower_into_block(l, parts.items[1]);
    emit(l, if_else(condition, then, parts.count > 2 ? lower_into_block(l, parts.items[2]) : (Block){0}));
}

static void lower_return(Lowering *l, CXCursor cursor) {
    CXCursor value = last_operand(cursor);
    const Var *result = l->function ? l->function->result : NULL;
    if (!clang_Cursor_isNull(value) && result) {
        const Expr *returned = convert_value(l, lower_value(l, value), result->type);
        outline_value(l, value, returned, 0);
        emit(l, assign(at(span_of(cursor), variable(result)), returned));
    } else if (!clang_Cursor_isNull(value)) {
        lower_effects(l, value);
    }
    leave_scopes(l, l->on_return, span_of(cursor));
}

static void lower_children(Lowering *l, CXCursor cursor) {
    CursorList children = children_of(cursor);
    FOR_EACH (child, children) {
        if (cursor.kind == CXCursor_DeclStmt)
            lower_declaration(l, child);
        else if (clang_isStatement(child.kind) || clang_isExpression(child.kind))
            lower_statement(l, child);
    }
    if (cursor.kind == CXCursor_DeclStmt && children.count > 1 && l->outline)
        l->outline->value = NULL;
}

static void lower_assembly(Lowering *l, CXCursor cursor) {
    unsupported(l, cursor, "no device can run inline assembly");
    ((Stmt *)LAST(*l->out))->is_impossible = true;
}

static void lower_by_kind(Lowering *l, CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_NullStmt: break;
    case CXCursor_CompoundStmt:
    case CXCursor_UnexposedStmt: /* one with attributes */
    case CXCursor_DeclStmt: lower_children(l, cursor); break;
    case CXCursor_IfStmt: lower_if(l, cursor); break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: lower_loop(l, cursor); break;
    case CXCursor_SwitchStmt: lower_switch(l, cursor); break;
    case CXCursor_BreakStmt: leave_scopes(l, l->on_break, span_of(cursor)); break;
    case CXCursor_ContinueStmt: leave_scopes(l, l->on_continue, span_of(cursor)); break;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt: lower_goto(l, cursor); break;
    case CXCursor_ReturnStmt: lower_return(l, cursor); break;
    case CXCursor_LabelStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt: lower_label(l, cursor); break;
    case CXCursor_GCCAsmStmt: lower_assembly(l, cursor); break;
    default:
        if (clang_isExpression(cursor.kind))
            lower_effects(l, cursor);
        else
            unsupported(l, cursor, "this kind of statement is not supported in kernels");
    }
}

static bool is_loop(CXCursor cursor) {
    return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt || cursor.kind == CXCursor_DoStmt;
}

static CXCursor without_parallel_mark(Lowering *l, CXCursor cursor) {
    CursorList parts = cursor.kind == CXCursor_IfStmt ? children_of(cursor) : (CursorList){0};
    if (parts.count != 3 || !equal(name_of(bare(parts.items[0])), "kiln_mark_parallel"))
        return cursor;
    CXCursor loop = parts.items[2];
    while (loop.kind == CXCursor_UnexposedStmt && children_of(loop).count)
        loop = LAST(children_of(loop));
    if (!is_loop(loop))
        report(l->front->diagnostics, SEVERITY_ERROR, span_of(cursor), "KILN_PARALLEL must stand right before a loop");
    l->needs_atomics &= l->asserted_depth > 0;
    l->asserted_depth = l->asserted_depth ? l->asserted_depth : 1;
    return loop;
}

/* All that the pragmas up to the end of a text say of how its threads wait for each other. */
static Pragma pragmas_within(const Lowering *l, TextRange text) {
    Pragma all = {.is_atomic = false};
    for (int i = l->next_pragma; i < l->pragmas.count && l->pragmas.items[i].text.begin < text.end; i++) {
        all.synchronises |= l->pragmas.items[i].synchronises;
        all.is_atomic |= l->pragmas.items[i].is_atomic;
    }
    return all;
}

static void apply_pragmas_before(Lowering *l, CXCursor cursor, TextRange text) {
    while (l->next_pragma < l->pragmas.count && l->pragmas.items[l->next_pragma].text.begin < text.begin) {
        Pragma pragma = l->pragmas.items[l->next_pragma++];
        l->in_region |= pragma.opens_region;
        l->is_atomic |= pragma.is_atomic;
        FOR_EACH (name, pragma.copied)
            PUSH(l->per_thread, name);
        FOR_EACH (name, pragma.privates)
            PUSH(l->per_thread, name);
        if (pragma.asserts_loop && is_loop(cursor) && !pragmas_within(l, text).synchronises) {
            l->asserted_depth = pragma.depth;
            l->needs_atomics = pragmas_within(l, text).is_atomic;
            l->privates = pragma.privates;
        }
    }
}

/* A helper's loops are never asserted, but the loop that calls it may rely on how it synchronises. */
static void apply_pragmas_in_helper(Lowering *l, CXCursor cursor) {
    if (!l->knows_pragmas && l->unit->kind == UNIT_SOURCE) {
        TextRange body = text_of(l->front, cursor);
        l->pragmas = body.file ? find_pragmas(l->front, cursor, body) : (PragmaList){0};
        l->knows_pragmas = true;
    }
    while (l->pragmas.items && l->next_pragma < l->pragmas.count &&
           l->pragmas.items[l->next_pragma].text.begin < text_of(l->front, cursor).begin) {
        Pragma pragma = l->pragmas.items[l->next_pragma++];
        l->is_atomic |= pragma.is_atomic;
        if (pragma.synchronises)
            emit(l,
                 NEW(Stmt, .kind = STMT_OPAQUE, .span = span_of(cursor), .effect = EFFECT_NONE,
                     .reason = "its threads wait for each other here; update one number under 'omp atomic' instead"));
    }
}

static Outline *start_outline(Lowering *l, CXCursor cursor) {
    OutlineKind kind = is_loop(cursor)                    ? OUTLINE_LOOP
                       : cursor.kind == CXCursor_DeclStmt ? OUTLINE_DECLARATION
                                                          : OUTLINE_STATEMENT;
    Outline *outline = NEW(Outline, .kind = kind, .span = span_of(cursor), .text = statement_text(l->front, cursor),
                           .ends_in_own_token = cursor.kind == CXCursor_CompoundStmt || cursor.kind == CXCursor_DoStmt);
    PUSH(l->outline->children, outline);
    apply_pragmas_before(l, cursor, outline->text);
    return outline;
}

void lower_statement(Lowering *l, CXCursor cursor) {
    /* libclang hides a loop's hints in a statement around it; the hints' text gives way to the splices. */
    while (cursor.kind == CXCursor_UnexposedStmt && children_of(cursor).count && is_loop(LAST(children_of(cursor))))
        cursor = LAST(children_of(cursor));
    cursor = without_parallel_mark(l, cursor);
    Lowering outer = *l;
    Block body = {0};
    Outline *outline = l->outline ? start_outline(l, cursor) : NULL;
    if (l->function && !l->function->is_compute)
        apply_pragmas_in_helper(l, cursor);
    bool is_atomic = l->is_atomic;
    l->is_atomic = false;
    l->outline = clang_isExpression(cursor.kind) ? NULL : outline;
    l->out = &body;
    lower_by_kind(l, cursor);
    if (cursor.kind == CXCursor_CompoundStmt || cursor.kind == CXCursor_ForStmt)
        end_scope(l, outer.cleanups);
    l->out = outer.out;
    l->outline = outer.outline;
    l->in_region = outer.in_region;
    l->privates = outer.privates;
    if (cursor.kind != CXCursor_DeclStmt) /* names are copied where a loop needs them */
        l->per_thread.count = outer.per_thread.count;
    const Stmt *block = NEW(Stmt, .kind = STMT_BLOCK, .body = body, .is_atomic = is_atomic);
    if (outline)
        outline->ir = block;
    emit(l, block);
}
