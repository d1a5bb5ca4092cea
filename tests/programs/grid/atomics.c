// Each atomic operation, on each type, in global and in shared memory. Every line counts wrong results.
// parallel: in_global 1000
// parallel: in_shared 1024
// parallel: take_tickets 1000
#include <kiln.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 1000 };

typedef struct {
    int sum, least, most, swapped;
    unsigned all, any, odd, most_unsigned;
    int64_t wide_sum, wide_least;
    uint64_t wide_any, wide_most;
    float real_sum, real_least;
    double long_sum, long_most;
} Totals;

static const Totals start = {.least = 1 << 30, .all = ~0u, .real_least = 1e9f, .long_most = -1e9};

static void add_by_swapping(int *cell, int value) {
    int seen = 0, found;
    while ((found = kiln_atomic_cas(cell, seen, seen + value)) != seen)
        seen = found;
}

static void contribute(Totals *t, int i) {
    int value = i * 37 % 201 - 100;
    kiln_atomic_add(&t->sum, value);
    kiln_atomic_min(&t->least, value);
    kiln_atomic_max(&t->most, value);
    if (i % 16 == 0)
        add_by_swapping(&t->swapped, value);
    kiln_atomic_and(&t->all, ~(1u << i % 29));
    kiln_atomic_or(&t->any, 1u << i % 31);
    kiln_atomic_xor(&t->odd, (unsigned)i * 2654435761u);
    kiln_atomic_max(&t->most_unsigned, (unsigned)value);
    kiln_atomic_add(&t->wide_sum, value * 10000000001LL);
    kiln_atomic_min(&t->wide_least, value * 10000000001LL);
    kiln_atomic_or(&t->wide_any, 1ULL << i % 63);
    kiln_atomic_max(&t->wide_most, (uint64_t)value);
    kiln_atomic_add(&t->real_sum, (float)value / 4);
    kiln_atomic_min(&t->real_least, (float)value / 4);
    kiln_atomic_add(&t->long_sum, value * 1e10 + 0.5);
    kiln_atomic_max(&t->long_most, -200.0 + value);
}

KILN_KERNEL static void in_global(int n, Totals *totals) {
    if (kiln_global_id(0) < n)
        contribute(totals, kiln_global_id(0));
}

KILN_KERNEL static void in_shared(Totals *of_groups) {
    KILN_SHARED Totals totals;
    if (kiln_local_id(0) == 0)
        totals = start;
    kiln_barrier();
    contribute(&totals, kiln_global_id(0));
    kiln_barrier();
    if (kiln_local_id(0) == 1)
        of_groups[kiln_group_id(0)] = totals;
}

KILN_KERNEL static void take_tickets(int *next, int holders[THREADS], float *last, float *before) {
    int i = kiln_global_id(0), ticket = kiln_atomic_add(next, 1);
    holders[ticket] = i;
    before[i] = kiln_atomic_exchange(last, (float)(i + 1));
}

static int differs(const Totals *found, int first, int count) {
    Totals expected = start;
    for (int i = first; i < first + count; i++)
        contribute(&expected, i);
    const unsigned char *a = (const unsigned char *)found, *b = (const unsigned char *)&expected;
    return memcmp(a, b, sizeof expected) != 0;
}

int main(void) {
    Totals totals = start, of_groups[16];
    KILN_LAUNCH(in_global(THREADS, &totals), .groups = {16}, .threads = {64});
    printf("global %d\n", differs(&totals, 0, THREADS));

    KILN_LAUNCH(in_shared(of_groups), .groups = {16}, .threads = {64});
    int wrong = 0;
    for (int g = 0; g < 16; g++)
        wrong += differs(&of_groups[g], g * 64, 64);
    printf("shared %d\n", wrong);

    static int holders[THREADS], times_held[THREADS];
    static float before[THREADS];
    int next = 0;
    float last = 0;
    KILN_LAUNCH(take_tickets(&next, holders, &last, before), .groups = {10}, .threads = {100});
    wrong = next != THREADS;
    for (int i = 0; i < THREADS; i++) {
        wrong += times_held[holders[i]]++;
        last += before[i];
    }
    printf("tickets %d, exchanges %d\n", wrong, last != THREADS * (THREADS + 1) * 0.5f);
    return 0;
}
