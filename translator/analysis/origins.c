#include "analysis/origins.h"

#include "ir/build.h"
#include "ir/device.h"
#include "ir/walk.h"

struct Origins {
    Table declared, addressed, of_variables, of_own_memory;
    Origin scattered; /* stored through pointers that may lead anywhere */
    bool has_grown;
};

static const Origin nowhere = {.is_unknown = false}, anywhere = {.is_unknown = true};

static int weight_of(Origin origin) {
    return origin.inputs.count + origin.listed.count + origin.own.count + origin.is_unknown;
}

static Origin joined(Origin a, Origin b) {
    a.inputs.capacity = a.listed.capacity = a.own.capacity = 0; /* so that they are copied before they grow */
    FOR_EACH (var, b.inputs)
        ADD_ONCE(a.inputs, var);
    FOR_EACH (var, b.listed)
        ADD_ONCE(a.listed, var);
    FOR_EACH (var, b.own)
        ADD_ONCE(a.own, var);
    a.is_unknown |= b.is_unknown;
    return a;
}

static void widen(Origins *o, Origin *origin, Origin more) {
    Origin wider = joined(*origin, more);
    o->has_grown |= weight_of(wider) > weight_of(*origin);
    *origin = wider;
}

/* Unions and memcpy move pointers as unsigned words and bytes. */
static bool may_carry_pointer(const Type *type) {
    for (int64_t i = 0; i < (type->kind == TYPE_ARRAY ? 1 : part_count(type)); i++)
        if (may_carry_pointer(part_of(type, i).type))
            return true;
    return type->holds_pointers || (type->kind == TYPE_INTEGER && (!type->is_signed || type->size != 4));
}

/* But not as a narrow number that a struct has beside its pointers. */
static bool has_only_narrow_numbers(const Type *type) {
    FOR_EACH (field, type->fields)
        if (!has_only_narrow_numbers(field.type))
            return false;
    return type->kind == TYPE_RECORD || !may_carry_pointer(type) ||
           (type->kind == TYPE_INTEGER && type->size < pointer_type()->size);
}

static bool is_narrow_member(const Type *record, const Type *type) {
    return record->kind == TYPE_RECORD && record->holds_pointers && has_only_narrow_numbers(type);
}

static bool is_narrow_place(const Expr *place) {
    if (place->kind == EXPR_MEMBER)
        return is_narrow_member(operand(place, 0)->type, place->type);
    const Expr *pointer = place->kind == EXPR_DEREF ? operand(place, 0) : place;
    return pointer->record && part_of(pointer->record, pointer->field).type == place->type &&
           is_narrow_member(pointer->record, place->type);
}

static Origin own_object(const Var *var) {
    Origin origin = nowhere;
    PUSH(origin.own, var);
    return origin;
}

static bool is_in_own_memory(const Origins *o, const Var *var) {
    return map_get(&o->addressed, var) || var->storage == STORAGE_SHARED;
}

static Origin *contents_of(Origins *o, const Var *var) {
    if (!map_get(&o->of_own_memory, var))
        map_set(&o->of_own_memory, var,
                NEW(Origin, .is_unknown = var->storage == STORAGE_LOCAL && map_get(&o->addressed, var) &&
                                          !map_get(&o->declared, var)));
    return map_get(&o->of_own_memory, var);
}

static Origin *place_of(Origins *o, const Var *var) {
    if (is_in_own_memory(o, var))
        return contents_of(o, var);
    if (!map_get(&o->of_variables, var)) {
        Origin *start = NEW(Origin, .is_unknown = false);
        if (!map_get(&o->declared, var) && var->type == pointer_type())
            PUSH(start->inputs, var);
        else
            start->is_unknown = !map_get(&o->declared, var) && var->storage != STORAGE_CONSTANT;
        map_set(&o->of_variables, var, start);
    }
    return map_get(&o->of_variables, var);
}

static Origin loaded_from(Origins *o, Origin where) {
    Origin value = where.own.count ? o->scattered : nowhere;
    FOR_EACH (var, where.own)
        value = joined(value, *contents_of(o, var));
    VarList objects = {0};
    FOR_EACH (input, where.inputs)
        PUSH(objects, input->object);
    FOR_EACH (object, where.listed)
        PUSH(objects, object);
    FOR_EACH (object, objects)
        value = joined(value, object && object->never_changes && object->has_known_targets
                                  ? (Origin){.listed = {object->targets.items, object->targets.count, 0}}
                                  : anywhere);
    return where.is_unknown ? anywhere : value;
}

static Origin origin_of_operands(Origins *o, const Expr *value) {
    Origin origin = nowhere;
    FOR_EACH (each, value->operands)
        if (value->kind != EXPR_COMPOSE || !is_narrow_member(value->type, each->type))
            origin = joined(origin, origin_of_value(o, each));
    return origin;
}

Origin origin_of_value(Origins *o, const Expr *value) {
    if (!may_carry_pointer(value->type) || is_narrow_place(value))
        return nowhere;
    switch (value->kind) {
    case EXPR_VARIABLE:
        return joined(*place_of(o, value->var), is_in_own_memory(o, value->var) ? o->scattered : nowhere);
    case EXPR_DEREF: return loaded_from(o, origin_of_value(o, operand(value, 0)));
    case EXPR_MEMBER:
    case EXPR_ELEMENT:
    case EXPR_OFFSET: return origin_of_value(o, operand(value, 0));
    case EXPR_ADDRESS: return own_object(root_variable(operand(value, 0)));
    case EXPR_CONVERT: return value->type == pointer_type() ? anywhere : origin_of_value(o, operand(value, 0));
    case EXPR_UNARY:
    case EXPR_BINARY: return value->type->size == 8 ? origin_of_operands(o, value) : nowhere;
    case EXPR_CONSTANT:
    case EXPR_SELECT:
    case EXPR_BITCAST:
    case EXPR_COMPOSE:
    case EXPR_CALL: break;
    }
    return origin_of_operands(o, value);
}

static void note_store(Origins *o, const Expr *target, Origin value) {
    if (is_narrow_place(target))
        return;
    if (target->kind != EXPR_DEREF) {
        widen(o, place_of(o, root_variable(target)), value);
        return;
    }
    Origin where = origin_of_value(o, operand(target, 0));
    FOR_EACH (var, where.own)
        widen(o, contents_of(o, var), value);
    if (where.is_unknown)
        widen(o, &o->scattered, value);
}

static void note_statement(Origins *o, const Stmt *stmt) {
    if (stmt->kind == STMT_ASSIGN)
        note_store(o, stmt->target, origin_of_value(o, stmt->value));
    else if (is_device(stmt, DEVICE_ALLOCATE) || is_device(stmt, DEVICE_MARK))
        note_store(o, stmt->target, own_object(stmt->target->var));
    else if (stmt->target && stmt->kind != STMT_DECLARE && !is_device(stmt, DEVICE_RESTORE) &&
             may_carry_pointer(stmt->target->type))
        note_store(o, stmt->target, anywhere);
    if (is_device(stmt, DEVICE_ATOMIC))
        note_store(o, stmt->arguments.items[0], origin_of_value(o, stmt->arguments.items[1]));
}

Origins *find_origins(Block code) {
    Origins *o = NEW(Origins, .has_grown = true);
    VarList declared = declared_variables(code), addressed = addressed_variables(code);
    FOR_EACH (var, declared)
        map_set(&o->declared, var, var);
    FOR_EACH (var, addressed)
        map_set(&o->addressed, var, var);
    Block all = all_statements(code);
    while (o->has_grown) {
        o->has_grown = false;
        FOR_EACH (stmt, all)
            note_statement(o, stmt);
    }
    return o;
}
