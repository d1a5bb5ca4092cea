/* Loops for KILN_VERIFY and for the check on kept data. The argument names a scenario. */
#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 20000 };

typedef struct {
    char tag;
    double weight;
} Item;

static float x[N], y[N];
static int counts[N], picked[N], *rows[4];
static Item items[N];

KILN_COMPUTE void scale(int n, float a, float *v) {
    for (int i = 0; i < n; i++)
        v[i] = a * v[i] + sinf((float)i);
}

KILN_COMPUTE void scale_twice(int n, float *v) {
    scale(n, 2, v);
    v[0] += 1;
    scale(n, 3, v);
}

KILN_COMPUTE int summarise(int n, const float *v, float *sum, int *out, Item *kept) {
    int count = 0;
    for (int i = 0; i < n; i++)
        *sum += v[i];
    puts("a host statement");
    for (int i = 0; i < n; i++)
        if (i % 3 == 0)
            out[count++] += i;
    for (int i = 0; i < n; i++) {
        kept[i] = (Item){(char)i, kept[i].weight + 1};
        if (i % 9000 == 0)
            printf("iteration %d\n", i);
    }
    return count;
}

/* Its range reaches far beyond a short array, over whatever else is on the heap. */
KILN_COMPUTE void mark(int n, const int *wanted, int *out) {
    for (int i = 0; i < n; i++)
        if (wanted[i] == 3)
            out[i] += 7;
}

static void correct(void) {
    float sum = 0;
    scale_twice(N, x);
    kiln_wait(KILN_ASYNC(scale(16, 2, y)));
    int count = summarise(N, x, &sum, picked, items), *few = calloc(4, sizeof *few);
    mark(N, picked, few);
    printf("%d %d %d %.0f %.2f %.3f %.3f\n", count, picked[count - 1], few[1], items[N - 1].weight, (double)sum,
           (double)x[N - 1], (double)y[15]);
    free(few);
}

/* The promises of these two are false. */
KILN_COMPUTE void shift_rows(int n, int **m) {
    KILN_PARALLEL
    for (int i = 1; i < n; i++)
        m[2][i] = m[1][i - 1] + 1; /* here */
}

KILN_COMPUTE void smooth(int n, float *v) {
    KILN_PARALLEL
    for (int i = 1; i < n; i++)
        v[i] = v[i - 1] + 1; /* here */
}

KILN_COMPUTE void take_tickets(int n, int *next, int *tickets) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        tickets[i] = kiln_atomic_add(next, 1);
}

KILN_COMPUTE void walk(int n, int *cells) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        for (int *cell = cells + i; (*cell)++ > 0;)
            cell += n;
}

static void unverifiable(void) {
    for (int round = 0; round < 2; round++)
        take_tickets(N, counts, picked);
    walk(4, counts + 1);
    printf("%d %d %d\n", counts[0], picked[N - 1], counts[4]);
}

static void racy_floats(void) { smooth(N, x); }

static void racy_rows(void) {
    rows[1] = rows[2] = counts;
    shift_rows(N, rows);
}

static void kept_correctly(void) {
    kiln_keep(x, sizeof x);
    x[1] = 1; /* no device has it yet */
    scale(N, 2, x);
    scale_twice(N, x);
    KILN_LAUNCH(scale(N, 1, x), .device = "serial");
    kiln_fetch(x, 40);
    x[5] += 1;
    kiln_changed(x + 5, sizeof *x);
    kiln_wait(KILN_ASYNC(scale(N, 2, x)));
    kiln_release(x);
    x[7] = 3;
    kiln_keep(x, sizeof x);
    scale(N, 2, x);
    kiln_release(x);
    printf("%.1f\n", (double)x[5]);
}

static void change_unseen(void) {
    kiln_keep(x, sizeof x);
    scale(N, 2, x);
    kiln_fetch(x, sizeof x);
    x[123] = 1;
    scale(N, 2, x); /* here */
}

static void change_result(void) {
    kiln_keep(x, sizeof x);
    scale(N, 2, x);
    x[10] = 0.1f;
    kiln_release(x); /* here */
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"correct", correct},     {"racy-floats", racy_floats}, {"racy-rows", racy_rows},
                     {"kept", kept_correctly}, {"unseen", change_unseen},    {"result", change_result},
                     {"doubts", unverifiable}};
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (argc == 2 && strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    return 2;
}
