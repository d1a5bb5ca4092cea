#include "lanes/build.h"

#include "lanes/library.h"

static const char rounded_name[] = "rounded", unwrapped_name[] = "unwrapped";

/* A conversion to an integer, without those on the way that make no difference to it. */
static const Expr *recast(const Expr *value, const Type *type) {
    while (value->kind == EXPR_CONVERT && value->type->kind == TYPE_INTEGER && value->type->size >= type->size &&
           operand(value, 0)->type->kind == TYPE_INTEGER)
        value = operand(value, 0);
    return convert(value, type);
}

const Expr *as_i64(const Expr *value) { return recast(value, int64_type()); }

const Expr *wrapping(Op op, const Expr *a, const Expr *b) {
    if (op != OP_BIT_AND && is_constant(b, op == OP_MULTIPLY))
        return a;
    const Type *type = integer_type(a->type->size, false);
    return recast(binary(op, recast(a, type), recast(b, type)), a->type);
}

const Expr *named(Block *out, const char *name, const Expr *value) {
    return value->kind == EXPR_VARIABLE || value->kind == EXPR_CONSTANT ? value : define_temporary(out, name, value);
}

const Expr *memory_at(const Expr *pointer, const Type *type, int align, const char *name) {
    return NEW(Expr, .kind = EXPR_DEREF, .type = type, .span = pointer->span, .operands = EXPRS(pointer),
               .align = align, .name = name);
}

const Expr *as_memory(const Expr *place) {
    if (place->kind == EXPR_MEMBER)
        return member(as_memory(operand(place, 0)), (int)place->integer);
    if (place->kind == EXPR_ELEMENT)
        return element(as_memory(operand(place, 0)), operand(place, 1));
    return place->kind == EXPR_VARIABLE ? memory_at(address_of(place), place->type, place->type->align, NULL) : place;
}

const Expr *without_constant_offset(const Expr *address, int64_t *bytes) {
    if (address->kind != EXPR_OFFSET)
        return address;
    const Expr *pointer = without_constant_offset(operand(address, 0), bytes), *index = operand(address, 1);
    const Expr *rest = NULL, *constant = index;
    if (index->kind == EXPR_BINARY && index->op == OP_ADD && (index->type->is_signed || index->type->size == 8)) {
        rest = operand(index, 0);
        constant = operand(index, 1);
    }
    if (constant->kind != EXPR_CONSTANT || constant->integer < INT32_MIN || constant->integer > INT32_MAX)
        return offset(pointer, index, address->integer);
    *bytes += constant->integer * address->integer;
    return rest ? offset(pointer, rest, address->integer) : pointer;
}

/* `builtin` is how C spells it for scalars. */
static const Expr *promise(const char *name, const char *builtin, const Expr *value) {
    Function *identity = NEW(Function, .name = name, .builtin = builtin, .is_closed = true, .is_normal = true,
                             .result = new_temporary("result", value->type, value->span));
    return value->kind == EXPR_CONSTANT ? value : call(identity, EXPRS(value), value->span);
}

const Expr *as_rounded(const Expr *value) {
    return promise(rounded_name, value->type->size == 4 ? "kiln_v_rounded_float" : "kiln_v_rounded_double", value);
}

const Expr *as_unwrapped(const Expr *value) { return promise(unwrapped_name, "", value); }
bool is_rounded(const Expr *expr) { return expr->kind == EXPR_CALL && expr->callee->name == rounded_name; }
bool is_unwrapped(const Expr *expr) { return expr->kind == EXPR_CALL && expr->callee->name == unwrapped_name; }

bool is_harmless(const Expr *expr) {
    FOR_EACH (each, expr->operands)
        if (!is_harmless(each))
            return false;
    if (expr->kind == EXPR_CALL)
        return is_rounded(expr) || is_unwrapped(expr) || is_brief_math(expr->callee);
    return !is_load(expr) && !is_risky_division(expr);
}

bool mentions_any(const Expr *expr, VarList variables) {
    FOR_EACH (each, expr->operands)
        if (mentions_any(each, variables))
            return true;
    return expr->kind == EXPR_VARIABLE && CONTAINS(variables, expr->var);
}

bool has_hidden_effects(Block block) { return find_stmt(block, STMT_UPDATE) || find_stmt(block, STMT_DEVICE); }

int count_nodes(Block block) {
    ExprList all = all_expressions(block);
    int count = 0;
    FOR_EACH (expr, all)
        count += expr->operands.count > 0;
    return count;
}

Block unshared(Block block) { return rewrite_block(&(Rewriter){0}, block); }
