// Eighteen steps of clearing, copying and summing on the host's side: still each of three arrays crosses only once.
// parallel: iterate 16384
// up: 200000
// down: 200000
#include <kiln.h>
#include <stdio.h>
#include <string.h>

enum { N = 16384, STEPS = 18 };

KILN_COMPUTE static unsigned total(int n, const unsigned *x) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

static void scale(int n, unsigned factor, unsigned *x) {
    for (int i = 0; i < n; i++)
        x[i] *= factor;
}

KILN_COMPUTE void iterate(int n, unsigned *now, unsigned *next, unsigned *bins, unsigned *history) {
    for (int step = 0; step < STEPS; step++) {
        memset(bins, 0, n * sizeof *bins);
        for (int i = 0; i < n; i++)
            bins[now[i] % n]++;
        for (int i = 0; i < n; i++)
            next[i] = now[n - 1 - i] + bins[i];
        memcpy(now, next, n * sizeof *now);
        scale(n, 3, now);
        history[step] = total(n, now) * now[3];
    }
}

int main(void) {
    static unsigned now[N], next[N], bins[N], history[STEPS];
    for (unsigned i = 0; i < N; i++)
        now[i] = i * i;
    iterate(N, now, next, bins, history);
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + now[i] + 5 * next[i] + 7 * bins[i] + history[i % STEPS];
    printf("%u\n", hash);
}
