/* A build's compile_commands.json, read by libclang. */
#ifndef KILN_FRONT_DATABASE_H
#define KILN_FRONT_DATABASE_H

#include "base/text.h"

typedef struct {
    const char *folder, *file; /* where the compiler runs, and the full path of its source */
    StringList words;          /* without the compiler's name */
} BuildCommand;
typedef LIST(BuildCommand) BuildCommandList;

/* Empty if the file in that folder cannot be parsed. */
BuildCommandList read_build_commands(const char *folder);

#endif
