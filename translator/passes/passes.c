#include "passes/passes.h"

#include "ir/verify.h"
#include "ir/walk.h"

static const struct {
    const char *name;
    Block (*run)(Block block);
} passes[] = {
    {"remove_gotos", remove_gotos},
    {"inline_calls", inline_calls},
    {"structure_jumps", structure_jumps},
    {"forward_pointers", forward_pointers},
    {"decide_branches", decide_branches},
    {"resolve_locals", resolve_locals},
    {"reinterpret_locals", reinterpret_locals},
};

Block normalise(Block block) {
    for (int i = 0; i < COUNT_OF(passes); i++) {
        block = passes[i].run(block);
        verify(block, passes[i].name);
    }
    return block;
}

void normalise_function(Function *function) {
    if (function->is_normal)
        return;
    VarList wanted = {0};
    PUSH(wanted, function->result);
    function->body = remove_dead_code(normalise(function->body), wanted, true);
    function->is_normal = true;
}

void add_called_functions(FunctionList *functions, Block block) {
    ExprList all = all_expressions(block);
    FOR_EACH (expr, all) {
        Function *callee = expr->callee;
        if (!callee || CONTAINS(*functions, callee) || callee->is_library)
            continue;
        normalise_function(callee);
        add_called_functions(functions, callee->body);
        PUSH(*functions, callee);
    }
}

bool has_risky_call(const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (has_risky_call(each))
            return true;
    if (!expr->callee || expr->callee->is_library)
        return false;
    normalise_function(expr->callee);
    if (find_stmt(expr->callee->body, STMT_LOOP))
        return true;
    ExprList inside = all_expressions(expr->callee->body);
    FOR_EACH (each, inside)
        if (is_risky_division(each) || (each->callee && has_risky_call(each)))
            return true;
    return false;
}
