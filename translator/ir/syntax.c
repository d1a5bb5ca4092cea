#include "ir/syntax.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Syntax *syntax;
    Table in_scope;
    VarList open, hoisted;
} Scopes;

static void hoist(Scopes *s, const Var *var) {
    if (!map_get(&s->syntax->hoisted, var))
        PUSH(s->hoisted, var);
    map_set(&s->syntax->hoisted, var, var);
}

static void check_uses(Scopes *s, const Expr *expr) {
    if (expr->kind == EXPR_VARIABLE && expr->var->storage == STORAGE_LOCAL && !map_get(&s->in_scope, expr->var))
        hoist(s, expr->var);
    FOR_EACH (each, expr->operands)
        check_uses(s, each);
}

/* Turning jumps into ifs may leave a declaration in a block that ends before its last use. */
static void check_scopes(Scopes *s, Block block) {
    int outer = s->open.count;
    FOR_EACH (stmt, block) {
        if (stmt->kind == STMT_DECLARE) {
            if (map_get(&s->in_scope, stmt->target->var))
                hoist(s, stmt->target->var);
            map_set(&s->in_scope, stmt->target->var, stmt);
            PUSH(s->open, stmt->target->var);
        } else if (stmt->kind == STMT_LOOP) {
            check_scopes(s, one_pass(stmt));
        } else {
            ExprList own = own_expressions(stmt);
            FOR_EACH (expr, own)
                check_uses(s, expr);
            check_scopes(s, stmt->body);
            check_scopes(s, stmt->other);
        }
    }
    for (; s->open.count > outer; s->open.count--)
        map_set(&s->in_scope, LAST(s->open), NULL);
}

/* Declares those variables that no declaration in the block can serve, but for `known`. */
static void print_hoisted(Syntax *syntax, Block block, VarList known) {
    Scopes scopes = {.syntax = syntax};
    FOR_EACH (var, known)
        map_set(&syntax->hoisted, var, var);
    check_scopes(&scopes, block);
    FOR_EACH (var, scopes.hoisted)
        if (syntax->declaration(syntax, var))
            text_line(syntax->out, "%s;", syntax->declaration(syntax, var));
}

static const char *simple_text(Syntax *s, const Stmt *stmt) {
    if (stmt->kind == STMT_DEVICE) {
        const char *operation = s->device(s, stmt);
        return stmt->target ? format("%s = %s", s->expr(s, stmt->target), operation) : operation;
    }
    if (is_store(stmt))
        return s->store(s, stmt);
    const char *target = s->expr(s, stmt->target);
    return format("%s = %s", target, s->expr(s, stmt->value));
}

static void print_if(Syntax *s, const Stmt *stmt) {
    if (!stmt->body.count)
        stmt = if_else(unary(OP_NOT, stmt->value), stmt->other, stmt->body);
    text_open(s->out, "if (%s)", s->expr(s, stmt->value));
    print_statements(s, stmt->body);
    while (stmt->other.count == 1 && stmt->other.items[0]->kind == STMT_IF) {
        stmt = stmt->other.items[0];
        s->out->indent--;
        text_open(s->out, "} else if (%s)", s->expr(s, stmt->value));
        print_statements(s, stmt->body);
    }
    if (stmt->other.count) {
        text_else(s->out);
        print_statements(s, stmt->other);
    }
    text_close(s->out, "}");
}

static bool is_step(const Stmt *loop) {
    const Stmt *last = loop->body.count ? LAST(loop->body) : NULL;
    if (!last || last->kind != STMT_ASSIGN || last->target->kind != EXPR_VARIABLE ||
        !mentions(loop->value, last->target->var))
        return false;
    VarList declared = declared_variables(loop->body);
    FOR_EACH (var, declared)
        if (mentions(last->value, var))
            return false;
    return true;
}

static void print_loop(Syntax *s, const Stmt *loop) {
    Block body = loop->body;
    const char *first_exit = s->first_exit ? s->first_exit(s, loop) : NULL;
    if (loop->other.count || first_exit) {
        text_open(s->out, "for (;;)");
        if (first_exit)
            text_line(s->out, "if (%s) break;", first_exit);
        print_statements(s, loop->other);
        text_line(s->out, "if (%s)", s->expr(s, unary(OP_NOT, loop->value)));
        text_line(s->out, "    break;");
    } else if (is_step(loop)) {
        const char *test = s->expr(s, loop->value);
        text_open(s->out, "for (; %s; %s)", test, simple_text(s, body.items[--body.count]));
    } else {
        text_open(s->out, "while (%s)", s->expr(s, loop->value));
    }
    print_statements(s, body);
    text_close(s->out, "}");
}

/* Returns whether it printed the next statement too, as the initialiser. */
static bool print_declaration(Syntax *s, const Var *var, const Stmt *next) {
    const char *declaration = map_get(&s->hoisted, var) ? NULL : s->declaration(s, var);
    bool is_initialised = declaration && next && next->kind == STMT_ASSIGN && next->target->kind == EXPR_VARIABLE &&
                          next->target->var == var && !mentions(next->value, var);
    if (is_initialised)
        text_line(s->out, "%s = %s;", declaration, s->expr(s, next->value));
    else if (declaration)
        text_line(s->out, "%s;", declaration);
    return is_initialised;
}

void print_statements(Syntax *s, Block block) {
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        if (s->mark_line && stmt->kind != STMT_EXTENT)
            s->mark_line(s, stmt->span);
        switch (stmt->kind) {
        case STMT_DECLARE:
            i += print_declaration(s, stmt->target->var, i + 1 < block.count ? block.items[i + 1] : NULL);
            break;
        case STMT_ASSIGN:
        case STMT_DEVICE:
        case STMT_UPDATE: text_line(s->out, "%s;", simple_text(s, stmt)); break;
        case STMT_IF: print_if(s, stmt); break;
        case STMT_LOOP: print_loop(s, stmt); break;
        case STMT_BREAK: text_line(s->out, "break;"); break;
        case STMT_EXTENT: break;
        case STMT_CALL:
        case STMT_BLOCK:
        case STMT_EXIT:
        case STMT_OPAQUE: internal_error(stmt->span, "a printer needs normalised IR");
        }
    }
}

void print_function_body(Syntax *s, const Function *function, Block body) {
    const Expr *result = function->result ? variable(function->result) : NULL;
    const Stmt *last = result && body.count ? LAST(body) : NULL;
    if (last && last->kind == STMT_ASSIGN && same_expr(last->target, result)) {
        result = last->value;
        body.count--;
    }
    Block with_result = {0};
    append_block(&with_result, body);
    if (result)
        PUSH(with_result, NEW(Stmt, .kind = STMT_EXTENT, .arguments = EXPRS(result)));
    print_hoisted(s, with_result, function->parameters);
    print_statements(s, body);
    if (result)
        text_line(s->out, "return %s;", s->expr(s, result));
    if (s->mark_line)
        s->mark_line(s, (Span){0});
}

static bool reads_plainly(const Expr *parent, const Expr *child, int index) {
    if (child->kind == EXPR_SELECT || child->kind == EXPR_OFFSET)
        return false;
    if (child->kind != EXPR_BINARY)
        return child->kind != EXPR_UNARY || parent->kind != EXPR_UNARY;
    if (parent->kind != EXPR_BINARY)
        return parent->kind == EXPR_SELECT;
    int inner = op_precedence(child->op), outer = op_precedence(parent->op), sum = op_precedence(OP_ADD);
    if (inner == outer)
        return index == 0 && (inner >= sum || child->op == parent->op) && !is_comparison(child->op);
    if (parent->op == OP_AND || parent->op == OP_OR)
        return is_comparison(child->op);
    return inner > outer && inner >= sum && (outer >= sum || is_comparison(parent->op));
}

const char *operand_text(Syntax *s, const Expr *parent, int index) {
    const char *text = s->expr(s, operand(parent, index));
    return reads_plainly(parent, operand(parent, index), index) ? text : format("(%s)", text);
}

const char *operator_text(Syntax *s, const Expr *expr) {
    const char *first = operand_text(s, expr, 0);
    if (expr->kind == EXPR_UNARY)
        return format("%s%s", op_spelling(expr->op), first);
    const char *second = operand_text(s, expr, 1);
    if (expr->kind == EXPR_BINARY)
        return format("%s %s %s", first, op_spelling(expr->op), second);
    return format("%s ? %s : %s", first, second, operand_text(s, expr, 2));
}

const char *real_digits(const Expr *constant) {
    const char *digits = NULL;
    bool is_float = constant->type->size == 4;
    for (int count = is_float ? 6 : 15; count <= 17; count++) {
        digits = format("%.*g", count, constant->real);
        double read_back = strtod(digits, NULL);
        if (is_float ? (float)read_back == (float)constant->real && strtof(digits, NULL) == (float)read_back
                     : read_back == constant->real)
            break;
    }
    return strpbrk(digits, ".e") ? digits : format("%s.0", digits);
}
