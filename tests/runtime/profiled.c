/* Calls whose profile is known: one site uploads its weights again and again, and the others are well behaved. */
#include <kiln.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 50000, ROUNDS = 5 };
static float weights[N], kept_weights[N], frame[N], out[N];

KILN_COMPUTE void apply(int n, const float *weights, const float *input, float *out) {
    for (int i = 0; i < n; i++)
        out[i] = weights[i] * input[i];
}

KILN_COMPUTE void relax(int n, int (*unseen)(void), float *state) {
    for (int step = 0; step < ROUNDS; step++) {
        for (int i = 0; i < n; i++)
            state[i] = state[i] / 2 + 1;
        unseen();
    }
}

static void next_frame(void) {
    for (int i = 0; i < N; i++)
        frame[i] += 1;
}

int main(void) {
    kiln_keep(kept_weights, sizeof kept_weights);
    for (int round = 0; round < ROUNDS; round++) {
        next_frame();
        apply(N, weights, frame, out); /* here */
        next_frame();
        kiln_wait(KILN_ASYNC(apply(N, kept_weights, frame, out)));
    }
    kiln_release(kept_weights);
    if (fork() == 0)
        exit(0);
    wait(NULL);
#line 1 "odd \"name\" \\ \xe9 \xc3\xa9.c"
    relax(N, rand, frame);
}
