// A histogram by atomics in shared and in global memory, on 32- and 64-bit integers and on floats.
// parallel: tally 2048
#include <kiln.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 40009, BINS = 37, GROUPS = 16, THREADS = 128 };
typedef struct {
    uint64_t total;
    int64_t lowest;
    int highest;
    unsigned parity, bits, tickets, owner, winners;
} Summary;

KILN_KERNEL void tally(int n, const int value[n], unsigned count[BINS], float weight[BINS], Summary *summary,
                       unsigned *ticket) {
    KILN_SHARED unsigned group_count[BINS];
    int t = kiln_local_id(0), id = kiln_global_id(0);
    if (t < BINS)
        group_count[t] = 0;
    kiln_barrier();
    for (int i = id; i < n; i += kiln_group_count(0) * kiln_group_size(0)) {
        unsigned bits = (unsigned)value[i], bin = bits % BINS;
        kiln_atomic_add(&group_count[bin], 1);
        kiln_atomic_add(&weight[bin], (float)(bits >> 28) * 0.25f); /* exact in any order */
        kiln_atomic_add(&summary->total, (uint64_t)bits * 1000);
        kiln_atomic_min(&summary->lowest, (int64_t)value[i] * 1000);
        kiln_atomic_max(&summary->highest, value[i]);
        kiln_atomic_xor(&summary->parity, bits);
        kiln_atomic_or(&summary->bits, 1u << bits % 11 * 2);
    }
    kiln_barrier();
    if (t < BINS)
        kiln_atomic_add(&count[t], group_count[t]);

    /* The old value comes back: every ticket is drawn once, and one thread finds no owner. */
    ticket[id] = kiln_atomic_add(&summary->tickets, 1);
    if (kiln_atomic_cas(&summary->owner, 0, id + 1) == 0)
        kiln_atomic_add(&summary->winners, 1);
}

int main(void) {
    static int value[N], drawn[GROUPS * THREADS];
    static unsigned count[BINS] = {1000000}, ticket[GROUPS * THREADS];
    static float weight[BINS] = {0.5f};
    Summary summary = {.total = 7};
    unsigned seed = 9;
    for (int i = 0; i < N; i++)
        value[i] = (int)(seed = seed * 1664525 + 1013904223);
    if (KILN_LAUNCH(tally(N, value, count, weight, &summary, ticket), .groups = {GROUPS}, .threads = {THREADS}))
        return 1;
    for (int bin = 0; bin < BINS; bin++)
        printf("%u %d\n", count[bin], (int)(weight[bin] * 4));
    int distinct = 0;
    for (int i = 0; i < GROUPS * THREADS; i++)
        distinct += ticket[i] < GROUPS * THREADS && drawn[ticket[i]]++ == 0;
    printf("%llu %lld %d %u %u\n", (unsigned long long)summary.total, (long long)summary.lowest, summary.highest,
           summary.parity, summary.bits);
    printf("%u tickets, %d distinct, %u winner\n", summary.tickets, distinct, summary.winners);
}
