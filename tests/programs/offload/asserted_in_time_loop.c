// An assertion covers one run of its loop, so each pass of the loop around it must wait for the one before.
// parallel: shortest_paths 33
// parallel: smooth 200
#include <kiln.h>
#include <stdio.h>

enum { NODES = 33, CELLS = NODES * NODES, ROW = 200 };

KILN_COMPUTE void shortest_paths(int n, int *distance) {
    for (int k = 0; k < n; k++) {
        KILN_PARALLEL
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (distance[i * n + k] + distance[k * n + j] < distance[i * n + j])
                    distance[i * n + j] = distance[i * n + k] + distance[k * n + j];
    }
}

KILN_COMPUTE void smooth(int steps, int n, int *rows) {
    for (int t = 1; t < steps; t++) {
#pragma omp parallel for
        for (int i = 0; i < n; i++)
            rows[t * n + i] = rows[(t - 1) * n + i] + rows[(t - 1) * n + (i + 70) % n] / 2;
    }
}

static void show(const int *cells) {
    unsigned hash = 0;
    for (int i = 0; i < CELLS; i++)
        hash = hash * 31 + (unsigned)cells[i];
    printf("%u\n", hash);
}

int main(void) {
    int cells[CELLS];
    for (unsigned i = 0; i < CELLS; i++)
        cells[i] = (int)(i * i * 2654435761u >> 25);
    shortest_paths(NODES, cells);
    show(cells);
    smooth(CELLS / ROW, ROW, cells);
    show(cells);
    return 0;
}
