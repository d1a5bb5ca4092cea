/* The IR's functions and expressions in GLSL. */
#include "glsl/module.h"
#include "ir/walk.h"
#include "passes/passes.h"

#include <math.h>
#include <string.h>

enum { MOST_HIDDEN_ZEROS = 256 };

typedef struct {
    Syntax syntax;
    Module *m;
    const Function *function;
    Namer names;
} Writer;

static const char *expr_text(Syntax *syntax, const Expr *expr);

static const char *text_of(Writer *w, const Expr *expr) { return expr_text(&w->syntax, expr); }

static bool has_half(const Expr *value) {
    FOR_EACH (each, value->operands)
        if (has_half(each))
            return true;
    return value->kind == EXPR_CONVERT;
}

/* It takes no room unless its schedule is the one that runs. */
static const char *schedules_array_text(Module *m, const Var *var) {
    const char *type = glsl_type(m, var->type->element), *name = name_for(&m->names, var, var->name);
    int stem = (int)strcspn(type, "[");
    text_line(&m->globals, "shared %.*s %s[kiln_schedule == %d ? %ld : 1]%s;", stem, type, name, m->schedule,
              var->type->length, type + stem);
    return name;
}

static const char *shared_text(Module *m, const Var *var) {
    if (map_get(&m->names.names, var))
        return name_for(&m->names, var, var->name);
    if (!m->nest->grid)
        return schedules_array_text(m, var);
    const Expr *length = shared_variable(m->nest, var)->length;
    const char *type = glsl_type(m, length ? var->type->element : var->type),
               *name = name_for(&m->names, var, var->name);
    text_line(&m->globals, "shared %s %s%s;", type, name, length ? format("[%s]", count_text(m, length)) : "");
    return name;
}

static const char *variable_text(Writer *w, const Var *var) {
    Module *m = w->m;
    if (var->storage == STORAGE_SHARED)
        return shared_text(m, var);
    if (var->storage != STORAGE_CONSTANT)
        return name_for(&w->names, var, var->name);
    if (has_half(var->value)) { /* GLSL cannot work these out as constants */
        Function *table = map_get(&m->sites, var);
        if (!table) {
            map_set(&m->sites, var,
                    table = NEW(Function, .name = var->name, .result = new_temporary("table", var->type, var->span)));
            table->body = block_of(assign(variable(table->result), var->value));
        }
        return format("%s()", glsl_function(m, table));
    }
    if (!map_get(&m->names.names, var)) {
        const char *type = glsl_type(m, var->type), *value = constant_text(m, var->value);
        text_line(&m->globals, "const %s %s = %s;", type, name_for(&m->names, var, var->name), value);
    }
    return name_for(&m->names, var, var->name);
}

static const char *real_bits_text(const Expr *constant) {
    if (constant->type->size == 8) {
        uint64_t bits = 0;
        memcpy(&bits, &constant->real, sizeof bits);
        return format("uint64BitsToDouble(0x%lxul)", bits);
    }
    uint32_t bits = 0;
    memcpy(&bits, &(float){(float)constant->real}, sizeof bits);
    return format("uintBitsToFloat(0x%xu)", bits);
}

static const char *scalar_text(Writer *w, const Expr *constant) {
    if (constant->type->kind != TYPE_FLOAT || is_half(constant->type))
        return constant_text(w->m, constant);
    /* Drivers fold `x * 0` to 0 whatever x is, and take -0 for 0 in `c ? 1 : -0`, so they must not see these. */
    if (constant->real == 0 && !w->function->is_library && !w->m->plan->options.fast_math) {
        const char *zero = constant->type->size == 4 ? "kiln_zero" : "double(kiln_zero)";
        return signbit(constant->real) ? format("(-%s)", zero) : zero;
    }
    if (isnan(constant->real) || (constant->real == 0 && signbit(constant->real)))
        return real_bits_text(constant);
    return constant_text(w->m, constant);
}

/* What an EXPR_OFFSET adds, with its operator. */
static const char *distance_text(Writer *w, const Expr *expr) {
    const Expr *index = operand(expr, 1);
    if (index->kind != EXPR_CONSTANT)
        return format(" + %suint64_t(%s)", expr->integer == 1 ? "" : format("%ldul * ", expr->integer),
                      text_of(w, index));
    int64_t bytes = (int64_t)((uint64_t)index->integer * (uint64_t)expr->integer);
    return bytes ? format(" %c %luul", bytes < 0 ? '-' : '+', bytes < 0 ? 0 - (uint64_t)bytes : (uint64_t)bytes) : "";
}

static const char *near_address_text(Writer *w, const Expr *pointer) {
    const char *sum = "";
    for (; pointer->kind == EXPR_OFFSET; pointer = operand(pointer, 0))
        sum = format("%s%s", distance_text(w, pointer), sum);
    sum = starts_with(sum, " + ") ? sum + strlen(" + ") : format("0ul%s", sum);
    return format("%s + %s(%s)", variable_text(w, pointer->var), offset_function(w->m), sum);
}

static const char *address_text(Writer *w, const Expr *place, bool with_shift) {
    if (with_shift && may_be_near(w->m, place))
        return near_address_text(w, operand(place, 0));
    const char *pointer = text_of(w, operand(place, 0));
    if (!place->var || !with_shift || !is_in_buffers(place->space))
        return pointer;
    return format(operand(place, 0)->kind == EXPR_SELECT ? "(%s) + %s" : "%s + %s", pointer,
                  variable_text(w, place->var));
}

static const char *lookup_text(Writer *w, const Expr *place) {
    return place->space == SPACE_ANY ? lookup_arguments(w->m, place) : "";
}

static const char *load_text(Writer *w, const Expr *place) {
    const char *address = address_text(w, place, true),
               *function = load_function(w->m, place->type, place->align, place->space);
    return format("%s(%s%s)", function, address, lookup_text(w, place));
}

static const char *store_text(Syntax *syntax, const Stmt *stmt) {
    Writer *w = (Writer *)syntax;
    const Expr *place = stmt->target;
    const char *address = address_text(w, place, stmt->kind != STMT_UPDATE), *value = text_of(w, stmt->value);
    const char *function = stmt->kind == STMT_UPDATE ? update_function(w->m, stmt)
                                                     : store_function(w->m, place->type, place->align, place->space);
    return format("%s(%s, %s%s)", function, address, value, lookup_text(w, place));
}

static const char *device_text(Syntax *syntax, const Stmt *stmt) {
    Writer *w = (Writer *)syntax;
    StringList arguments = {0};
    FOR_EACH (each, stmt->arguments)
        PUSH(arguments, stmt->device == DEVICE_ATOMIC && each_at == 0 ? address_text(w, each, true) : text_of(w, each));
    if (stmt->device != DEVICE_ATOMIC)
        return operation_text(w->m, stmt, arguments);
    const Expr *place = stmt->arguments.items[0];
    if (arguments.count < 3)
        PUSH(arguments, constant_text(w->m, zero_of(place->type)));
    const char *function = atomic_function(w->m, stmt);
    return format("%s(%s%s)", function, join(arguments, ", "), lookup_text(w, place));
}

static const char *offset_text(Writer *w, const Expr *expr) {
    const char *pointer =
        operand(expr, 0)->kind == EXPR_OFFSET ? text_of(w, operand(expr, 0)) : operand_text(&w->syntax, expr, 0);
    return format("%s%s", pointer, distance_text(w, expr));
}

/* GLSL leaves % undefined for negative operands. */
static const char *remainder_text(Writer *w, const Expr *expr) {
    const char *name = NULL, *type = glsl_type(w->m, expr->type), *left = text_of(w, operand(expr, 0));
    if (claim_name(w->m, format("remainder_%s", type), &name))
        text_line(&w->m->functions, "%s %s(%s a, %s b) { return a - a / b * b; }", type, name, type, type);
    return format("%s(%s, %s)", name, left, text_of(w, operand(expr, 1)));
}

/* `&&` and `||` would be branches, and hide from the driver what a thread's iterations have in common. In prepared
 * code, what they skip does no harm. */
static const char *eager_logic_text(Writer *w, const Expr *expr) {
    const char *left = text_of(w, operand(expr, 0));
    return format("%s(bvec2(%s, %s))", expr->op == OP_AND ? "all" : "any", left, text_of(w, operand(expr, 1)));
}

static const char *binary_text(Writer *w, const Expr *expr) {
    if ((expr->op == OP_AND || expr->op == OP_OR) && w->function == w->m->shader.schedules.tiles.function)
        return eager_logic_text(w, expr);
    if (expr->op == OP_REMAINDER && expr->type->is_signed)
        return remainder_text(w, expr);
    if (is_comparison(expr->op) && operand(expr, 1)->kind == EXPR_CONSTANT && operand(expr, 1)->real == 0)
        return format("%s %s %s", operand_text(&w->syntax, expr, 0), op_spelling(expr->op),
                      constant_text(w->m, operand(expr, 1)));
    return operator_text(&w->syntax, expr);
}

static const char *conversion_text(Writer *w, const Expr *expr) {
    const Expr *value = operand(expr, 0);
    const char *text = text_of(w, value), *to = glsl_type(w->m, expr->type);
    if (expr->type->kind == TYPE_BOOL)
        return format("((%s) != %s)", text, constant_text(w->m, zero_of(value->type)));
    if (value->type->kind == TYPE_BOOL && expr->type->size != 4)
        return format("%s(int(%s))", to, text);
    return equal(to, glsl_type(w->m, value->type)) ? format("(%s)", text) : format("%s(%s)", to, text);
}

static const char *bitcast_text(Writer *w, const Expr *expr) {
    const Type *from = operand(expr, 0)->type, *to = expr->type;
    const char *text = text_of(w, operand(expr, 0));
    if (to->size == 2)
        return format("%s(%s)", glsl_type(w->m, to), text);
    if (to->kind == TYPE_FLOAT)
        return format(to->size == 4 ? "uintBitsToFloat(uint(%s))" : "uint64BitsToDouble(uint64_t(%s))", text);
    return format("%s(%s(%s))", glsl_type(w->m, to), from->size == 4 ? "floatBitsToUint" : "doubleBitsToUint64", text);
}

static StringList operand_texts(Writer *w, const Expr *expr) {
    StringList texts = {0};
    FOR_EACH (each, expr->operands)
        PUSH(texts, text_of(w, each));
    return texts;
}

static const char *composition_text(Writer *w, const Expr *expr) {
    StringList parts = operand_texts(w, expr);
    /* Drivers keep small aggregates in registers, and would then see their zeros. */
    while (leaf_count(expr->type) <= MOST_HIDDEN_ZEROS && parts.count < part_count(expr->type))
        PUSH(parts, text_of(w, zero_of(part_of(expr->type, parts.count).type)));
    return construct(w->m, expr->type, parts);
}

static const char *call_text(Writer *w, const Expr *expr) {
    const char *arguments = join(operand_texts(w, expr), ", ");
    return format("%s(%s)", glsl_function(w->m, expr->callee), arguments);
}

static const char *element_text(Writer *w, const Expr *expr) {
    const char *array = operand_text(&w->syntax, expr, 0);
    const Expr *index = operand(expr, 1);
    /* Dead code may index out of range, which is an error in GLSL. */
    bool is_outside =
        index->kind == EXPR_CONSTANT && (index->integer < 0 || index->integer >= operand(expr, 0)->type->length);
    return format("%s[%s]", array, is_outside ? "0" : text_of(w, index));
}

static const char *expr_text(Syntax *syntax, const Expr *expr) {
    Writer *w = (Writer *)syntax;
    switch (expr->kind) {
    case EXPR_CONSTANT: return scalar_text(w, expr);
    case EXPR_VARIABLE: return variable_text(w, expr->var);
    case EXPR_MEMBER: return part_text(w->m, operand_text(syntax, expr, 0), operand(expr, 0)->type, expr->integer);
    case EXPR_ELEMENT: return element_text(w, expr);
    case EXPR_DEREF: return load_text(w, expr);
    case EXPR_OFFSET: return offset_text(w, expr);
    case EXPR_BINARY: return binary_text(w, expr);
    case EXPR_UNARY:
    case EXPR_SELECT: return operator_text(syntax, expr);
    case EXPR_CONVERT: return conversion_text(w, expr);
    case EXPR_BITCAST: return bitcast_text(w, expr);
    case EXPR_COMPOSE: return composition_text(w, expr);
    case EXPR_CALL: return call_text(w, expr);
    case EXPR_ADDRESS: break;
    }
    internal_error(expr->span, "an address is left in a shader");
}

static const char *declaration_text(Syntax *syntax, const Var *var) {
    Writer *w = (Writer *)syntax;
    const char *type = glsl_type(w->m, var->type);
    return format("%s %s", type, variable_text(w, var));
}

static const char *first_exit_text(Syntax *syntax, const Stmt *loop) {
    return second_exit_text(((Writer *)syntax)->m, loop);
}

static void mark_line(Syntax *syntax, Span span) {
    if (span.file)
        text_line(syntax->out, "//@ %d %s", span.line, quoted(span.file));
}

static const char *function_text(Module *m, const Function *function, Block body) {
    Text text = {0};
    Writer w = {{.out = &text,
                 .expr = expr_text,
                 .declaration = declaration_text,
                 .store = store_text,
                 .device = device_text,
                 .first_exit = first_exit_text,
                 .mark_line = m->plan->options.marks_lines ? mark_line : NULL},
                m,
                function,
                {.outer = &m->names, .is_reserved = is_reserved_in_glsl}};
    StringList parameters = {0};
    FOR_EACH (var, function->parameters)
        PUSH(parameters, function->glsl && *var->name ? format("%s %s", glsl_type(m, var->type), var->name)
                                                      : declaration_text(&w.syntax, var));
    const char *result = function->result ? glsl_type(m, function->result->type) : "void";
    text_open(&text, "%s %s(%s)", result, name_for(&m->names, function, function->name), join(parameters, ", "));
    if (function->glsl)
        text_line(&text, "%s", function->glsl);
    else
        print_function_body(&w.syntax, function, body);
    text_close(&text, "}");
    return text_string(&text);
}

const char *glsl_function(Module *m, Function *function) {
    const char *name = map_get(&m->names.names, function);
    if (name)
        return name;
    name = name_for(&m->names, function, function->builtin ? function->name + strlen("kiln_dev_") : function->name);
    if (!function->glsl)
        normalise_function(function);
    Block body = function->glsl ? (Block){0} : lower_for_glsl(m, function);
    m->loops |= function->glsl || find_stmt(body, STMT_LOOP);
    /* The first time adds all that it needs to the module, so that the second keeps its variables clear of their names.
     */
    function_text(m, function, body);
    const char *text = function_text(m, function, body);
    text_line(&m->functions, "%s", "");
    text_add(&m->functions, text);
    if (function->glsl)
        PUSH(m->shader.verbatim, (Verbatim){function, text});
    return name;
}
