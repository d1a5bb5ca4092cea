/* Takes a cloud of points through a chain of matrices onto a screen, with Kiln's vector and matrix types. */
#include "support/common.h"
#include "support/table.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINKS = 6, COLUMNS = 72, ROWS = 24 };

/* Multiplying the matrices first would be quicker. Here each point passes every one, as in a skeleton. */
KILN_COMPUTE static void transform(int n, const kiln_float3 *points, int links, const kiln_float4x4 *chain,
                                   kiln_float3 *projected) {
    for (int i = 0; i < n; i++) {
        kiln_float4 point = kiln_extend(points[i], 1);
        for (int k = 0; k < links; k++)
            point = kiln_mul(chain[k], point);
        projected[i] = kiln_div(kiln_xyz(point), point.w);
    }
}

static kiln_float3 *make_torus(int n) {
    kiln_float3 *points = allocate((size_t)n, sizeof *points);
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        float around = 2 * (float)M_PI * random_fraction(&seed);
        float across = 2 * (float)M_PI * random_fraction(&seed);
        float radius = 1 + 0.35f * cosf(across);
        points[i] = (kiln_float3){radius * cosf(around), 0.35f * sinf(across), radius * sinf(around)};
    }
    return points;
}

/* Shows the nearest point in each character cell, the denser the nearer. */
static void draw(int n, const kiln_float3 *projected) {
    static const char shades[] = " .:-=+*#%@";
    int cells[ROWS][COLUMNS] = {{0}};
    for (int i = 0; i < n; i++) {
        kiln_float3 p = projected[i];
        if (!(fabsf(p.x) < 0.999f && fabsf(p.y) < 0.999f && fabsf(p.z) < 0.999f))
            continue;
        int *cell = &cells[(int)((1 - p.y) * ROWS / 2)][(int)((1 + p.x) * COLUMNS / 2)];
        int shade = 1 + (int)((1 - p.z) * 4.5f);
        if (shade > *cell)
            *cell = shade;
    }
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++)
            putchar(shades[cells[row][column]]);
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 1, "[POINTS]");
    int n = argc > 1 ? parse_number(argv[1], "the number of points", 1, 1000000000) : 2000000;
    kiln_float3 *points = make_torus(n);
    kiln_float3 *projected = allocate((size_t)n, sizeof *projected);
    kiln_float3 stretch = {1.2f, 1, 1}, place = {0, 0.15f, 0}, eye = {0, 0, 5}, origin = {0, 0, 0};
    kiln_float3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};
    kiln_float4x4 chain[LINKS] = {
        kiln_scaling(stretch),
        kiln_rotation(x_axis, 0.8f),
        kiln_rotation(z_axis, 0.3f),
        kiln_translation(place),
        kiln_look_at(eye, origin, y_axis),
        kiln_float4x4_perspective(0.55f, 0.5f * COLUMNS / ROWS, 3.8f, 6.2f),
    };

    printf("%d points through %d matrices\n\n", n, LINKS);
    Table table = {.outputs = {{.data = projected, .count = 3 * (size_t)n, .type = FLOATS, .tolerance = 1e-5}}};
    while (table_next_row(&table)) {
        transform(n, points, LINKS, chain, projected);
        table_add_call(&table);
    }
    draw(n, projected);

    free(points);
    free(projected);
    return table.failed;
}
