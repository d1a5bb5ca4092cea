/* Calls of what kiln.h declares for the translator alone. */
#include "front/lower.h"
#include "ir/device.h"

static const char *const id_names[] = {[ID_GLOBAL] = "kiln_global_id",
                                       [ID_LOCAL] = "kiln_local_id",
                                       [ID_GROUP] = "kiln_group_id",
                                       [ID_GROUP_SIZE] = "kiln_group_size",
                                       [ID_GROUP_COUNT] = "kiln_group_count"};

const char *grid_function_name(CXCursor call) {
    const char *name = name_of(called_function(call));
    for (int id = 0; id < COUNT_OF(id_names); id++)
        if (equal(name, id_names[id]))
            return name;
    if (is_among(name, "kiln_subgroup_size kiln_subgroup_lane kiln_mark_ballot kiln_mark_subgroup"))
        return "a subgroup operation";
    return equal(name, "kiln_mark_barrier") ? "kiln_barrier" : NULL;
}

static const Expr *emit_with_result(Lowering *l, CXCursor cursor, DeviceOp op, int variant, ExprList arguments) {
    const Expr *result =
        new_local(l, device_op_name(op), value_type(l->front, type_of_cursor(cursor)), span_of(cursor));
    emit(l, device_stmt(op, variant, result, arguments, span_of(cursor)));
    return result;
}

static const Expr *lower_id(Lowering *l, CXCursor cursor, Id id) {
    const Expr *dimension = lower_arguments(l, cursor).items[0];
    if (dimension->kind == EXPR_CONSTANT && (dimension->integer < 0 || dimension->integer > 2))
        report(l->front->diagnostics, SEVERITY_ERROR, span_of(cursor), "a grid has the dimensions 0, 1 and 2, not %ld",
               dimension->integer);
    return emit_with_result(l, cursor, DEVICE_ID, (int)id, EXPRS(dimension));
}

static const Expr *lower_atomic(Lowering *l, CXCursor cursor) {
    const Expr **arguments = lower_arguments(l, cursor).items;
    AtomicOp op = (AtomicOp)arguments[0]->integer;
    const Expr *old = new_local(l, "old", arguments[2]->type, span_of(cursor));
    emit(l, atomic_stmt(op, old, arguments[1], arguments[2], op == ATOMIC_SWAP_IF ? arguments[3] : NULL,
                        describe_place(clang_Cursor_getArgument(cursor, 1)), span_of(cursor)));
    return old;
}

static const Expr *lower_subgroup(Lowering *l, CXCursor cursor, const char *name) {
    ExprList arguments = lower_arguments(l, cursor);
    if (equal(name, "kiln_mark_subgroup"))
        return emit_with_result(l, cursor, DEVICE_SUBGROUP, (int)arguments.items[0]->integer,
                                EXPRS(arguments.items[1], arguments.items[2]));
    if (equal(name, "kiln_mark_ballot"))
        return emit_with_result(l, cursor, DEVICE_SUBGROUP, SUBGROUP_BALLOT,
                                EXPRS(convert(arguments.items[0], bool_type())));
    return emit_with_result(l, cursor, DEVICE_SUBGROUP,
                            equal(name, "kiln_subgroup_size") ? SUBGROUP_SIZE : SUBGROUP_LANE, arguments);
}

const Expr *lower_mark(Lowering *l, CXCursor cursor, const char *name) {
    if (!starts_with(name, "kiln_"))
        return NULL;
    for (int id = 0; id < COUNT_OF(id_names); id++)
        if (equal(name, id_names[id]))
            return lower_id(l, cursor, (Id)id);
    if (equal(name, "kiln_mark_atomic"))
        return lower_atomic(l, cursor);
    if (equal(name, "kiln_mark_extent"))
        emit(l, NEW(Stmt, .kind = STMT_EXTENT, .span = span_of(cursor), .arguments = lower_arguments(l, cursor)));
    else if (equal(name, "kiln_mark_barrier"))
        emit(l, device_stmt(DEVICE_BARRIER, 0, NULL, (ExprList){0}, span_of(cursor)));
    else
        return grid_function_name(cursor) ? lower_subgroup(l, cursor, name) : NULL;
    return zero_of(int32_type());
}
