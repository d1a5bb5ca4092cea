// What no device can do: an error in a grid kernel or an asserted loop, and elsewhere a warning.
#include <kiln.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int defined_elsewhere(int x);
static jmp_buf escape;

static int roll(void) { return rand() % 6; }

static int roll_twice(void) { return roll() + 1; }

KILN_COMPUTE void dice(int n, int *x) {
    for (int i = 0; i < n; i++)
        x[i] = roll_twice();
}

KILN_COMPUTE void asserted(int n, int *x) {
    KILN_PARALLEL
    for (int i = 0; i < n; i++)
        x[i] = defined_elsewhere(i);
}

KILN_KERNEL void everything(FILE *log, int *x) {
    fprintf(log, "%d\n", getpid());
    __asm__("nop");
    if (setjmp(escape))
        free(x);
    x[0] = roll_twice();
}
