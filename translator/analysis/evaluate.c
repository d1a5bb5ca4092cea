/* Expressions in a symbolic run. Every polynomial is the exact value that C gives. */
#include "analysis/machine.h"
#include "passes/passes.h"

#include <stdlib.h>
#include <string.h>

enum { LIBRARY_CALL_COST = 20, MOST_CHOICES = 4, SMALL_MULTIPLE = 16 };

static void count_operations(const Machine *m, int count) { ((Loop *)m->context->loop)->operations += count; }

const Poly *evaluate_scalar(Machine *m, const Expr *expr) {
    Value value = evaluate(m, expr);
    return value.count && value.items[0] ? value.items[0] : unknown(m, expr->type);
}

static const Poly *constant_poly(const Expr *expr) {
    if (expr->type->kind == TYPE_FLOAT)
        return NULL;
    return expr->type->is_signed || expr->integer >= 0 ? constant(expr->integer)
                                                       : wrapped(constant(expr->integer), expr->type);
}

static void widen_to_constants(const Expr *contents, int64_t *low, int64_t *high) {
    FOR_EACH (each, contents->operands)
        widen_to_constants(each, low, high);
    bool has_zeros = contents->kind == EXPR_COMPOSE && contents->operands.count < part_count(contents->type);
    if (has_zeros || (contents->kind == EXPR_CONSTANT && contents->type->kind != TYPE_FLOAT)) {
        int64_t value = contents->integer < 0 && !contents->type->is_signed ? INT64_MAX : contents->integer;
        *low = value < *low ? value : *low;
        *high = value > *high ? value : *high;
    }
}

static Value one_of_table(const Machine *m, const Var *table, const Type *type) {
    int64_t low = INT64_MAX, high = INT64_MIN;
    widen_to_constants(table->value, &low, &high);
    Value value = unknown_value(m, type);
    FOR_EACH (leaf, value)
        if (leaf && low <= high && high < INT64_MAX)
            PUSH(sole_atom(leaf)->sources, (Source){constant(low), m->context});
    FOR_EACH (leaf, value)
        if (leaf && sole_atom(leaf)->sources.count)
            PUSH(sole_atom(leaf)->sources, (Source){constant(high), m->context});
    return value;
}

static Value one_of_elements(const Machine *m, Value array, const Type *type, const Poly *index) {
    Value value = part_value(array, type, type->length - 1);
    if (type->length <= MOST_CHOICES) {
        for (int64_t i = type->length - 2; i >= 0; i--)
            value = merge_values(m, type->element, at_least(constant(i), index), part_value(array, type, i), value);
        return value;
    }
    value = unknown_value(m, type->element);
    FOR_EACH (leaf, value)
        for (int64_t i = 0; leaf && i < type->length; i++)
            PUSH(sole_atom(leaf)->sources, (Source){part_value(array, type, i).items[leaf_at], m->context});
    return value;
}

static Value evaluate_part(Machine *m, const Expr *expr) {
    const Type *whole_type = operand(expr, 0)->type;
    Value whole = evaluate(m, operand(expr, 0));
    const Poly *index = expr->kind == EXPR_ELEMENT ? evaluate_scalar(m, operand(expr, 1)) : constant(expr->integer);
    const Var *root = root_variable(expr);
    int64_t position = 0;
    if (!is_followed(expr->type))
        return (Value){0};
    if (!whole.count)
        return root && root->storage == STORAGE_CONSTANT ? one_of_table(m, root, expr->type) : whole;
    return is_number(index, &position) ? part_value(whole, whole_type, position)
                                       : one_of_elements(m, whole, whole_type, index);
}

static Value evaluate_composition(Machine *m, const Expr *expr) {
    Value whole = {0};
    bool follows = is_followed(expr->type);
    for (int i = 0; i < (follows ? part_count(expr->type) : expr->operands.count); i++) {
        const Expr *given = i < expr->operands.count ? operand(expr, i) : zero_of(part_of(expr->type, i).type);
        Value value = evaluate(m, given);
        value = value.count || !follows ? value : unknown_value(m, given->type);
        for (int k = 0; follows && k < leaf_count(given->type); k++)
            PUSH(whole, value.count ? value.items[k] : NULL);
    }
    return whole;
}

static const Poly *arithmetic_result(Op op, const Poly *a, const Poly *b, const Type *type) {
    switch (op) {
    case OP_ADD: return plus(a, b);
    case OP_SUBTRACT: return minus(a, b);
    case OP_MULTIPLY: return times(a, b);
    case OP_SHIFT_LEFT: return times(a, power_of_two(b));
    case OP_DIVIDE:
        return type->is_signed || !is_number(b, NULL) || b == constant(0) ? quotient(a, b) : floor_quotient(a, b, type);
    case OP_REMAINDER: return modulo(a, b);
    case OP_SHIFT_RIGHT: return floor_quotient(a, power_of_two(b), type);
    case OP_BIT_AND: return bitwise(ATOM_BIT_AND, a, b);
    case OP_BIT_OR: return bitwise(ATOM_BIT_OR, a, b);
    case OP_BIT_XOR: return bitwise(ATOM_BIT_XOR, a, b);
    default: return NULL;
    }
}

static void note_multiplier(const Machine *m, const Poly *factor) {
    if (is_number(factor, NULL))
        ADD_ONCE(m->run->multipliers, factor);
}

/* People write `i & (size - 1)` for `i % size`, and only where the size is a power of two. */
static bool is_modulus(Machine *m, const Poly *index, const Poly *mask) {
    const Poly *size = shifted(unwrapped(mask, 4), 1);
    if (!index->loop || !is_nonnegative(index) || !is_index_like(index) || !sole_atom(size) || size->loop)
        return false;
    const Poly *shared_bits = bitwise(ATOM_BIT_AND, size, shifted(size, -1));
    return assume(
        m, m->context,
        all_of(all_of(shifted(size, -1), at_least(constant(INT32_MAX), size)), equal_to(shared_bits, constant(0))));
}

/* As in `(i << 24) >> 24`, which extends a sign. */
static bool shifts_to_upper_half(const Expr *shift) {
    return operand(shift, 1)->kind == EXPR_CONSTANT && operand(shift, 1)->integer >= 4 * shift->type->size;
}

/* Under -fwrapv. A sum that has wrapped can be a subscript only once it has been divided. Small multiples of counters
 * and of the host's values are still taken to fit. */
static const Poly *as_dividend(const Machine *m, const Poly *p, const Expr *expr) {
    bool divides = expr->op == OP_DIVIDE || expr->op == OP_REMAINDER || expr->op == OP_SHIFT_RIGHT;
    if (!p || !divides || !m->subject->signed_wraps || !expr->type->is_signed)
        return p;
    FOR_EACH (term, p->terms)
        if (term.degree > 1 ||
            (term.degree && (llabs(term.coefficient) > SMALL_MULTIPLE || !is_index_like(term_poly(term)))))
            return wrapped(p, expr->type);
    return p;
}

static const Poly *evaluate_arithmetic(Machine *m, const Expr *expr) {
    const Poly *a = evaluate_scalar(m, operand(expr, 0)), *result = NULL;
    bool can_overflow = true;
    if (expr->kind == EXPR_UNARY) {
        result = minus(constant(expr->op == OP_COMPLEMENT ? -1 : 0), a);
    } else {
        const Poly *b = evaluate_scalar(m, operand(expr, 1));
        if (expr->op == OP_MULTIPLY)
            note_multiplier(m, is_number(a, NULL) ? a : b);
        result = expr->op == OP_BIT_AND && is_modulus(m, a, b)
                     ? modulo(a, shifted(unwrapped(b, 4), 1))
                     : arithmetic_result(expr->op, as_dividend(m, a, expr), b, expr->type);
        can_overflow =
            expr->op == OP_ADD || expr->op == OP_SUBTRACT || expr->op == OP_MULTIPLY || expr->op == OP_SHIFT_LEFT;
    }
    /* Signed overflow is undefined, but people shift into the sign and hash with ints, and compilers let that wrap. */
    bool is_hashing = expr->type->is_signed && result && content_of(varying_part(result)) > 1 << 24;
    bool shifts_data = expr->op == OP_SHIFT_LEFT && (!is_index_like(a) || shifts_to_upper_half(expr));
    return can_overflow && (!expr->type->is_signed || is_hashing || shifts_data) ? wrapped(result, expr->type) : result;
}

static const Poly *with_pointers_replaced(const Poly *p, bool by_numbers) {
    AtomList atoms = atoms_of(p, false);
    FOR_EACH (atom, atoms) {
        const Poly *coefficient = NULL, *rest = NULL;
        if (!p || (by_numbers ? !atom->is_pointer : atom->kind != ATOM_NUMBER))
            continue;
        split_by_atom(p, atom, &coefficient, &rest);
        const Poly *twin =
            by_numbers ? atom_poly(intern_atom((Atom){.kind = ATOM_NUMBER, .a = atom_poly(atom)})) : atom->a;
        p = plus(times(coefficient, twin), rest);
    }
    return p;
}

static const Poly *evaluate_conversion(Machine *m, const Expr *expr) {
    const Type *from = operand(expr, 0)->type, *to = expr->type;
    const Poly *p = evaluate_scalar(m, operand(expr, 0));
    if (!p || to->kind == TYPE_FLOAT)
        return NULL;
    if (to == pointer_type()) {
        p = with_pointers_replaced(unwrapped(p, 8), false);
        return base_of(p) ? p : NULL;
    }
    if (from == pointer_type())
        return to->size == 8 ? with_pointers_replaced(p, true) : NULL;
    return holds_all_of(to, from) ? p : wrapped(p, to);
}

static Value evaluate_selection(Machine *m, const Expr *expr) {
    const Context *outside = m->context;
    const Poly *condition = evaluate_condition(m, operand(expr, 0));
    m->context = guarded(outside, condition);
    Value then = evaluate(m, operand(expr, 1));
    m->context = guarded(outside, negation(condition));
    Value otherwise = evaluate(m, operand(expr, 2));
    m->context = outside;
    return merge_values(m, expr->type, condition, then, otherwise);
}

static bool may_loop(Function *function) {
    static Table answers;
    if (!map_get(&answers, function)) {
        normalise_function(function);
        bool loops = function->glsl ? strstr(function->glsl, "for") || strstr(function->glsl, "while")
                                    : find_stmt(function->body, STMT_LOOP) != NULL;
        ExprList all = function->glsl ? (ExprList){0} : all_expressions(function->body);
        FOR_EACH (expr, all)
            loops |= expr->callee && may_loop(expr->callee);
        map_set(&answers, function, NEW(bool, loops));
    }
    return *(bool *)map_get(&answers, function);
}

static Value run_helper(Machine *m, Function *callee, const Value *arguments) {
    Machine outer = *m;
    m->is_in_helper = true;
    m->test = NULL;
    m->addressed = addressed_variables(callee->body);
    FOR_EACH (parameter, callee->parameters)
        set_value(m, parameter,
                  arguments[parameter_at].count ? arguments[parameter_at] : unknown_value(m, parameter->type));
    set_value(m, callee->result, (Value){0});
    run_block(m, callee->body);
    Value result = value_of(m, callee->result);
    undo_changes(m, outer.trail.count);
    m->is_in_helper = outer.is_in_helper;
    m->test = outer.test;
    m->addressed = outer.addressed;
    m->context = outer.context;
    m->stmt = outer.stmt;
    m->has_left = false;
    return result;
}

static Value evaluate_call(Machine *m, const Expr *expr) {
    Function *callee = expr->callee;
    Value *arguments = NEW_ARRAY(Value, expr->operands.count);
    bool all_followed = is_followed(expr->type), loops = may_loop(callee);
    FOR_EACH (argument, expr->operands) {
        arguments[argument_at] = evaluate(m, argument);
        all_followed &= is_followed(argument->type);
    }
    bool is_run = m->fuel > 0 && (!callee->is_library || (all_followed && !callee->glsl));
    ((Loop *)m->context->loop)->has_hidden_loops |= loops && (!is_run || callee->glsl);
    if (is_run)
        return run_helper(m, callee, arguments);
    count_operations(m, LIBRARY_CALL_COST);
    return (Value){0};
}

static const Poly *evaluate_address(Machine *m, const Expr *expr) {
    evaluate(m, operand(expr, 0));
    Atom *start = frame_atom(m, root_variable(operand(expr, 0)));
    return plus(atom_poly(start), operand(expr, 0)->kind == EXPR_VARIABLE ? constant(0) : unknown(m, int64_type()));
}

static const Poly *evaluate_offset(Machine *m, const Expr *expr) {
    const Poly *pointer = evaluate_scalar(m, operand(expr, 0));
    ADD_ONCE(m->run->scales, constant(expr->integer));
    const Poly *moved = plus(pointer, scaled(unwrapped(evaluate_scalar(m, operand(expr, 1)), 8), expr->integer));
    m->stepped_from = pointer;
    return moved || !base_of(pointer) ? moved : plus(atom_poly(base_of(pointer)), unknown(m, int64_type()));
}

Value evaluate(Machine *m, const Expr *expr) {
    m->fuel--;
    count_operations(m, expr->operands.count > 0);
    bool is_test = expr->type == bool_type() &&
                   (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY || expr->kind == EXPR_CONVERT);
    if (is_test)
        return scalar_value(choice(evaluate_condition(m, expr), constant(1), constant(0)));
    switch (expr->kind) {
    case EXPR_CONSTANT: return scalar_value(constant_poly(expr));
    case EXPR_VARIABLE:
        if (expr->var->storage == STORAGE_CONSTANT)
            return is_followed(expr->type) ? evaluate(m, expr->var->value) : (Value){0};
        return value_of(m, expr->var);
    case EXPR_MEMBER:
    case EXPR_ELEMENT: return evaluate_part(m, expr);
    case EXPR_DEREF: return access_memory(m, expr, false);
    case EXPR_ADDRESS: return scalar_value(evaluate_address(m, expr));
    case EXPR_OFFSET: return scalar_value(evaluate_offset(m, expr));
    case EXPR_UNARY:
    case EXPR_BINARY: return scalar_value(evaluate_arithmetic(m, expr));
    case EXPR_SELECT: return evaluate_selection(m, expr);
    case EXPR_CONVERT: return scalar_value(evaluate_conversion(m, expr));
    case EXPR_BITCAST: evaluate(m, operand(expr, 0)); break;
    case EXPR_COMPOSE: return evaluate_composition(m, expr);
    case EXPR_CALL: return evaluate_call(m, expr);
    }
    return (Value){0};
}
