/* Compute functions for calls_test.c. */
#ifndef TESTS_AUTO_KERNELS_H
#define TESTS_AUTO_KERNELS_H

#include <kiln.h>

KILN_COMPUTE void add(int n, const float *a, const float *b, float *sum);
KILN_COMPUTE float total(int n, const float *x);
/* How many steps each number from `first` on takes to reach 1. The translator cannot tell how long that runs. */
KILN_COMPUTE void collatz(int n, int first, int *steps);
/* `rounds` times, each element becomes 3 times itself plus 1. */
KILN_COMPUTE void churn(int n, int rounds, unsigned *x);

#endif
