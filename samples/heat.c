/* Heat spreading through a square plate with cold edges.
 *
 * The time loop and the pointer swap stay on the host, and each step is a kernel. The plate crosses to the device once
 * and comes back once, however many steps there are. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DIFFUSION 0.2f /* the explicit scheme is stable up to 0.25 */

/* Both plates start with the same edges. The result is left in `plate`. */
KILN_COMPUTE static void diffuse(int n, int steps, float *plate, float *spare) {
    float *now = plate, *next = spare;
    for (int step = 0; step < steps; step++) {
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++) {
                float around = now[(y - 1) * n + x] + now[(y + 1) * n + x] + now[y * n + x - 1] + now[y * n + x + 1];
                next[y * n + x] = now[y * n + x] + DIFFUSION * (around - 4 * now[y * n + x]);
            }
        float *swap = now;
        now = next;
        next = swap;
    }
    if (now != plate)
        for (int i = 0; i < n * n; i++)
            plate[i] = now[i];
}

/* A product of sines keeps its shape and only fades, so the exact answer is known for any sum of them. */
static double mode(int n, int waves, int x, int y, int steps) {
    double angle = waves * M_PI / (n - 1);
    return sin(angle * x) * sin(angle * y) * pow(1 - 4.0 * DIFFUSION * (1 - cos(angle)), steps);
}

static double exact(int n, int x, int y, int steps) {
    return 60 * mode(n, 1, x, y, steps) + 40 * mode(n, n / 16 + 2, x, y, steps);
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 2, "[SIDE [STEPS]]");
    int n = argc > 1 ? parse_number(argv[1], "the side", 8, 32768) : 1024;
    int steps = argc > 2 ? parse_number(argv[2], "the number of steps", 1, 1000000) : 100;
    size_t cells = (size_t)n * (size_t)n;
    float *start = allocate(cells, sizeof *start);
    float *plate = allocate(cells, sizeof *plate);
    float *spare = allocate(cells, sizeof *spare);
    for (int y = 1; y < n - 1; y++)
        for (int x = 1; x < n - 1; x++)
            start[y * n + x] = (float)exact(n, x, y, 0);

    printf("Heat on a plate of %d by %d cells, for %d steps\n\n", n, n, steps);
    Table table = {.outputs = {{.data = plate, .count = cells, .type = FLOATS, .tolerance = 1e-4}}};
    while (table_next_row(&table)) {
        for (size_t i = 0; i < cells; i++)
            plate[i] = start[i];
        diffuse(n, steps, plate, spare);
        table_add_call(&table);
    }

    double worst = 0;
    for (int x = 0; x < n; x++)
        worst = fmax(worst, fabs(plate[n / 2 * n + x] - exact(n, x, n / 2, steps)));
    printf("\nThe centre went from %.3f to %.3f degrees. The middle row is within %.1e of the exact solution.\n",
           start[n / 2 * n + n / 2], plate[n / 2 * n + n / 2], worst);
    if (worst > 1e-3 + 1e-5 * steps)
        fail("that is more than rounding explains");

    free(start);
    free(plate);
    free(spare);
    return table.failed;
}
