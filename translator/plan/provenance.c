/* --check: a pointer that may lead into several objects takes the bounds of the right one with it.
 *
 * A variable that holds pointers gets two shadows of its own type, in which each pointer is replaced by the begin or
 * the end of its object. Null means that those are not known, as for a pointer that was read from memory. */
#include "ir/device.h"
#include "ir/liveness.h"
#include "plan/checks.h"

enum { MOST_SHADOWED_LEAVES = 64 };

typedef enum { EDGE_BEGIN, EDGE_END, EDGES } Edge;

struct Provenance {
    Assembly *a;
    VarList addressed, shadowed;
    Table shadows[EDGES]; /* an Expr by Var */
};

Provenance *new_provenance(Assembly *a, Block code) {
    return NEW(Provenance, .a = a, .addressed = addressed_variables(code));
}

static const Expr *edge_of_bounds(Bounds bounds, Edge edge) {
    return !bounds.begin || edge == EDGE_BEGIN ? bounds.begin : offset(bounds.begin, bounds.bytes, 1);
}

static const Expr *shadow_of_variable(Provenance *p, const Var *var, Edge edge) {
    if (var->storage != STORAGE_LOCAL || CONTAINS(p->addressed, var) || leaf_count(var->type) > MOST_SHADOWED_LEAVES)
        return NULL;
    ADD_ONCE(p->shadowed, var);
    if (!map_get(&p->shadows[edge], var)) {
        const char *name = format("%s_%s", var->name, edge == EDGE_BEGIN ? "begin" : "end");
        map_set(&p->shadows[edge], var, variable(new_temporary(name, var->type, var->span)));
    }
    return map_get(&p->shadows[edge], var);
}

static const Expr *shadow_of(Provenance *p, const Expr *expr, Edge edge);

static const Expr *shadow_or_zero(Provenance *p, const Expr *expr, Edge edge) {
    const Expr *shadow = shadow_of(p, expr, edge);
    return shadow ? shadow : zero_of(expr->type);
}

static const Expr *shadow_of_part(Provenance *p, const Expr *expr, Edge edge) {
    ExprList operands = list_of_exprs(expr->operands.items, expr->operands.count);
    operands.items[0] = shadow_of(p, operand(expr, 0), edge);
    return operands.items[0] ? with_operands(expr, operands) : NULL;
}

static const Expr *shadow_of_composition(Provenance *p, const Expr *expr, Edge edge) {
    ExprList parts = {0};
    FOR_EACH (each, expr->operands)
        PUSH(parts, shadow_or_zero(p, each, edge));
    return compose(expr->type, parts);
}

/* Null if nothing can be known. */
static const Expr *shadow_of(Provenance *p, const Expr *expr, Edge edge) {
    if (!expr->type->holds_pointers)
        return NULL;
    switch (expr->kind) {
    case EXPR_VARIABLE: return shadow_of_variable(p, expr->var, edge);
    case EXPR_MEMBER:
    case EXPR_ELEMENT: return shadow_of_part(p, expr, edge);
    case EXPR_ADDRESS: return edge_of_bounds(bounds_of_variable(p->a, root_variable(operand(expr, 0))), edge);
    case EXPR_OFFSET: return shadow_of(p, operand(expr, 0), edge);
    case EXPR_SELECT:
        return select_between(operand(expr, 0), shadow_or_zero(p, operand(expr, 1), edge),
                              shadow_or_zero(p, operand(expr, 2), edge));
    case EXPR_COMPOSE: return shadow_of_composition(p, expr, edge);
    case EXPR_CONSTANT:
    case EXPR_DEREF:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_CONVERT:
    case EXPR_BITCAST:
    case EXPR_CALL: break;
    }
    return NULL;
}

Bounds bounds_of_pointer(Provenance *p, const Expr *pointer) {
    const Expr *begin = shadow_of(p, pointer, EDGE_BEGIN), *end = shadow_of(p, pointer, EDGE_END);
    if (!begin)
        return (Bounds){0};
    const Expr *bytes = binary(OP_SUBTRACT, convert(end, int64_type()), convert(begin, int64_type()));
    return (Bounds){begin, select_between(convert(begin, bool_type()), bytes, integer_constant(int64_type(), -1))};
}

static bool sets_shadowed(const Provenance *p, const Stmt *stmt) {
    return stmt->target && stmt->target->type->holds_pointers && CONTAINS(p->shadowed, root_variable(stmt->target));
}

static const Stmt *shadow_statement(Provenance *p, const Stmt *stmt, Edge edge) {
    const Expr *target = shadow_of(p, stmt->target, edge);
    if (stmt->kind == STMT_DECLARE)
        return declare(target->var);
    if (is_device(stmt, DEVICE_ALLOCATE))
        return assign(target, edge_of_bounds((Bounds){stmt->target, stmt->arguments.items[0]}, edge));
    return assign(target, stmt->kind == STMT_ASSIGN ? shadow_or_zero(p, stmt->value, edge) : zero_of(target->type));
}

/* The shadows go first, since their conditions and indexes must see the variable as it was. */
static void add_with_shadows(void *context, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (stmt->kind != STMT_ASSIGN)
        PUSH(*out, stmt);
    for (Edge edge = EDGE_BEGIN; edge < EDGES && sets_shadowed(context, stmt); edge++)
        PUSH(*out, shadow_statement(context, stmt, edge));
    if (stmt->kind == STMT_ASSIGN)
        PUSH(*out, stmt);
}

/* One shadow's value may need another's. */
static void find_all_shadowed(Provenance *p, Block code) {
    Block all = all_statements(code);
    for (int before = 0; before != p->shadowed.count;) {
        before = p->shadowed.count;
        FOR_EACH (stmt, all)
            if (sets_shadowed(p, stmt))
                shadow_statement(p, stmt, EDGE_BEGIN);
    }
}

static Bounds bounds_on_entry(const Provenance *p, Block code, const Var *var) {
    bool is_input = var->type == pointer_type() && is_live_before(code, var, false);
    Atom *base = is_input ? base_of(settled_value(p->a->c->run, var)) : NULL;
    FOR_EACH (access, p->a->c->run->accesses)
        if (base && access->base == base)
            return bounds_of_base(p->a, base);
    return (Bounds){0};
}

Block with_provenance(Provenance *p, Block code) {
    find_all_shadowed(p, code);
    VarList declared = declared_variables(code);
    Block out = {0};
    FOR_EACH (var, p->shadowed)
        for (Edge edge = EDGE_BEGIN; edge < EDGES && !CONTAINS(declared, var); edge++) {
            const Expr *shadow = shadow_of_variable(p, var, edge);
            const Expr *value = edge_of_bounds(bounds_on_entry(p, code, var), edge);
            PUSH(out, declare(shadow->var));
            PUSH(out, assign(shadow, value ? value : zero_of(var->type)));
        }
    append_block(&out, rewrite_block(&(Rewriter){p, NULL, add_with_shadows}, code));
    return out;
}
