/* Checks the rules that ir.h states. A broken one ends the translation, naming the step that made the tree. */
#ifndef KILN_IR_VERIFY_H
#define KILN_IR_VERIFY_H

#include "ir/ir.h"

void verify(Block block, const char *maker);

#endif
