/* Runs a call on seeded arrays of several sizes and overlaps, and prints all that it leaves behind.
 *
 * Each array fills whole pages between two that fault, so at the full size any access outside it is fatal. The floats
 * are small whole numbers, whose sums are exact in any order. */
#ifndef ARRAYS_H
#define ARRAYS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SIDE = 128, LENGTH = SIDE * SIDE, FENCE = 1 << 16, SHIFT = 5000 };

typedef struct {
    int side, n; /* n is side * side */
    int *a;      /* -1000 to 1000 */
    int *b;      /* 0 to 99 */
    int *c;      /* -20 to 29, or overlapping a */
    int *at;     /* 0 to n - 1, and read-only */
    float *x;    /* -100 to 100 */
    float *y;    /* 1 to 16 */
    float *z;    /* -4 to 4, or overlapping x */
    int shape;
    int stay_apart; /* leaves out the shapes that overlap */
} Arrays;

typedef enum { APART, IN_PLACE, RESULT_AHEAD, RESULT_BEHIND } Overlap;

static const struct {
    int side;
    Overlap overlap;
} shapes[] = {{SIDE, APART},        {47, APART}, {SIDE, IN_PLACE}, {100, RESULT_AHEAD},
              {100, RESULT_BEHIND}, {2, APART},  {1, APART},       {0, APART}};

static struct {
    int *a, *b, *c, *at;
    float *x, *y, *z;
} blocks;

static inline void protect(void *block, int access) {
    if (mprotect(block, LENGTH * sizeof(int), access) != 0)
        exit(2);
}

static inline void *fenced_block(void) {
    char *all = mmap(NULL, FENCE + LENGTH * sizeof(int) + FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED)
        exit(2);
    protect(all + FENCE, PROT_READ | PROT_WRITE);
    return all + FENCE;
}

/* Start with `shape` at 0. Returns 0 after the last shape. */
static inline int next_shape(Arrays *d) {
    if (d->shape == sizeof shapes / sizeof *shapes)
        return 0;
    while (d->stay_apart && shapes[d->shape].overlap != APART)
        d->shape++;
    if (!blocks.a) {
        blocks.a = fenced_block(), blocks.b = fenced_block(), blocks.c = fenced_block(), blocks.at = fenced_block();
        blocks.x = fenced_block(), blocks.y = fenced_block(), blocks.z = fenced_block();
    }
    Overlap overlap = shapes[d->shape].overlap;
    d->side = shapes[d->shape++].side;
    d->n = d->side * d->side;
    d->b = blocks.b, d->y = blocks.y, d->at = blocks.at;
    d->a = blocks.a + SHIFT * (overlap == RESULT_BEHIND);
    d->x = blocks.x + SHIFT * (overlap == RESULT_BEHIND);
    d->c = overlap == APART ? blocks.c : blocks.a + SHIFT * (overlap == RESULT_AHEAD);
    d->z = overlap == APART ? blocks.z : blocks.x + SHIFT * (overlap == RESULT_AHEAD);
    return 1;
}

static inline int random_between(unsigned *seed, int low, int high) {
    *seed = *seed * 1664525 + 1013904223;
    return low + (int)(*seed >> 12) % (high - low + 1);
}

static inline void fill_blocks(const Arrays *d) {
    unsigned seed = 12344 + (unsigned)d->shape;
    protect(blocks.at, PROT_READ | PROT_WRITE);
    for (int i = 0; i < LENGTH; i++) {
        blocks.a[i] = random_between(&seed, -1000, 1000);
        blocks.b[i] = random_between(&seed, 0, 99);
        blocks.c[i] = random_between(&seed, -20, 29);
        blocks.x[i] = (float)random_between(&seed, -100, 100);
        blocks.y[i] = (float)random_between(&seed, 1, 16);
        blocks.z[i] = (float)random_between(&seed, -4, 4);
        blocks.at[i] = d->n ? random_between(&seed, 0, d->n - 1) : 0;
    }
    protect(blocks.at, PROT_READ);
}

static inline unsigned hash_of(const void *block) {
    unsigned hash = 0, word = 0;
    for (int i = 0; i < LENGTH; i++) {
        memcpy(&word, (const int *)block + i, sizeof word);
        hash = (hash ^ word) * 16777619 + (hash >> 15);
    }
    return hash;
}

static inline void report(const Arrays *d, const char *call, long value) {
    printf("%.*s in shape %d: %ld a %u b %u c %u x %u y %u z %u\n", (int)strcspn(call, "("), call, d->shape, value,
           hash_of(blocks.a), hash_of(blocks.b), hash_of(blocks.c), hash_of(blocks.x), hash_of(blocks.y),
           hash_of(blocks.z));
}

#define SHOW(d, call) (fill_blocks(&(d)), report(&(d), #call, call))
#define RUN(d, call) (fill_blocks(&(d)), call, report(&(d), #call, 0))

#endif
