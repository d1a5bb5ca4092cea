// The forms of `omp atomic`, in a grid kernel and in an asserted loop.
// parallel: in_grid 512
// parallel: in_loop 512
#include <kiln.h>
#include <stdio.h>

enum { N = 512 };

typedef struct {
    int next, bins[7], doubled;
    double sum;
    unsigned char bytes[3];
} Tally;

static void count(Tally *tally, int i, int *ticket) {
#pragma omp atomic
    tally->bins[i % 7]++;
#pragma omp atomic update
    tally->sum = tally->sum - i * 0.5;
#pragma omp atomic
    tally->bytes[i % 3] += 3;
    if (i % 50 == 0) {
#pragma omp atomic
        tally->doubled *= 2;
    }
#pragma omp atomic capture
    *ticket = tally->next++;
}

KILN_KERNEL static void in_grid(Tally *tally, int *tickets) {
    count(tally, kiln_global_id(0), &tickets[kiln_global_id(0)]);
}

KILN_COMPUTE static void in_loop(Tally *tally, int *tickets) {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        count(tally, i, &tickets[i]);
}

static void show(const Tally *tally, const int *tickets) {
    int sum = 0;
    for (int i = 0; i < N; i++)
        sum += tickets[i];
    printf("%d %d %d %d %g %d %d\n", tally->next, sum, tally->bins[0], tally->bins[6], tally->sum, tally->bytes[2],
           tally->doubled);
}

int main(void) {
    Tally first = {.doubled = 1}, second = first;
    int tickets[N];
    KILN_LAUNCH(in_grid(&first, tickets), .groups = {8}, .threads = {64});
    show(&first, tickets);
    in_loop(&second, tickets);
    show(&second, tickets);
    return 0;
}
