/* Multiplies two large matrices on any number of MPI ranks: mpirun -n 4 mpi_matmul 4096
 *
 * Every rank makes the same inputs. The launch gives each a band of the product's rows, and then all have all of it. */
#include "support/common.h"
#include "support/progress.h"

#include <kiln/mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

KILN_COMPUTE static void multiply(long n, const float *a, const float *b, float *product) {
    for (long row = 0; row < n; row++)
        for (long column = 0; column < n; column++) {
            float sum = 0;
            for (long k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + column];
            product[row * n + column] = sum;
        }
}

static float *random_matrix(long n, unsigned *state) {
    float *matrix = allocate((size_t)(n * n), sizeof *matrix);
    for (long i = 0; i < n * n; i++)
        matrix[i] = random_fraction(state);
    return matrix;
}

/* One element of each row, so that every rank's band is looked at. */
static void check(long n, const float *a, const float *b, const float *product) {
    for (long row = 0; row < n; row++) {
        long column = row * 7 % n;
        double sum = 0;
        for (long k = 0; k < n; k++)
            sum += (double)a[row * n + k] * (double)b[k * n + column];
        if (!(fabs((double)product[row * n + column] - sum) <= 1e-4 * sum))
            fail("the product is wrong in row %ld, column %ld", row, column);
    }
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[SIZE]");
    long n = argc > 1 ? parse_number(argv[1], "the size", 1, 1 << 16) : 2048;
    int rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0)
        show_progress();
    unsigned state = 1;
    float *a = random_matrix(n, &state), *b = random_matrix(n, &state);
    float *product = allocate((size_t)(n * n), sizeof *product);

    double started = MPI_Wtime();
    KILN_MPI_LAUNCH(MPI_COMM_WORLD, multiply(n, a, b, product));
    double seconds = MPI_Wtime() - started;

    check(n, a, b, product);
    if (rank == 0)
        printf("%ld x %ld on %d ranks: %.3f s, %.1f GFLOP/s\n", n, n, ranks, seconds,
               2e-9 * (double)n * (double)n * (double)n / seconds);
    free(a);
    free(b);
    free(product);
    MPI_Finalize();
    return 0;
}
