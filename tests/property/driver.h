/* What the driver shares with generated programs, and its parts with each other. */
#ifndef PROPERTY_DRIVER_H
#define PROPERTY_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_SCALARS = 16, MAX_ARRAYS = 12 };

/* Calls one generated function and gives its value. */
typedef unsigned long Entry(const long *scalars, char *const *arrays);

/* One batch of programs is linked twice: as plain C, and as kilnc wrote it. */
extern Entry *const plain_entries[];
extern Entry *const translated_entries[];

/* The plain build runs on windows that reach this many bytes to either side of an array's origin. */
enum { REACH = 1 << 18 };

/* In the order of `Contents` in program.py. */
typedef enum { RANDOM, SPARSE, INDEXES, PERMUTATION, OFFSETS, EDGES, CONTENTS_COUNT } Contents;

/* What the plain build did to one array. Offsets count from its origin. */
typedef struct {
    const char *before, *after; /* both point at the origin */
    const bool *written;        /* one for each byte */
    long begin, end;            /* holds all that was touched */
    bool touched;
} Observation;

void observe_setup(void);
/* Fills an array's window and gives its origin. */
char *observe_prepare(int array, Contents contents, unsigned long seed);
/* False if the call leaves its windows, runs too long or has undefined behaviour. */
bool observe_call(Entry *entry, const long *scalars, char *const *arrays, unsigned long *value);
Observation *observation_of(int array);

/* A copy of the observed range between guard pages. */
typedef struct {
    char *mapping, *origin;
    long size; /* of the mapping, with its guards */
} Guarded;

typedef struct {
    bool flush_with_end, protect_unwritten;
} Placement;

Guarded guarded_place(const Observation *observed, Placement placement);
/* False, with the offset of the first such byte, if any differs from the plain build's or the margin has changed. */
bool guarded_matches(const Guarded *guarded, const Observation *observed, long *offset);
void guarded_free(const Guarded *guarded);

static inline unsigned long scramble(unsigned long x) {
    x = (x + 0x9e3779b97f4a7c15UL) * 0xbf58476d1ce4e5b9UL;
    x = (x ^ x >> 29) * 0x94d049bb133111ebUL;
    return x ^ x >> 32;
}

#endif
