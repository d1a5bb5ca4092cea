#include "cpu/c_writer.h"

#include "ir/walk.h"
#include "passes/passes.h"

static const char *variable_text(CWriter *w, const Var *var) {
    const char *outer = w->outer_variable ? w->outer_variable(w, var) : NULL;
    if (outer)
        return outer;
    return var->storage == STORAGE_CONSTANT ? c_table(w->file, var) : name_for(&w->names, var, var->name);
}

static const char *peek_function(CFile *file, const Type *type, bool is_poke) {
    const char *name = NULL, *value_type = c_type(file, type);
    if (!claim_global(file, format("%s_%s", is_poke ? "poke" : "peek", type->name), type, &name))
        return name;
    if (is_poke)
        text_line(&file->text, "static void %s(char *at, %s value) { kiln_rt_poke(at, &value, sizeof value); }", name,
                  value_type);
    else
        text_line(&file->text,
                  "static %s %s(const char *at) { %s value; kiln_rt_peek(&value, at, sizeof value); return value; }",
                  value_type, name, value_type);
    return name;
}

static const char *step_text(CWriter *w, const Expr *offset) {
    if (offset->record)
        return offset->integer ? format(" + %ld", offset->integer) : "";
    const char *index = c_expr(w, convert(operand(offset, 1), int64_type()));
    return offset->integer == 1 ? format(" + (%s)", index) : format(" + %ld * (%s)", offset->integer, index);
}

/* An address that is used stays a pointer throughout, which lets the compiler vectorise. */
static const char *address_text(CWriter *w, const Expr *pointer) {
    if (pointer->kind != EXPR_OFFSET)
        return c_expr(w, pointer);
    const char *base = operand(pointer, 0)->kind == EXPR_OFFSET ? address_text(w, operand(pointer, 0))
                                                                : operand_text(&w->syntax, pointer, 0);
    return format("%s%s", base, step_text(w, pointer));
}

static const char *memory_text(CWriter *w, const Expr *place) {
    const char *pointer = address_text(w, operand(place, 0));
    if (w->peeks)
        return format("%s(%s)", peek_function(w->file, place->type, false), pointer);
    return format("((%s *)(%s))->kiln_stored", c_memory_type(w->file, place->type, place->align), pointer);
}

static const char *store_text(Syntax *syntax, const Stmt *stmt) {
    CWriter *w = (CWriter *)syntax;
    if (stmt->kind == STMT_UPDATE)
        return update_text(w, stmt);
    const char *value = c_expr(w, stmt->value);
    if (!w->peeks)
        return format("%s = %s", memory_text(w, stmt->target), value);
    const char *pointer = c_expr(w, operand(stmt->target, 0));
    return format("%s(%s, %s)", peek_function(w->file, stmt->target->type, true), pointer, value);
}

/* By way of an integer, since a scan counts a pointer's steps from null. */
static const char *offset_text(CWriter *w, const Expr *expr) {
    const char *step = step_text(w, expr);
    return format("(kiln_g_pointer)((kiln_u64)(%s)%s)", c_expr(w, operand(expr, 0)), step);
}

static const char *conversion_text(CWriter *w, const Expr *expr) {
    const Type *from = operand(expr, 0)->type;
    bool is_resized = (from == pointer_type()) != (expr->type == pointer_type()) && from->size != expr->type->size &&
                      expr->type != bool_type();
    const char *value = operand_text(&w->syntax, expr, 0);
    return format("(%s)%s%s", c_type(w->file, expr->type), is_resized ? "(kiln_i64)" : "", value);
}

static const char *bitcast_text(CWriter *w, const Expr *expr) {
    const char *value = c_expr(w, operand(expr, 0));
    return format("((union { %s kiln_from; %s kiln_to; }){%s}).kiln_to", c_type(w->file, operand(expr, 0)->type),
                  c_type(w->file, expr->type), value);
}

static const char *composition_text(CWriter *w, const Expr *expr) {
    StringList parts = {0};
    FOR_EACH (each, expr->operands) {
        const char *value = c_expr(w, each);
        PUSH(parts,
             expr->type->kind == TYPE_ARRAY ? value : format(".%s = %s", c_field(w->file, expr->type, each_at), value));
    }
    return format(expr->type->kind == TYPE_ARRAY ? "(%s){{%s}}" : "(%s){%s}", c_type(w->file, expr->type),
                  join(parts, ", "));
}

static const char *call_text(CWriter *w, const Expr *expr) {
    StringList arguments = {0};
    FOR_EACH (each, expr->operands)
        PUSH(arguments, c_expr(w, each));
    return format("%s(%s)", c_function(w->file, expr->callee), join(arguments, ", "));
}

static const char *part_text(CWriter *w, const Expr *expr) {
    const char *whole = operand_text(&w->syntax, expr, 0);
    if (expr->kind == EXPR_MEMBER)
        return format("%s.%s", whole, c_field(w->file, operand(expr, 0)->type, expr->integer));
    return format("%s.kiln_at[%s]", whole, c_expr(w, operand(expr, 1)));
}

/* A prologue works out addresses that C may never have come to. */
static const char *binary_text(CWriter *w, const Expr *expr) {
    if (!w->peeks || !is_risky_division(expr))
        return operator_text(&w->syntax, expr);
    const Expr *zero = zero_of(expr->type), *divisor = operand(expr, 1);
    const char *by_minus_one = c_expr(w, expr->op == OP_DIVIDE ? unary(OP_NEGATE, operand(expr, 0)) : zero);
    const char *division = operator_text(&w->syntax, expr), *text = operand_text(&w->syntax, expr, 1);
    return divisor->type->is_signed ? format("(%s == 0 ? 0 : %s == -1 ? %s : %s)", text, text, by_minus_one, division)
                                    : format("(%s == 0 ? 0 : %s)", text, division);
}

const char *c_expr(CWriter *w, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CONSTANT: return c_constant(w->file, expr);
    case EXPR_VARIABLE: return variable_text(w, expr->var);
    case EXPR_MEMBER:
    case EXPR_ELEMENT: return part_text(w, expr);
    case EXPR_DEREF: return memory_text(w, expr);
    case EXPR_ADDRESS: return format("(char *)&%s", c_expr(w, operand(expr, 0)));
    case EXPR_OFFSET: return offset_text(w, expr);
    case EXPR_BINARY: return binary_text(w, expr);
    case EXPR_UNARY:
    case EXPR_SELECT: return operator_text(&w->syntax, expr);
    case EXPR_CONVERT: return conversion_text(w, expr);
    case EXPR_BITCAST: return bitcast_text(w, expr);
    case EXPR_COMPOSE: return composition_text(w, expr);
    case EXPR_CALL: break;
    }
    return call_text(w, expr);
}

static const char *expr_text(Syntax *syntax, const Expr *expr) { return c_expr((CWriter *)syntax, expr); }

static const char *declaration_text(Syntax *syntax, const Var *var) {
    CWriter *w = (CWriter *)syntax;
    if (var->storage != STORAGE_LOCAL || (w->outer_variable && w->outer_variable(w, var)))
        return NULL;
    const char *type = c_type(w->file, var->type);
    if (var->align > var->type->align)
        type = format("__attribute__((__aligned__(%d))) %s", var->align, type);
    return format("%s %s", type, variable_text(w, var));
}

static const char *device_text(Syntax *syntax, const Stmt *stmt) { return c_operation((CWriter *)syntax, stmt); }

void mark_line(CWriter *w, Span span) {
    bool is_host_code = w->outer_variable && !w->nest;
    if (is_host_code || (!span.file && !w->marked_file))
        return;
    text_line(w->syntax.out, "#line %d%s", span.file ? span.line : 1,
              span.file == w->marked_file ? "" : format(" %s", quoted(span.file ? span.file : "<kilnc>")));
    w->marked_file = span.file;
}

static void mark_statement(Syntax *syntax, Span span) { mark_line((CWriter *)syntax, span); }

CWriter new_c_writer(CFile *file, Text *out) {
    return (CWriter){.syntax = {.out = out,
                                .expr = expr_text,
                                .declaration = declaration_text,
                                .store = store_text,
                                .device = device_text,
                                .mark_line = mark_statement},
                     .file = file,
                     .names.is_reserved = is_reserved_in_c};
}

const char *c_function(CFile *file, Function *function) {
    const char *name = function->builtin;
    if (name || !claim_global(file, function->name, function, &name))
        return name;
    normalise_function(function);
    Text text = {0};
    CWriter w = new_c_writer(file, &text);
    StringList parameters = {0};
    FOR_EACH (var, function->parameters)
        PUSH(parameters, declaration_text(&w.syntax, var));
    text_open(&text, "static __inline__ %s %s(%s)", c_type(file, function->result->type), name,
              parameters.count ? join(parameters, ", ") : "void");
    print_function_body(&w.syntax, function, function->body);
    text_close(&text, "}");
    text_add(&file->text, text_string(&text));
    return name;
}
