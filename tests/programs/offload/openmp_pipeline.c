// Iterations that wait for each other under OpenMP are not independent, so only the inner loop is parallel.
// parallel: sweep 64
#include <kiln.h>
#include <stdio.h>

enum { ROWS = 200, COLUMNS = 64 };

KILN_COMPUTE static void sweep(double v[ROWS][COLUMNS], int *is_done) {
    (void)is_done;
#pragma omp for nowait schedule(static)
    for (int i = 1; i < ROWS; i++) {
#ifdef _OPENMP
        while (i > 1 && !is_done[i - 1]) {
#pragma omp flush
        }
#endif
        for (int j = 0; j < COLUMNS; j++)
            v[i][j] += v[i - 1][j];
#ifdef _OPENMP
        is_done[i] = 1;
#pragma omp flush
#endif
    }
}

int main(void) {
    static double v[ROWS][COLUMNS];
    static int is_done[ROWS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        v[i / COLUMNS][i % COLUMNS] = i % 5;
    sweep(v, is_done);
    printf("%g %g\n", v[ROWS - 1][0], v[ROWS / 2][COLUMNS - 1]);
}
