// A call through a pointer that changes from pass to pass may touch anything, so later calls wait for it.
// parallel: twice 5000
#include <kiln.h>
#include <stdio.h>
#include <unistd.h>

enum { N = 5000 };
static int shared[N], own[N];

static void dawdle_and_write(void) {
    usleep(50000);
    shared[7] += 1;
}

KILN_COMPUTE void run_steps(int count, void (*const *steps)(void), int *x) {
    for (int step = 0; step < count; step++) {
        steps[step]();
        for (int i = 0; i < N; i++)
            x[i] += i;
    }
}

KILN_COMPUTE void twice(int *x) {
    for (int i = 0; i < N; i++)
        x[i] *= 2;
}

int main(void) {
    void (*const steps[])(void) = {dawdle_and_write, dawdle_and_write};
    kiln_event first = KILN_ASYNC(run_steps(2, steps, own));
    kiln_event second = KILN_ASYNC(twice(shared));
    kiln_wait(first);
    kiln_wait(second);
    printf("%d %d\n", shared[7], own[N - 1]);
}
