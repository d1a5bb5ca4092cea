/* Reads C through libclang, and gives its compute functions and their helpers as IR. */
#ifndef KILN_FRONT_FRONT_H
#define KILN_FRONT_FRONT_H

#include "ir/program.h"

typedef struct {
    const char *path;
    StringList flags;        /* for the compiler */
    StringList helper_files; /* searched for functions that have no body in `path` */
    const char *include_folder;
    const char *predefined; /* the compiler's macros, as `cc -dM -E` prints them; null if they are not known */
    bool fast_math, check;
} FrontOptions;

/* Null after an error. Helpers are lowered on demand, so the program must stay open while it is in use. */
Program *open_program(const FrontOptions *options, Diagnostics *diagnostics);
void close_program(Program *program);

#endif
