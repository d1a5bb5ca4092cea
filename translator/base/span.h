/* A position in the source. */
#ifndef KILN_BASE_SPAN_H
#define KILN_BASE_SPAN_H

typedef struct Span {
    const char *file; /* null where there is no source */
    int line, column;
    const struct Span *in_macro; /* where the token is written, if a macro's body put it here */
} Span;

#endif
