// Every kind of function, parameter and call text keeps its order and its values when it is made asynchronously.
// parallel: slow_fill 20000
// parallel: two_nests 20000
// parallel: smooth 19998
// parallel: gather 20000
// parallel: odd_parameters 100
#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 20000 };
static unsigned a[N], b[N], c[N], order[N], total, level;
static _Thread_local unsigned own_salt;

/* Slow, so that a call that did not wait for it would overtake it. */
KILN_COMPUTE void slow_fill(int n, unsigned salt, unsigned modulus, unsigned *out) {
    if (n <= 0)
        return;
    for (int i = 0; i < n; i++) {
        unsigned v = i;
        for (int r = 0; r < 100; r++)
            v = (v ^ v >> 13) * 2654435761u + salt;
        out[i] = v % modulus;
    }
}

/* Only its second nest touches `late`. */
KILN_COMPUTE void two_nests(int n, unsigned *early, const unsigned *late) {
    for (int i = 0; i < n; i++)
        early[i] = i;
    for (int i = 0; i < n; i++)
        early[i] += late[n - 1 - i];
}

/* Only a host statement touches `result`. */
KILN_COMPUTE unsigned sum_into(int n, const unsigned *x, unsigned *result) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    *result = sum % 1000 + 1000;
    return sum;
}

/* Its extent is a value that an earlier call writes. */
KILN_COMPUTE void clear_first(const unsigned *count, unsigned *x) {
    int n = (int)*count;
    for (int i = 0; i < n; i++)
        x[i] = level;
}

KILN_COMPUTE void smooth(int n, int steps, unsigned *from, unsigned *to) {
    for (int step = 0; step < steps; step++) {
        for (int i = 1; i < n - 1; i++)
            to[i] = (from[i - 1] + from[i + 1]) / 2;
        unsigned *spare = from;
        from = to;
        to = spare;
    }
}

KILN_COMPUTE void gather(int n, const unsigned *index, const unsigned *x, unsigned *y) {
    for (int i = 0; i < n; i++)
        y[i] = x[index[i]];
}

KILN_COMPUTE void salt_by_thread(int n, unsigned *x) {
    for (int i = 0; i < n; i++)
        x[i] += own_salt;
}

typedef struct {
    char tag;
    double scale;
    unsigned *out;
} Job;
enum Mode { ADD = 3 };

static unsigned twice(unsigned x) { return 2 * x; }

KILN_COMPUTE static void odd_parameters(const Job job, register short rows, int columns,
                                        const unsigned in[rows][columns], enum Mode mode, _Bool flag, float half,
                                        unsigned hook(unsigned)) {
    unsigned extra = hook(mode + flag);
    for (int i = 0; i < rows; i++)
        job.out[i] = in[i][columns - 1] + (unsigned)(job.scale * half) + job.tag + extra;
}

/* It reads its result as soon as the call returns, so that call cannot be put off. */
static void wrapper(unsigned *x) {
    unsigned local[64];
    slow_fill(64, 9, 100, local);
    x[0] = local[63];
}

static kiln_event events[64];
static int count;
#define START(...) (events[count++] = KILN_ASYNC(__VA_ARGS__))

static void show(const char *what) {
    while (count)
        if (kiln_wait(events[--count]) != KILN_OK)
            exit(2);
    unsigned hash = total;
    for (int i = 0; i < N; i++)
        hash = ((hash * 31 + a[i]) * 31 + b[i]) * 31 + c[i];
    printf("%s %u\n", what, hash);
}

int main(void) {
    START(slow_fill(N, 1, 1000, a));
    START(two_nests(N, b, a));
    START(slow_fill(0, 1, 1, NULL));
    show("later nest");

    level = 7;
    START(slow_fill(N, 2, 1000, a));
    START(sum_into(N, a, &total));
    START(clear_first(&total, c));
    START(two_nests(1500, b, c));
    show("steered");

    START(slow_fill(N, 3, 1000, a));
    START(slow_fill(N, 4, 1000, b));
    START(smooth(N, 3, a, b));
    START(slow_fill(N, 5, N, order));
    START(gather(N, order, b, c));
    show("joined");

    own_salt = 5;
    START(slow_fill(N, 6, 1000, a));
    START(salt_by_thread(N, a));
    Job job = {'x', 5.0, c};
    START(odd_parameters(job, 100, 200, (void *)a, ADD, 1, 0.5f, twice));
    job.tag = 'y';
    show("parameters");

    void (*pointer)(int, unsigned *, const unsigned *) = two_nests;
    START(slow_fill(N, 7, 1000, a));
    START(pointer(N, b, a));
    START(wrapper(c));
    show("indirect");

    kiln_keep(a, sizeof a);
    START(slow_fill(N, 8, 1000, a));
    kiln_fetch(a, sizeof *a);
    printf("%u\n", a[0]);
    START(slow_fill(N, 9, 1000, a));
    kiln_release(a + 5);
    printf("%u\n", a[N - 1]);
    START(slow_fill(N, 10, 1000, a));
    kiln_sort(a, N);
    show("data functions");

    /* The host changes an input between two calls of one chain, while the chain goes on. */
    for (unsigned round = 0; round < 4; round++) {
        a[round] = round;
        kiln_event reader = KILN_ASYNC(two_nests(N, b, a));
        START(smooth(N, 2, b, c));
        kiln_wait(reader);
    }
    show("changed between");
}
