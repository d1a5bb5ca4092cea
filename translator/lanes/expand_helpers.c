/* Helpers are inlined so that an index stays linear, and a uniform value uniform, on its way through them. */
#include "lanes/library.h"
#include "lanes/prepare.h"
#include "passes/passes.h"

enum { MOST_INLINED_NODES = 6000 };

typedef struct {
    int budget, depth;
    bool is_library; /* its arithmetic relies on every rounding */
} Expansion;

static Block expand_block(Expansion *e, Block block);
static const Expr *expand(Expansion *e, const Expr *expr, Block *out);

static bool stays_a_call(const Function *callee) { return callee->builtin || is_brief_math(callee); }

static const Expr *inline_helper(Expansion *e, const Expr *expr, ExprList arguments, Block *out) {
    Function *callee = expr->callee;
    normalise_function(callee);
    e->budget -= count_nodes(callee->body) + 1;
    if (e->budget < 0)
        return expr;
    Table values = {0};
    VarList locals = mentioned_variables(callee->body), changed = changed_variables(callee->body),
            addressed = addressed_variables(callee->body);
    FOR_EACH (var, locals)
        if (var->storage == STORAGE_LOCAL)
            map_set(&values, var, variable(duplicate(var, sizeof *var)));
    const Var *result = new_temporary(callee->name, expr->type, expr->span);
    map_set(&values, callee->result, variable(result));
    PUSH(*out, declare(result));
    FOR_EACH (argument, arguments) {
        const Var *parameter = callee->parameters.items[argument_at];
        if (argument->kind != EXPR_CONSTANT || CONTAINS(changed, parameter) || CONTAINS(addressed, parameter))
            argument = define_temporary(out, parameter->name, argument);
        map_set(&values, parameter, argument);
    }
    bool was_library = e->is_library;
    e->is_library = callee->is_library;
    e->depth++;
    append_block(out, expand_block(e, substitute(&values, callee->body)));
    e->depth--;
    e->is_library = was_library;
    return variable(result);
}

static Block assign_expanded(Expansion *e, const Expr *target, const Expr *value) {
    Block block = {0};
    value = expand(e, value, &block);
    PUSH(block, assign(target, value));
    return block;
}

static const Expr *expand_choice(Expansion *e, const Expr *test, const Expr *then, const Expr *otherwise, Block *out) {
    const Expr *chosen = variable(new_temporary("chosen", then->type, test->span));
    test = expand(e, test, out);
    PUSH(*out, declare(chosen->var));
    Block first = assign_expanded(e, chosen, then), second = assign_expanded(e, chosen, otherwise);
    PUSH(*out, if_else(test, first, second));
    return chosen;
}

static bool needs_branch(const Expr *expr) {
    if (expr->kind == EXPR_SELECT)
        return is_aggregate(expr->type) || !is_harmless(operand(expr, 1)) || !is_harmless(operand(expr, 2));
    return expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR) && !is_harmless(operand(expr, 1));
}

static const Expr *expand_branch(Expansion *e, const Expr *expr, Block *out) {
    if (expr->kind == EXPR_SELECT)
        return expand_choice(e, operand(expr, 0), operand(expr, 1), operand(expr, 2), out);
    return expr->op == OP_AND ? expand_choice(e, operand(expr, 0), operand(expr, 1), bool_constant(false), out)
                              : expand_choice(e, operand(expr, 0), bool_constant(true), operand(expr, 1), out);
}

static const Expr *expand(Expansion *e, const Expr *expr, Block *out) {
    if (needs_branch(expr))
        return expand_branch(e, expr, out);
    ExprList operands = {0};
    FOR_EACH (each, expr->operands)
        PUSH(operands, expand(e, each, out));
    if (expr->kind == EXPR_CALL && !stays_a_call(expr->callee))
        return inline_helper(e, expr, operands, out);
    if (expr->kind == EXPR_ELEMENT && operands.count && operands.items[0]->kind == EXPR_COMPOSE)
        operands.items[0] = define_temporary(out, "table", operands.items[0]);
    expr = without_square_call(operands.count ? with_operands(expr, operands) : expr, out);
    if (expr->kind == EXPR_DEREF && e->depth) /* the plan's tests know nothing of it, whatever its name */
        expr = memory_at(operand(expr, 0), expr->type, expr->align, NULL);
    bool rounds = expr->kind == EXPR_BINARY && expr->type->kind == TYPE_FLOAT && !is_half(expr->type);
    return e->is_library && rounds ? as_rounded(expr) : expr;
}

static Block expand_block(Expansion *e, Block block) {
    Block out = {0};
    FOR_EACH (original, block) {
        if (original->kind == STMT_EXTENT)
            continue;
        Stmt *stmt = copy_stmt(original);
        stmt->other = expand_block(e, original->other);
        stmt->body = expand_block(e, original->body);
        if (stmt->value)
            stmt->value = expand(e, stmt->value, stmt->kind == STMT_LOOP ? &stmt->other : &out);
        if (stmt->target)
            stmt->target = expand(e, stmt->target, &out);
        PUSH(out, stmt);
    }
    return out;
}

bool expand_helpers(Block *block, bool is_library) {
    Expansion e = {MOST_INLINED_NODES, 0, is_library};
    *block = expand_block(&e, *block);
    return e.budget >= 0;
}
