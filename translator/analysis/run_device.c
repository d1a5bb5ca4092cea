/* The operations of STMT_DEVICE in a symbolic run. */
#include "analysis/machine.h"
#include "ir/device.h"

enum { LARGEST_SUBGROUP = 128 };

static void run_atomic(Machine *m, const Stmt *stmt) {
    const Expr *place = stmt->arguments.items[0];
    for (int i = 1; i < stmt->arguments.count; i++)
        evaluate(m, stmt->arguments.items[i]);
    access_memory(m, place, false);
    if (is_atomic_write(stmt))
        access_memory(m, place, true);
}

static bool names_function(Origin origin, const Var *function) {
    FOR_EACH (input, origin.inputs)
        if (input->object == function)
            return true;
    return CONTAINS(origin.listed, function);
}

/* The argument is the pointer that no function of the kernel's matched, or its comparison with one that is left out. */
static bool may_stray(Machine *m, const Expr *argument) {
    bool is_test = argument->kind == EXPR_BINARY;
    if (argument->type != pointer_type() && !is_test)
        return true;
    Origin origin = origin_of_value(origins_of(m), is_test ? operand(argument, 0) : argument);
    FOR_EACH (input, origin.inputs)
        origin.is_unknown |= !input->object;
    const Var *left_out = is_test && operand(argument, 1)->var ? operand(argument, 1)->var->object : NULL;
    return origin.is_unknown || (is_test && (!left_out || names_function(origin, left_out)));
}

/* If the pointer is the same in every iteration, the host can tell beforehand. */
static void run_stray_call(Machine *m, const Stmt *stmt) {
    const Expr *argument = stmt->arguments.items[0];
    const Poly *pointer = evaluate_scalar(m, argument->kind == EXPR_BINARY ? operand(argument, 0) : argument);
    if (m->subject->must_run || !may_stray(m, argument))
        return;
    if (pointer->loop)
        m->run->stray_call = stmt;
    else
        PUSH(m->run->assumptions, (Source){truth(false), m->context});
}

static Value value_given(Machine *m, const Stmt *stmt) {
    if (stmt->device == DEVICE_ALLOCATE)
        return scalar_value(atom_poly(frame_atom(m, stmt->target->var)));
    if (stmt->device != DEVICE_SUBGROUP || stmt->variant > SUBGROUP_LANE)
        return (Value){0};
    int least_value = stmt->variant == SUBGROUP_SIZE;
    return scalar_value(atom_poly(fresh_atom((Atom){.kind = ATOM_UNKNOWN,
                                                    .type = stmt->target->type,
                                                    .a = constant(least_value),
                                                    .b = constant(LARGEST_SUBGROUP - 1 + least_value),
                                                    .loop = m->context->loop,
                                                    .is_nonnegative = true})));
}

void run_device(Machine *m, const Stmt *stmt) {
    if (stmt->device == DEVICE_ATOMIC)
        run_atomic(m, stmt);
    else if (stmt->device == DEVICE_SHARE)
        map_set(&m->run->shared_bytes, stmt->arguments.items[0]->var, evaluate_scalar(m, stmt->arguments.items[1]));
    else if (stmt->device == DEVICE_MESSAGE && stmt->variant == KILN_RT_STRAYS)
        run_stray_call(m, stmt);
    else
        FOR_EACH (argument, stmt->arguments)
            evaluate(m, argument);
    if (stmt->target)
        store_in_variable(m, stmt->target, value_given(m, stmt));
}
