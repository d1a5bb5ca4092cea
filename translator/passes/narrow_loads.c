/* `Body other = bodies[j];` reads only the members that are then used. The others may be what the loop writes. */
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

enum { MOST_FIELDS = 63, DEEPEST_COPY = 8 };

typedef uint64_t Fields;
#define ALL_FIELDS (~(Fields)0)

static Fields fields_read(Block block, const Var *var, int depth);

static Fields fields_read_by_callee(Function *callee, int parameter, int depth) {
    if (callee->glsl)
        return ALL_FIELDS;
    normalise_function(callee);
    return fields_read(callee->body, callee->parameters.items[parameter], depth + 1);
}

static Fields fields_read_in(const Expr *expr, const Var *var, int depth) {
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_ADDRESS)
        return mentions(expr, var) ? ALL_FIELDS : 0;
    Fields fields = 0;
    FOR_EACH (each, expr->operands) {
        bool is_whole = each->kind == EXPR_VARIABLE && each->var == var;
        if (is_whole && expr->kind == EXPR_MEMBER)
            fields |= (Fields)1 << expr->integer;
        else
            fields |= is_whole && expr->callee ? fields_read_by_callee(expr->callee, each_at, depth)
                                               : fields_read_in(each, var, depth);
    }
    return fields;
}

static Fields fields_read(Block block, const Var *var, int depth) {
    VarList declared = declared_variables(block);
    Fields fields = depth > DEEPEST_COPY ? ALL_FIELDS : 0;
    Block all = all_statements(block);
    FOR_EACH (stmt, all) {
        const Var *whole = stmt->target && stmt->target->kind == EXPR_VARIABLE ? stmt->target->var : NULL;
        bool is_copy =
            whole && stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_VARIABLE && stmt->value->var == var;
        ExprList own = own_expressions(stmt);
        if (fields != ALL_FIELDS && is_copy && CONTAINS(declared, whole))
            fields |= fields_read(block, whole, depth + 1);
        else
            FOR_EACH (expr, own)
                fields |= whole && expr_at == 0 ? 0 : fields_read_in(expr, var, depth);
    }
    return fields;
}

static bool is_struct_load(const Expr *expr) {
    return expr->kind == EXPR_DEREF && expr->type->fields.count > 1 && expr->type->fields.count <= MOST_FIELDS;
}

static const Expr *narrowed(const Expr *load, Fields fields) {
    Fields all = ((Fields)1 << load->type->fields.count) - 1;
    if ((fields & all) == all)
        return load;
    ExprList parts = {0};
    FOR_EACH (field, load->type->fields)
        PUSH(parts, fields >> field_at & 1 ? member(load, field_at) : zero_of(field.type));
    return compose(load->type, parts);
}

static const Expr *narrow_arguments(void *context, const Expr *expr, const Expr *original) {
    (void)context, (void)original;
    if (!expr->callee)
        return expr;
    ExprList arguments = {0};
    FOR_EACH (each, expr->operands)
        PUSH(arguments, is_struct_load(each) ? narrowed(each, fields_read_by_callee(expr->callee, each_at, 0)) : each);
    return with_operands(expr, arguments);
}

static void narrow_copy(void *code, const Stmt *stmt, const Stmt *original, Block *out) {
    (void)original;
    if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
        stmt->target->var->storage == STORAGE_LOCAL && is_struct_load(stmt->value))
        stmt = assign(stmt->target, narrowed(stmt->value, fields_read(*(Block *)code, stmt->target->var, 0)));
    PUSH(*out, stmt);
}

Block narrow_loads(Block code) { return rewrite_block(&(Rewriter){&code, narrow_arguments, narrow_copy}, code); }
