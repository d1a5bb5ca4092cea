/* Whether a nest's results may hold addresses, which mean nothing in another process. */
#include "plan/assembly.h"

static bool is_address_as_number(const Expr *expr) {
    return expr->kind == EXPR_CONVERT && operand(expr, 0)->type == pointer_type() && expr->type->kind == TYPE_INTEGER;
}

/* A difference of two is the same in any process. */
static bool makes_numbers_of_addresses(Block code) {
    int count = 0;
    ExprList all = all_expressions(code);
    FOR_EACH (expr, all) {
        count += is_address_as_number(expr);
        if (expr->kind == EXPR_BINARY && expr->op == OP_SUBTRACT && is_address_as_number(operand(expr, 0)) &&
            is_address_as_number(operand(expr, 1)))
            count -= 2;
    }
    return count > 0;
}

/* As memcpy does. */
static bool copies_words_of_pointers(const Access *write) {
    const Var *base = write->base ? write->base->var : NULL;
    const Type *type = write->expr->type;
    return base && (base->object ? base->object->type->holds_pointers : base->points_to_pointers) &&
           type->kind == TYPE_INTEGER && !type->is_signed && write->stmt->kind == STMT_ASSIGN &&
           write->stmt->value->kind == EXPR_DEREF;
}

bool stores_addresses(const Assembly *a) {
    bool has_wide_results = a->nest->state;
    FOR_EACH (box, a->nest->footprint.boxes) {
        const Access *access = box->access;
        if (!access->is_write || access->is_on_host)
            continue;
        if (access->expr->type->holds_pointers || copies_words_of_pointers(access))
            return true;
        has_wide_results |= access->size >= pointer_type()->size && access->expr->type->kind != TYPE_FLOAT;
    }
    return (a->nest->state && a->nest->state->holds_pointers) ||
           (has_wide_results && makes_numbers_of_addresses(a->c->subject.code));
}
