/* `goto`, its labels and their addresses. They are opaque statements until a pass finds a label with all its gotos. */
#include "front/lower.h"

Label *label_for(Lowering *l, CXCursor statement) {
    CXSourceLocation where = clang_getCursorLocation(statement);
    Label **slot = (Label **)table_slot(&l->labels, &where.int_data, sizeof where.int_data);
    if (!*slot)
        *slot = NEW(Label, .reason = "'goto' leaves it");
    return *slot;
}

static CXCursor label_named_in(CXCursor cursor) { return clang_getCursorReferenced(children_of(cursor).items[0]); }

static void emit_goto(Lowering *l, CXCursor label, Span span) {
    l->has_jumps = true;
    leave_scopes_for(l, label);
    emit(l, go_to(label_for(l, label), span));
}

void mark_label(Lowering *l, CXCursor statement) {
    l->has_jumps = true;
    emit(l, label_here(label_for(l, statement), span_of(statement)));
}

void lower_label(Lowering *l, CXCursor cursor) {
    mark_label(l, cursor);
    lower_statement(l, LAST(children_of(cursor)));
}

static CursorList label_addresses(const Lowering *l) {
    CursorList all = descendants_of(l->definition), found = {0};
    FOR_EACH (each, all)
        if (each.kind == CXCursor_AddrLabelExpr)
            PUSH(found, each);
    return found;
}

/* Kernels only compare it with others of its kind, so any distinct number serves. */
const Expr *lower_label_address(CXCursor cursor) {
    return integer_constant(pointer_type(), clang_getCursorLocation(label_named_in(cursor)).int_data);
}

static void lower_computed_goto(Lowering *l, CXCursor cursor) {
    const Expr *address = snapshot(l, lower_value(l, last_operand(cursor)), "address");
    CursorList candidates = label_addresses(l);
    Block *out = l->out;
    FOR_EACH (candidate, candidates) {
        Block jump = {0};
        l->out = &jump;
        emit_goto(l, label_named_in(candidate), span_of(cursor));
        l->out = out;
        emit(l, if_else(binary(OP_EQUAL, address, lower_label_address(candidate)), jump, (Block){0}));
    }
}

void lower_goto(Lowering *l, CXCursor cursor) {
    if (cursor.kind == CXCursor_IndirectGotoStmt)
        lower_computed_goto(l, cursor);
    else
        emit_goto(l, label_named_in(cursor), span_of(cursor));
}
