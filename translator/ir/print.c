#include "ir/print.h"

#include "base/namer.h"
#include "ir/build.h"
#include "ir/device.h"

typedef struct {
    Text *out;
    Namer names;
} Printer;

static const char *expr_text(Printer *p, const Expr *expr);

static const char *list_text(Printer *p, ExprList list) {
    StringList parts = {0};
    FOR_EACH (expr, list)
        PUSH(parts, expr_text(p, expr));
    return join(parts, ", ");
}

static const char *var_text(Printer *p, const Var *var) {
    return format("%s%s", var->storage == STORAGE_ARGUMENT ? "$" : "", name_for(&p->names, var, var->name));
}

static const char *deref_text(Printer *p, const Expr *expr) {
    static const char *const spaces[] = {[SPACE_DIRECT] = "memory",
                                         [SPACE_COHERENT] = "coherent",
                                         [SPACE_FRAME] = "frame",
                                         [SPACE_ANY] = "any",
                                         [SPACE_SHARED] = "shared"};
    const char *shift = expr->var ? format(" + %s", var_text(p, expr->var)) : "";
    return format("%s.%s[%s%s]", spaces[expr->space], expr->type->name, expr_text(p, operand(expr, 0)), shift);
}

static const char *constant_text(const Expr *expr) {
    if (expr->type->kind == TYPE_FLOAT)
        return format("%.*g:%s", expr->type->size == 8 ? 17 : 9, expr->real, expr->type->name);
    return expr->type == int32_type() ? format("%ld", expr->integer)
                                      : format("%ld:%s", expr->integer, expr->type->name);
}

static const char *expr_text(Printer *p, const Expr *expr) {
    if (expr->kind == EXPR_DEREF)
        return deref_text(p, expr);
    if (expr->kind == EXPR_COMPOSE || expr->kind == EXPR_CALL)
        return format("%s(%s)", expr->callee ? expr->callee->name : expr->type->name, list_text(p, expr->operands));
    const char *text[3] = {"", "", ""};
    FOR_EACH (each, expr->operands)
        text[each_at] = expr_text(p, each);
    switch (expr->kind) {
    case EXPR_CONSTANT: return constant_text(expr);
    case EXPR_VARIABLE: return var_text(p, expr->var);
    case EXPR_MEMBER: return format("%s.%s", text[0], part_of(operand(expr, 0)->type, expr->integer).name);
    case EXPR_ELEMENT: return format("%s[%s]", text[0], text[1]);
    case EXPR_ADDRESS: return format("&%s", text[0]);
    case EXPR_OFFSET:
        return expr->record ? format("%s + %ld", text[0], expr->integer)
                            : format("%s + %ld * %s", text[0], expr->integer, text[1]);
    case EXPR_UNARY: return format("%s%s", op_spelling(expr->op), text[0]);
    case EXPR_BINARY: return format("(%s %s %s)", text[0], op_spelling(expr->op), text[1]);
    case EXPR_SELECT: return format("(%s ? %s : %s)", text[0], text[1], text[2]);
    case EXPR_CONVERT: return format("%s(%s)", expr->type->name, text[0]);
    case EXPR_BITCAST: return format("bits.%s(%s)", expr->type->name, text[0]);
    case EXPR_DEREF:
    case EXPR_COMPOSE:
    case EXPR_CALL: break;
    }
    return "";
}

static void print_block(Printer *p, Block block);

static void print_if(Printer *p, const Stmt *stmt) {
    text_open(p->out, "if %s", expr_text(p, stmt->value));
    print_block(p, stmt->body);
    if (stmt->other.count) {
        text_else(p->out);
        print_block(p, stmt->other);
    }
    text_close(p->out, "}");
}

static void print_loop(Printer *p, const Stmt *stmt) {
    text_open(p->out, "loop");
    print_block(p, stmt->other);
    text_line(p->out, "while %s", expr_text(p, stmt->value));
    print_block(p, stmt->body);
    text_close(p->out, "}");
}

static void print_labelled(Printer *p, const Stmt *stmt) {
    text_open(p->out, "%s", stmt->label ? name_for(&p->names, stmt->label, "block") : "");
    print_block(p, stmt->body);
    text_close(p->out, "}");
}

static void print_stmt(Printer *p, const Stmt *stmt) {
    const char *target = stmt->target ? expr_text(p, stmt->target) : "_";
    switch (stmt->kind) {
    case STMT_DECLARE: text_line(p->out, "var %s: %s", target, stmt->target ? stmt->target->type->name : ""); break;
    case STMT_ASSIGN: text_line(p->out, "%s = %s", target, expr_text(p, stmt->value)); break;
    case STMT_UPDATE:
        text_line(p->out, "atomic %s %s= %s", target, op_spelling(stmt->op), expr_text(p, stmt->value));
        break;
    case STMT_CALL: text_line(p->out, "%s = %s(%s)", target, stmt->callee->name, list_text(p, stmt->arguments)); break;
    case STMT_IF: print_if(p, stmt); break;
    case STMT_LOOP: print_loop(p, stmt); break;
    case STMT_BREAK: text_line(p->out, "break"); break;
    case STMT_BLOCK: print_labelled(p, stmt); break;
    case STMT_EXIT: text_line(p->out, "exit %s", name_for(&p->names, stmt->label, "block")); break;
    case STMT_EXTENT: text_line(p->out, "extent(%s)", list_text(p, stmt->arguments)); break;
    case STMT_DEVICE:
        text_line(p->out, "%s = %s.%d(%s)", target, device_op_name(stmt->device), stmt->variant,
                  list_text(p, stmt->arguments));
        break;
    case STMT_OPAQUE: text_line(p->out, "%s = host(%s)", target, list_text(p, stmt->arguments)); break;
    }
}

static void print_block(Printer *p, Block block) {
    FOR_EACH (stmt, block)
        print_stmt(p, stmt);
}

void print_ir_function(Text *out, const Function *function) {
    Printer p = {.out = out};
    StringList parameters = {0};
    FOR_EACH (var, function->parameters)
        PUSH(parameters, format("%s: %s", var_text(&p, var), var->type->name));
    const Var *result = function->result;
    text_open(out, "function %s(%s)%s", function->name, join(parameters, ", "),
              result ? format(" -> %s: %s", var_text(&p, result), result->type->name) : "");
    print_block(&p, function->body);
    text_close(out, "}");
}
