#include "ir/ir.h"

#define KILN_OPERATOR_ROW(name, spelling, precedence) {spelling, precedence},
static const struct {
    const char *spelling;
    int precedence;
} operators[] = {KILN_OPERATORS(KILN_OPERATOR_ROW)};

const char *op_spelling(Op op) { return operators[op].spelling; }

int op_precedence(Op op) { return operators[op].precedence; }

bool is_comparison(Op op) { return op >= OP_LESS && op <= OP_NOT_EQUAL; }
