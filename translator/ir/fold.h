/* Arithmetic on constants. Each function returns null where C gives no value, or only the device may choose it. */
#ifndef KILN_IR_FOLD_H
#define KILN_IR_FOLD_H

#include "ir/ir.h"

const Expr *fold_unary(Op op, const Expr *value);
const Expr *fold_binary(Op op, const Expr *left, const Expr *right);
const Expr *fold_conversion(const Expr *value, const Type *type);

#endif
