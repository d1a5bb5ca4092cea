/* The compiler's flags that change what a source means, and so must reach libclang. */
#ifndef KILN_DRIVER_COMPILER_FLAGS_H
#define KILN_DRIVER_COMPILER_FLAGS_H

#include "driver/command.h"
#include "driver/options.h"

/* Relative paths start in `folder`, or in the current one if that is null. Returns false if the flag is ignored. */
bool use_compiler_flag(Options *options, CommandArgument flag, const char *folder, Diagnostics *diagnostics);
void use_compiler_flags(Options *options, StringList words, const char *folder, Diagnostics *diagnostics);

#endif
