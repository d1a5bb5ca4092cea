/* What printing normalised IR as C and as GLSL have in common: statements, declarations and parentheses. */
#ifndef KILN_IR_SYNTAX_H
#define KILN_IR_SYNTAX_H

#include "ir/ir.h"

typedef struct Syntax {
    Text *out;
    const char *(*expr)(struct Syntax *syntax, const Expr *expr);
    /* Such as "float sum"; null if the variable is declared elsewhere. */
    const char *(*declaration)(struct Syntax *syntax, const Var *var);
    /* A store or an update, without its semicolon. */
    const char *(*store)(struct Syntax *syntax, const Stmt *stmt);
    /* The value of a STMT_DEVICE, or the call that does it. */
    const char *(*device)(struct Syntax *syntax, const Stmt *stmt);
    /* May be null. Says where in the source the next statement comes from, which may be nowhere. */
    void (*mark_line)(struct Syntax *syntax, Span span);
    /* May be null, or give null. One more condition on which to leave the loop, tested before all else in a pass. */
    const char *(*first_exit)(struct Syntax *syntax, const Stmt *loop);
    Table hoisted; /* variables that are declared at the top */
} Syntax;

void print_statements(Syntax *syntax, Block block);
void print_function_body(Syntax *syntax, const Function *function, Block body);

/* An operand of a unary, binary or conditional operator, in parentheses where a reader would want them. */
const char *operand_text(Syntax *syntax, const Expr *parent, int index);
const char *operator_text(Syntax *syntax, const Expr *expr);
/* Enough digits to give the same number back, and a point or an exponent. It must be finite. */
const char *real_digits(const Expr *constant);

#endif
