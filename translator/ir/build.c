#include "ir/build.h"

#include "ir/fold.h"
#include "ir/walk.h"

ExprList list_of_exprs(const Expr *const *items, int count) {
    return (ExprList){duplicate((const void *)items, (size_t)count * sizeof(Expr *)), count, count};
}

Var *new_var(const char *name, const Type *type, Span span) {
    return NEW(Var, .name = name, .type = type, .span = span);
}

Var *new_temporary(const char *name, const Type *type, Span span) {
    return NEW(Var, .name = name, .type = type, .span = span, .is_temporary = true);
}

static Expr *node(ExprKind kind, const Type *type, ExprList operands) {
    Expr *expr = NEW(Expr, .kind = kind, .type = type, .operands = operands);
    FOR_EACH_REVERSED (each, operands)
        if (each->span.file)
            expr->span = each->span;
    return expr;
}

const Expr *integer_constant(const Type *type, int64_t value) {
    value = type->kind == TYPE_BOOL ? value != 0 : wrap_integer(type, (uint64_t)value);
    return NEW(Expr, .kind = EXPR_CONSTANT, .type = type, .integer = value);
}

const Expr *real_constant(const Type *type, double value) {
    if (is_half(type))
        return convert(real_constant(float_type(8), value), type);
    return NEW(Expr, .kind = EXPR_CONSTANT, .type = type, .real = type->size == 4 ? (double)(float)value : value);
}

const Expr *zero_of(const Type *type) {
    return NEW(Expr, .kind = is_aggregate(type) ? EXPR_COMPOSE : EXPR_CONSTANT, .type = type);
}

const Expr *variable(const Var *var) {
    return NEW(Expr, .kind = EXPR_VARIABLE, .type = var->type, .span = var->span, .var = var);
}

const Expr *at(Span span, const Expr *expr) {
    Expr *placed = duplicate(expr, sizeof *expr);
    placed->span = span;
    return placed;
}

bool is_constant(const Expr *expr, int64_t value) {
    return expr->kind == EXPR_CONSTANT && expr->type->kind != TYPE_FLOAT && expr->integer == value;
}

static const Expr *composed_part(const Expr *whole, int64_t index) {
    return index < whole->operands.count ? operand(whole, (int)index) : zero_of(part_of(whole->type, index).type);
}

static const Expr *offset_to_field(const Expr *pointer, const Type *record, int field) {
    Expr *expr = node(EXPR_OFFSET, pointer_type(), EXPRS(pointer, integer_constant(int64_type(), 1)));
    expr->integer = record->fields.items[field].offset;
    expr->record = record;
    expr->field = field;
    return expr;
}

const Expr *member(const Expr *record, int field) {
    Field chosen = record->type->fields.items[field];
    if (record->kind == EXPR_COMPOSE)
        return composed_part(record, field);
    if (record->kind == EXPR_DEREF) {
        const char *name = record->name ? format("%s.%s", record->name, chosen.name) : NULL;
        const Expr *pointer = offset_to_field(operand(record, 0), record->type, field);
        return at(record->span, deref(pointer, chosen.type, align_at(record->align, chosen.offset), name));
    }
    Expr *expr = node(EXPR_MEMBER, chosen.type, EXPRS(record));
    expr->integer = field;
    return expr;
}

/* What a constant table, or a part of one, holds; else null. */
static const Expr *known_contents(const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE)
        return expr->var->storage == STORAGE_CONSTANT ? expr->var->value : NULL;
    if (expr->kind == EXPR_COMPOSE)
        return expr;
    if (expr->kind != EXPR_MEMBER && (expr->kind != EXPR_ELEMENT || operand(expr, 1)->kind != EXPR_CONSTANT))
        return NULL;
    const Expr *whole = known_contents(operand(expr, 0));
    int64_t index = expr->kind == EXPR_MEMBER ? expr->integer : operand(expr, 1)->integer;
    return whole && whole->kind == EXPR_COMPOSE && index >= 0 ? composed_part(whole, index) : NULL;
}

/* glslang would fold arithmetic on such values in double precision, so they must reach the folding here. */
static const Expr *folded_operand(const Expr *expr) {
    const Expr *contents = known_contents(expr);
    return contents ? contents : expr;
}

const Expr *element(const Expr *array, const Expr *index) {
    const Type *type = array->type->element;
    if (array->kind == EXPR_DEREF) {
        const Expr *pointer = offset(operand(array, 0), index, type->size);
        return at(array->span, deref(pointer, type, align_at(array->align, type->size), array->name));
    }
    if (array->kind == EXPR_COMPOSE && index->kind == EXPR_CONSTANT && index->integer >= 0)
        return composed_part(array, index->integer);
    return node(EXPR_ELEMENT, type, EXPRS(array, convert(index, int32_type())));
}

const Expr *with_length(const Expr *element, const Expr *length, const char *name) {
    bool is_in_memory = element->kind == EXPR_DEREF && operand(element, 0)->kind == EXPR_OFFSET;
    if (!is_in_memory && element->kind != EXPR_ELEMENT)
        return element;
    Expr *subscript = duplicate(is_in_memory ? operand(element, 0) : element, sizeof *subscript);
    subscript->name = name;
    if (!is_in_memory)
        return subscript;
    subscript->operands = EXPRS(operand(subscript, 0), operand(subscript, 1), length);
    return at(element->span, deref(subscript, element->type, element->align, element->name));
}

const Expr *part(const Expr *aggregate, int64_t index) {
    return aggregate->type->kind == TYPE_RECORD ? member(aggregate, (int)index)
                                                : element(aggregate, integer_constant(int32_type(), index));
}

const Expr *deref(const Expr *pointer, const Type *type, int align, const char *name) {
    if (pointer->kind == EXPR_ADDRESS && operand(pointer, 0)->type == type)
        return operand(pointer, 0);
    Expr *expr = node(EXPR_DEREF, type, EXPRS(pointer));
    expr->align = align;
    expr->name = name;
    return expr;
}

const Expr *address_of(const Expr *place) {
    return place->kind == EXPR_DEREF ? operand(place, 0) : node(EXPR_ADDRESS, pointer_type(), EXPRS(place));
}

const Expr *offset(const Expr *pointer, const Expr *index, int64_t scale) {
    if (is_constant(index, 0))
        return pointer;
    Expr *expr = node(EXPR_OFFSET, pointer_type(), EXPRS(pointer, index));
    expr->integer = scale;
    return expr;
}

const Expr *offset_bytes(const Expr *pointer, int64_t bytes) {
    return offset(pointer, integer_constant(int64_type(), bytes), 1);
}

const Expr *unary(Op op, const Expr *value) {
    value = folded_operand(value);
    if (value->kind == EXPR_CONSTANT)
        return fold_unary(op, value);
    if (value->kind == EXPR_UNARY && value->op == op)
        return operand(value, 0);
    Expr *expr = node(EXPR_UNARY, value->type, EXPRS(value));
    expr->op = op;
    return expr;
}

/* The one operand that is the result, if the other is neutral or decides it. */
static const Expr *deciding_operand(Op op, const Expr *left, const Expr *right) {
    if (op == OP_AND || op == OP_OR) {
        if (left->kind == EXPR_CONSTANT)
            return is_constant(left, op == OP_AND) ? right : left;
        return is_constant(right, op == OP_AND) ? left : NULL;
    }
    if ((op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY) && is_constant(right, op == OP_MULTIPLY))
        return left;
    return (op == OP_ADD || op == OP_MULTIPLY) && is_constant(left, op == OP_MULTIPLY) ? right : NULL;
}

static bool is_function_address(const Expr *expr) {
    return expr->kind == EXPR_ADDRESS && operand(expr, 0)->var && operand(expr, 0)->var->is_function;
}

/* A global may be weak, and have none. */
static bool is_never_null(const Expr *expr) {
    return expr->kind == EXPR_ADDRESS && root_variable(operand(expr, 0))->storage != STORAGE_GLOBAL;
}

const Expr *binary(Op op, const Expr *left, const Expr *right) {
    left = folded_operand(left);
    right = folded_operand(right);
    const Expr *simpler = deciding_operand(op, left, right);
    if (!simpler && (op == OP_EQUAL || op == OP_NOT_EQUAL) && is_function_address(left) && is_function_address(right))
        simpler = integer_constant(bool_type(), (operand(left, 0)->var == operand(right, 0)->var) == (op == OP_EQUAL));
    if (!simpler && (op == OP_EQUAL || op == OP_NOT_EQUAL) && is_never_null(left) && is_constant(right, 0))
        simpler = integer_constant(bool_type(), op == OP_NOT_EQUAL);
    if (!simpler && left->kind == EXPR_CONSTANT && right->kind == EXPR_CONSTANT)
        simpler = fold_binary(op, left, right);
    if (simpler)
        return simpler;
    Expr *expr = node(EXPR_BINARY, is_comparison(op) ? bool_type() : left->type, EXPRS(left, right));
    expr->op = op;
    return expr;
}

const Expr *select_between(const Expr *condition, const Expr *then, const Expr *otherwise) {
    if (condition->kind == EXPR_CONSTANT)
        return condition->integer ? then : otherwise;
    return node(EXPR_SELECT, then->type, EXPRS(condition, then, otherwise));
}

static bool is_whole(const Type *type) { return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL; }

const Expr *convert(const Expr *value, const Type *type) {
    if (value->type == type)
        return value;
    value = folded_operand(value);
    const Expr *folded = value->kind == EXPR_CONSTANT ? fold_conversion(value, type) : NULL;
    if (folded)
        return folded;
    if (type == bool_type() && is_never_null(value))
        return integer_constant(type, true);
    if (value->kind == EXPR_CONVERT && is_whole(value->type) && is_whole(operand(value, 0)->type) &&
        holds_all_of(value->type, operand(value, 0)->type) && is_whole(type))
        return convert(operand(value, 0), type);
    return node(EXPR_CONVERT, type, EXPRS(value));
}

const Expr *as_uint64(const Expr *value) { return convert(value, integer_type(8, false)); }

const Expr *bitcast(const Expr *value, const Type *type) {
    if (value->type->kind != TYPE_FLOAT && type->kind != TYPE_FLOAT)
        return convert(value, type);
    return value->type == type ? value : node(EXPR_BITCAST, type, EXPRS(value));
}

const Expr *compose(const Type *type, ExprList parts) { return node(EXPR_COMPOSE, type, parts); }

const Expr *call(Function *callee, ExprList arguments, Span span) {
    return NEW(Expr, .kind = EXPR_CALL, .type = callee->result->type, .span = span, .operands = arguments,
               .callee = callee);
}

static const Expr *copy_with_operands(const Expr *expr, ExprList operands) {
    Expr *copy = duplicate(expr, sizeof *expr);
    copy->operands = operands;
    return copy;
}

/* A variable may turn out to be in memory, where its type no longer shows a row's length. */
static const Expr *element_like(const Expr *model, const Expr *array, const Expr *index) {
    if (!model->name || is_constant(index, 0))
        return element(array, index);
    return with_length(element(array, index), integer_constant(int64_type(), array->type->length), model->name);
}

const Expr *with_operands(const Expr *expr, ExprList operands) {
    const Expr **new = operands.items;
    switch (expr->kind) {
    case EXPR_MEMBER: return member(new[0], (int)expr->integer);
    case EXPR_ELEMENT: return element_like(expr, new[0], new[1]);
    case EXPR_ADDRESS: return address_of(new[0]);
    case EXPR_UNARY: return unary(expr->op, new[0]);
    case EXPR_BINARY: return binary(expr->op, new[0], new[1]);
    case EXPR_SELECT: return select_between(new[0], new[1], new[2]);
    case EXPR_CONVERT: return convert(new[0], expr->type);
    case EXPR_CONSTANT:
    case EXPR_VARIABLE:
    case EXPR_DEREF:
    case EXPR_OFFSET:
    case EXPR_BITCAST:
    case EXPR_COMPOSE:
    case EXPR_CALL: break;
    }
    return copy_with_operands(expr, operands);
}

const Stmt *declare(const Var *var) {
    return NEW(Stmt, .kind = STMT_DECLARE, .span = var->span, .target = variable(var));
}

const Stmt *assign(const Expr *target, const Expr *value) {
    return NEW(Stmt, .kind = STMT_ASSIGN, .span = target->span, .target = target, .value = value);
}

const Stmt *if_else(const Expr *condition, Block then, Block otherwise) {
    return NEW(Stmt, .kind = STMT_IF, .span = condition->span, .value = condition, .body = then, .other = otherwise);
}

const Stmt *labelled_block(const Label *label, Block body) {
    return NEW(Stmt, .kind = STMT_BLOCK, .label = label, .body = body);
}

const Stmt *exit_block(const Label *label, Span span) {
    return NEW(Stmt, .kind = STMT_EXIT, .span = span, .label = label);
}

const Stmt *go_to(Label *label, Span span) {
    label->gotos++;
    return NEW(Stmt, .kind = STMT_OPAQUE, .span = span, .jump = label, .effect = EFFECT_ANYTHING,
               .reason = "'goto' leaves it, so its iterations are not known beforehand");
}

const Stmt *label_here(const Label *label, Span span) {
    return NEW(Stmt, .kind = STMT_OPAQUE, .span = span, .jump = label, .is_label = true, .effect = EFFECT_NONE,
               .reason = "a jump from outside leads into it");
}

const Stmt *loop_while(const Expr *test, Block body) {
    return NEW(Stmt, .kind = STMT_LOOP, .span = test->span, .value = test, .body = body);
}

const Expr *define_temporary(Block *out, const char *name, const Expr *value) {
    const Expr *target = variable(new_temporary(name, value->type, value->span));
    PUSH(*out, declare(target->var));
    PUSH(*out, assign(target, value));
    return target;
}

Block block_of(const Stmt *stmt) {
    Block block = {0};
    PUSH(block, stmt);
    return block;
}

void append_block(Block *block, Block more) {
    FOR_EACH (stmt, more)
        PUSH(*block, stmt);
}
