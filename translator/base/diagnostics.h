/* Source positions, and messages about them in the form that compilers use. */
#ifndef KILN_BASE_DIAGNOSTICS_H
#define KILN_BASE_DIAGNOSTICS_H

#include "base/table.h"
#include "base/text.h"

typedef struct {
    const char *file; /* null where there is no source */
    int line, column;
} Span;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    bool warnings_are_errors;
    int errors;
    Table said, sources;
    bool repeating; /* the last message had been said before, so its notes are dropped too */
} Diagnostics;

PRINTF_LIKE(4) void report(Diagnostics *diagnostics, Severity severity, Span span, const char *pattern, ...);

/* A fault of Kiln's own. */
PRINTF_LIKE(2) _Noreturn void internal_error(Span span, const char *pattern, ...);

#endif
