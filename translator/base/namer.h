/* Gives things distinct names in an output language, as close to the user's as that language allows. */
#ifndef KILN_BASE_NAMER_H
#define KILN_BASE_NAMER_H

#include "base/table.h"

typedef struct Namer {
    const struct Namer *outer;             /* its names are avoided too, and its things keep theirs */
    bool (*is_reserved)(const char *name); /* may be null */
    Table names, taken;
} Namer;

/* The same thing always gets the same name. Names never start with "kiln_" unless `wanted` does. */
const char *name_for(Namer *namer, const void *thing, const char *wanted);

#endif
