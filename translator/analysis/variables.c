/* The values of variables in a symbolic run. Changes go on a trail, so that a branch can be taken back. */
#include "analysis/machine.h"

enum { MOST_LEAVES = 32 };
/* A formula deeper than this bounds nothing, and only takes time. Among blurred objects most are of unknown values. */
enum { DEEPEST_FORMULA = 200, DEEPEST_AMONG_BLURRED = 4 };

bool is_too_deep(const Machine *m, const Poly *p) {
    return depth_of(p) > (m->subject->blurred.count ? DEEPEST_AMONG_BLURRED : DEEPEST_FORMULA);
}

static Value without_deep_leaves(const Machine *m, const Type *type, Value value) {
    FOR_EACH (leaf, value)
        if (is_too_deep(m, leaf) && !base_of(leaf)) {
            value = (Value){duplicate((const void *)value.items, (size_t)value.count * sizeof(Poly *)), value.count, 0};
            value.items[leaf_at] = unknown(m, leaves_of(type).items[leaf_at].type);
        }
    return value;
}

bool is_followed(const Type *type) {
    if (!is_aggregate(type))
        return type->kind != TYPE_FLOAT;
    if (leaf_count(type) > MOST_LEAVES)
        return false;
    for (int64_t i = 0; i < part_count(type); i++)
        if (is_followed(part_of(type, i).type))
            return true;
    return false;
}

Value scalar_value(const Poly *p) {
    Value value = {0};
    if (p)
        PUSH(value, p);
    return value;
}

const Poly *unknown(const Machine *m, const Type *type) {
    return type->kind == TYPE_FLOAT
               ? NULL
               : atom_poly(fresh_atom((Atom){.kind = ATOM_UNKNOWN, .type = type, .loop = m->context->loop}));
}

Value unknown_value(const Machine *m, const Type *type) {
    Value value = {0};
    FieldList leaves = is_followed(type) ? leaves_of(type) : (FieldList){0};
    FOR_EACH (leaf, leaves)
        PUSH(value, unknown(m, leaf.type));
    return value;
}

Value value_of(const Machine *m, const Var *var) {
    const Value *value = map_get(&m->values, var);
    if (!is_followed(var->type) || CONTAINS(m->addressed, var) || var->storage == STORAGE_SHARED ||
        (value ? !value->count : is_aggregate(var->type)))
        return unknown_value(m, var->type);
    return value ? *value
                 : scalar_value(atom_poly(
                       intern_atom((Atom){.kind = ATOM_INPUT, .var = var, .type = var->type, .name = var->name})));
}

void set_value(Machine *m, const Var *var, Value value) {
    if (!is_followed(var->type))
        return;
    PUSH(m->trail, (Change){var, map_get(&m->values, var)});
    map_set(&m->values, var, duplicate(&value, sizeof value));
}

void undo_changes(Machine *m, int trail_count) {
    for (; m->trail.count > trail_count; m->trail.count--)
        map_set(&m->values, LAST(m->trail).var, LAST(m->trail).previous);
}

static const Poly *merge(const Type *type, const Poly *condition, const Poly *then, const Poly *otherwise) {
    /* `if (c) count++` stays `count + (c ? 1 : 0)` for an unsigned count too. */
    if (type->kind == TYPE_INTEGER && (atom_of_kind(then, ATOM_WRAP) || atom_of_kind(otherwise, ATOM_WRAP))) {
        const Poly *a = unwrapped(then, type->size), *b = unwrapped(otherwise, type->size);
        if (is_nonnegative(minus(a, b)) || is_nonnegative(minus(b, a)))
            return is_number(a, NULL) || is_number(b, NULL) ? choice(condition, then, otherwise)
                                                            : wrapped(choice(condition, a, b), type);
    }
    return choice(condition, then, otherwise);
}

Value merge_values(const Machine *m, const Type *type, const Poly *condition, Value then, Value otherwise) {
    if (!then.count || !otherwise.count)
        return unknown_value(m, type);
    Value merged = {0};
    FieldList leaves = leaves_of(type);
    FOR_EACH (leaf, leaves) {
        const Poly *p = merge(leaf.type, condition, then.items[leaf_at], otherwise.items[leaf_at]);
        PUSH(merged, p && (!is_too_deep(m, p) || base_of(p)) ? p : unknown(m, leaf.type));
    }
    return merged;
}

static int first_leaf(const Type *type, int64_t index) {
    int64_t first = 0;
    for (int64_t i = 0; i < index; i++)
        first += leaf_count(part_of(type, i).type);
    return (int)first;
}

Value part_value(Value whole, const Type *type, int64_t index) {
    if (!whole.count || index < 0 || index >= part_count(type) || !is_followed(part_of(type, index).type))
        return (Value){0};
    return (Value){whole.items + first_leaf(type, index), (int)leaf_count(part_of(type, index).type), 0};
}

/* Where a place's scalars start among its variable's; -1 if an index varies. */
static int locate(Machine *m, const Expr *place) {
    if (place->kind == EXPR_VARIABLE)
        return 0;
    const Type *whole = operand(place, 0)->type;
    int first = locate(m, operand(place, 0));
    int64_t index = place->integer;
    if (place->kind == EXPR_ELEMENT && !is_number(evaluate_scalar(m, operand(place, 1)), &index))
        return -1;
    return first < 0 || index < 0 || index >= part_count(whole) || leaf_count(whole) > MOST_LEAVES
               ? -1
               : first + first_leaf(whole, index);
}

void store_in_variable(Machine *m, const Expr *place, Value value) {
    const Var *var = root_variable(place);
    int first = locate(m, place);
    if (!is_followed(var->type) || !is_followed(place->type))
        return;
    if (!value.count)
        value = unknown_value(m, place->type);
    value = without_deep_leaves(m, place->type, value);
    if (place->kind != EXPR_VARIABLE) {
        Value old = first < 0 ? unknown_value(m, var->type) : value_of(m, var), whole = {0};
        FOR_EACH (leaf, old)
            PUSH(whole,
                 first >= 0 && leaf_at >= first && leaf_at < first + value.count ? value.items[leaf_at - first] : leaf);
        value = whole;
    }
    set_value(m, var, value);
}
