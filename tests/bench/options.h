/* What the command line asks for. Words choose tables, rows, peers and memory paths; a kind with no word is taken
 * whole. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

typedef enum {
    FULL,
    SHORT, /* smaller sizes and fewer turns, for tuning */
    QUICK  /* tiny sizes and one run: only the results count */
} Effort;

typedef struct {
    Effort effort;
    int bits;          /* the size of every row; 0 for each one's own */
    const char *chart; /* a file to write, or null */
} Options;

extern Options options;

typedef enum { TABLE_WORD, ROW_WORD, PEER_WORD, PATH_WORD, WORD_KINDS } WordKind;

/* Before parsing. The name must last. */
void offer_word(WordKind kind, const char *name);
/* Exits with the usage if an argument makes no sense. */
void parse_options(int argc, char **argv);
bool is_chosen(WordKind kind, const char *name);
/* Whether a word of this kind was given. */
bool is_narrowed(WordKind kind);

#endif
