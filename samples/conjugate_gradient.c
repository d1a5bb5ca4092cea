/* Solves a sparse linear system by conjugate gradients, in double.
 *
 * It shows a struct of pointers, indexes read from an array, sums, and compute functions that call each other. The
 * matrix and the vectors stay on the device while the host tests for convergence. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-10
enum { MOST_ITERATIONS = 10000 };

/* Compressed rows: row r has the entries from row_start[r] up to row_start[r + 1]. */
typedef struct {
    int rows;
    int *row_start, *columns;
    double *values;
} Matrix;

KILN_COMPUTE static void multiply(const Matrix *a, const double *x, double *product) {
    for (int row = 0; row < a->rows; row++) {
        double sum = 0;
        for (int k = a->row_start[row]; k < a->row_start[row + 1]; k++)
            sum += a->values[k] * x[a->columns[k]];
        product[row] = sum;
    }
}

KILN_COMPUTE static double dot(int n, const double *x, const double *y) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

/* Solves a x = b and returns the number of iterations. The last three arrays are work space. */
KILN_COMPUTE static int solve(const Matrix *a, const double *b, double *x, double *residual, double *direction,
                              double *product) {
    int n = a->rows;
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        residual[i] = b[i];
        direction[i] = b[i];
    }
    double error = dot(n, residual, residual);
    double goal = TOLERANCE * TOLERANCE * error;

    int iterations = 0;
    while (error > goal && iterations < MOST_ITERATIONS) {
        multiply(a, direction, product);
        double step = error / dot(n, direction, product);
        double next_error = 0;
        for (int i = 0; i < n; i++) {
            x[i] += step * direction[i];
            residual[i] -= step * product[i];
            next_error += residual[i] * residual[i];
        }
        double turn = next_error / error;
        for (int i = 0; i < n; i++)
            direction[i] = residual[i] + turn * direction[i];
        error = next_error;
        iterations++;
    }
    return iterations;
}

/* One implicit step of diffusion on a square grid: symmetric and positive definite, with up to five entries a row. */
static Matrix make_matrix(int side) {
    static const int neighbours[5][2] = {{0, -1}, {-1, 0}, {0, 0}, {1, 0}, {0, 1}};
    size_t rows = (size_t)side * (size_t)side;
    Matrix a = {(int)rows, allocate(rows + 1, sizeof(int)), allocate(5 * rows, sizeof(int)),
                allocate(5 * rows, sizeof(double))};
    int count = 0;
    for (int row = 0; row < a.rows; row++) {
        for (int k = 0; k < 5; k++) {
            int x = row % side + neighbours[k][0], y = row / side + neighbours[k][1];
            if (x < 0 || x >= side || y < 0 || y >= side)
                continue;
            a.columns[count] = y * side + x;
            a.values[count++] = y * side + x == row ? 4.1 : -1;
        }
        a.row_start[row + 1] = count;
    }
    return a;
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[SIDE]    (SIDE x SIDE unknowns)");
    Matrix a = make_matrix(argc > 1 ? parse_number(argv[1], "the side", 2, 16384) : 500);
    size_t n = (size_t)a.rows;
    double *answer = allocate(n, sizeof *answer);
    double *b = allocate(n, sizeof *b);
    double *x = allocate(n, sizeof *x);
    double *work = allocate(3 * n, sizeof *work);
    unsigned seed = 1;
    for (size_t i = 0; i < n; i++)
        answer[i] = random_fraction(&seed);
    KILN_LAUNCH(multiply(&a, answer, b), .device = "serial");

    printf("Conjugate gradients on %d unknowns, with %d entries in the matrix\n\n", a.rows, a.row_start[a.rows]);
    int iterations = 0;
    Table table = {.outputs = {{.data = x, .count = n, .type = DOUBLES, .tolerance = 1e-7}}};
    while (table_next_row(&table)) {
        iterations = solve(&a, b, x, work, work + n, work + 2 * n);
        table_add_call(&table);
    }

    double worst = 0;
    for (size_t i = 0; i < n; i++)
        worst = fmax(worst, fabs(x[i] - answer[i]));
    printf("\nAfter %d iterations every unknown is within %.1e of the true solution.\n", iterations, worst);
    if (worst > 1e-6)
        fail("it has not converged");

    free(a.row_start);
    free(a.columns);
    free(a.values);
    free(answer);
    free(b);
    free(x);
    free(work);
    return table.failed;
}
