/* Steps over pieces of C source text, which ends in a null byte. Each function returns the offset after the piece. */
#ifndef KILN_BASE_SCAN_H
#define KILN_BASE_SCAN_H

#include <stdbool.h>
#include <stddef.h>

/* White space, comments and line splices. */
size_t skip_blank(const char *text, size_t at);
/* A name, a literal, a comment or a single character. */
size_t skip_token(const char *text, size_t at);
/* From an opening parenthesis to its partner. */
size_t skip_brackets(const char *text, size_t at);
/* The rest of a directive, without its newline. */
size_t skip_directive(const char *text, size_t at);

/* The token that starts here, without the line splices in it. */
const char *token_text(const char *text, size_t at);
bool is_token(const char *text, size_t at, const char *word);
/* Whether only spaces and tabs precede this place on its line. */
bool starts_line(const char *text, size_t at);

#endif
