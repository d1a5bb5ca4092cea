/* Messages about the source, in the form that compilers use. */
#ifndef KILN_BASE_DIAGNOSTICS_H
#define KILN_BASE_DIAGNOSTICS_H

#include "base/excerpt.h"
#include "base/warnings.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct {
    Severity severity;
    Span span;
    const char *text;
    const char *name; /* of the warning that it is or was; may be null */
} Message;

typedef struct {
    bool is_off, is_error, is_never_error;
} WarningSetting;

typedef struct {
    const char *program; /* stands for the place where there is none; null for kilnc */
    bool warnings_are_errors, hides_warnings;
    WarningSetting settings[WARNING_COUNT];
    bool has_colour, hides_excerpts;
    bool is_silent; /* the messages are only gathered */
    bool is_holding;
    int first_held;

    int errors;
    LIST(Message) messages; /* notes follow what they belong to */
    Table said;
    Sources sources;
    bool drops_notes; /* the last message was turned off, or had been said before */
} Diagnostics;

PRINTF_LIKE(4) void report(Diagnostics *diagnostics, Severity severity, Span span, const char *pattern, ...);
PRINTF_LIKE(4) void warn(Diagnostics *diagnostics, Warning warning, Span span, const char *pattern, ...);

/* The stages of a translation each go through the whole file. What they report between these two calls comes out at
 * the second, in the order of the source. */
void hold_messages(Diagnostics *diagnostics);
void release_messages(Diagnostics *diagnostics);

const char *warning_name(Warning warning);
const char *severity_name(Severity severity);

/* A fault of Kiln's own. */
PRINTF_LIKE(2) _Noreturn void internal_error(Span span, const char *pattern, ...);

#endif
