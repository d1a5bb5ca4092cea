/* KILN_PROFILE, KILN_VERIFY and KILN_VERIFY_TOLERANCE. */
#ifndef KILN_DEBUGGING_H
#define KILN_DEBUGGING_H

#include "base/base.h"

typedef struct {
    bool verifies;
    double tolerance; /* negative: as the types and the nest suggest */
    kiln_status status;
    Failure failure;
} Debugging;

extern Debugging kiln_debugging;

/* Once, before any call has begun. */
void kiln_read_debugging_variables(void);

#endif
