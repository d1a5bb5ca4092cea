/* The IR as text, for --emit=ir. */
#ifndef KILN_IR_PRINT_H
#define KILN_IR_PRINT_H

#include "ir/ir.h"

void print_ir_function(Text *out, const Function *function);

#endif
