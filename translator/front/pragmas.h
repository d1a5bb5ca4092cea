/* The pragmas in a compute function. They are read from the text: with -fopenmp, libclang hides their loops. */
#ifndef KILN_FRONT_PRAGMAS_H
#define KILN_FRONT_PRAGMAS_H

#include "front/unit.h"

typedef struct {
    TextRange text;
    bool asserts_loop; /* the next loop's iterations may run in any order */
    bool opens_region; /* variables declared in the next statement are private */
    bool synchronises; /* the loops around it rely on more than independence */
    bool is_atomic;    /* or only on the next statement being one step */
    int depth;         /* of the loops that it asserts */
    StringList privates;
    StringList copied; /* each thread has its own, which starts as, or ends in, the shared one */
} Pragma;
typedef LIST(Pragma) PragmaList;

/* Those of OpenMP and OpenACC, and those that must stand right before a loop, in the order of the text. */
PragmaList find_pragmas(Front *front, CXCursor body, TextRange text);

#endif
