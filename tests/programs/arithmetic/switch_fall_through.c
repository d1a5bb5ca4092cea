// In a switch, cases fall through, break leaves the switch, and continue belongs to the loop around it.
// parallel: decide 1000
#include <kiln.h>
#include <stdio.h>

enum { N = 1000 };

static int four_rounds(int selector) {
    int total = 0;
    for (int round = 0; round < 4; round++) {
        switch (selector) {
        case 0: total += 5; continue;
        case 1: total += 7; /* falls through */
        default: total += 1;
        }
        total += 100;
    }
    return total;
}

static int tangle(long long key) {
    int total = 0, round = 0;
    do {
        switch (key + round) {
        case -2:
        case 3: total += 3;  /* falls through */
        default: total *= 2; /* falls through */
        case 1:
            switch (round % 3) {
            case 0: continue;
            case 1: break;
            case 2: total += 11;
            }
            total += 1;
            break;
        case (1LL << 32) + 3: return -total;
        }
        total += 1000;
    } while (++round < 6);
    return total;
}

KILN_COMPUTE void decide(int n, const int *selector, const long long *key, int *first, int *second) {
    for (int i = 0; i < n; i++) {
        first[i] = four_rounds(selector[i]);
        switch (i % 7) {
        case 5: continue; /* ends this iteration of the parallel loop */
        case 6: first[i]++;
        }
        second[i] = tangle(key[i]);
    }
}

int main(void) {
    static int selector[N], first[N], second[N];
    static long long key[N];
    for (int i = 0; i < N; i++) {
        selector[i] = i % 3;
        key[i] = i % 13 - 7 + (i % 2 ? 1LL << 32 : 0);
        second[i] = i;
    }
    decide(N, selector, key, first, second);
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = (hash * 31 + (unsigned)first[i]) * 31 + (unsigned)second[i];
    printf("%d %d %d %u\n", first[0], first[1], first[2], hash);
}
