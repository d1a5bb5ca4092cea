// Faults that stay within their array, each beside correct code that looks much the same.
// flags: --check
// parallel: share_a_start 128
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 128, WIDTH = 8 };

typedef struct {
    int marks[WIDTH], total;
} Pupil;

static int board[N][WIDTH];

KILN_COMPUTE void stray(int n, int width, const int table[n][width], const Pupil *pupils, const int (*at)[4],
                        int *out) {
    for (int i = 0; i < n; i++) {
        out[i] = table[i][at[i][0]] + pupils[i].marks[at[i][1]] + board[i][at[i][2]] + div(i, 8 - at[i][3]).rem;
        for (const int *end = &pupils[i].marks[width], *mark = end - 2; mark < end; mark++)
            out[i] += *mark + end[-1];
    }
}

KILN_COMPUTE void share_a_start(int n, const int all[n], const int few[4], const int *unsized, int *out) {
    for (int i = 0; i < n; i++)
        out[i] = all[out[i]] + few[i % 4] + unsized[i + 1];
}

static int at_least_one(const int p[static 1], int i) { return p[i]; }

KILN_COMPUTE void reach_far(int n, long global, unsigned long local, int *out) {
    for (int i = 0; i < n; i++) {
        int own[2] = {i, n};
        out[i] = at_least_one(board[1], i % WIDTH) + board[i == 77 ? global : 0][0] + own[i == 77 ? local : 0];
    }
}

KILN_KERNEL void settle(const int *x, int level, int spread, int *results) {
    KILN_SHARED int has_more;
    int left = x[kiln_global_id(0)];
    do {
        kiln_barrier();
        has_more = 0;
        kiln_barrier();
        left /= 4;
        if (left)
            has_more = 1;
        kiln_barrier();
    } while (has_more);
    if (x[kiln_global_id(0)] > results[0])
        kiln_atomic_max(&results[0], x[kiln_global_id(0)]);
    results[1] = level + spread * kiln_local_id(0);
}

static void show(kiln_status status, const char *message, void *user) {
    (void)status, (void)user;
    const char *what = strchr(message, ' ') + 1;
    printf("%.*s\n", (int)strcspn(what, ","), what);
}

int main(void) {
    static int numbers[N * WIDTH], at[N][4], out[N], results[2];
    static Pupil pupils[N];
    for (int i = 0; i < N * WIDTH; i++)
        numbers[i] = i;
    board[1][1] = 1;
    kiln_on_error(show, NULL);
    for (int fault = -1; fault < 4; fault++) {
        for (int k = 0; k < 4; k++)
            at[77][k] = k == fault ? WIDTH : WIDTH - 1;
        KILN_LAUNCH(stray(N, WIDTH, (const int(*)[WIDTH])numbers, pupils, (const int(*)[4])at, out), .device = "cpu");
    }
    reach_far(N, 1, 1, out);
    KILN_LAUNCH(reach_far(N, 1L << 32, 1, out), .device = "cpu");
    KILN_LAUNCH(reach_far(N, 1, 1UL << 32, out), .device = "cpu");
    memcpy(out, numbers, sizeof out);
    share_a_start(N, numbers, numbers, numbers, out);
    printf("%d\n", out[N - 1]);
    KILN_LAUNCH(settle(numbers, 5, 0, results), .groups = {2}, .threads = {N / 2});
    printf("%d %d\n", results[0], results[1]);
    KILN_LAUNCH(settle(numbers, 5, 1, results), .groups = {2}, .threads = {N / 2});
}
