/* Addresses that are an argument plus an offset. Where the runtime has seen that all such offsets fit 32 bits, a driver
 * need not work out the upper ones, and many GPUs then keep the argument in one register for all threads. */
#include "glsl/module.h"
#include "ir/walk.h"

/* The distance between two arrays is another on the device than the one that the runtime has seen. */
bool takes_pointers_apart(Block body) {
    ExprList all = all_expressions(body);
    FOR_EACH (expr, all)
        if ((expr->kind == EXPR_CONVERT || expr->kind == EXPR_BITCAST) && operand(expr, 0)->type == pointer_type() &&
            expr->type != bool_type())
            return true;
    return false;
}

bool may_be_near(const Module *m, const Expr *place) {
    const Expr *pointer = operand(place, 0), *root = root_pointer(pointer);
    if (!m->narrows_offsets || !is_in_buffers(place->space) || place->var || pointer == root ||
        root->kind != EXPR_VARIABLE)
        return false;
    if (operand(pointer, 0) == root && operand(pointer, 1)->kind == EXPR_CONSTANT)
        return false;
    FOR_EACH (argument, m->nest->arguments)
        if (argument.var == root->var)
            return argument.base >= 0 && !argument.is_shift;
    return false;
}

const char *offset_function(Module *m) {
    const char *name = NULL;
    if (claim_name(m, "kiln_offset", &name)) {
        text_line(&m->globals, "layout(constant_id = %d) const bool kiln_near = false;", KILN_RT_SPEC_NEAR);
        text_line(&m->functions, "uint64_t %s(uint64_t bytes) { return kiln_near ? uint(bytes) : bytes; }", name);
    }
    return name;
}
