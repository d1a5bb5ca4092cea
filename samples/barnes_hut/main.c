/* A disc of stars under its own gravity, by the Barnes-Hut method.
 *
 * The host builds a quadtree of ordinary pointers. It lies in a kept range, so a kernel can follow those pointers. */
#include "../support/common.h"
#include "../support/table.h"
#include "quadtree.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPENING_ANGLE 0.5f /* a node that looks smaller than this counts as one body */
#define SOFTENING 0.02f    /* keeps the force finite at close range, and zero from a body on itself */
#define TIME_STEP 0.005f

typedef struct {
    float x, y;
} Vector;

static Vector pull(float dx, float dy, float mass) {
    float squared = dx * dx + dy * dy + SOFTENING * SOFTENING;
    float strength = mass / (squared * sqrtf(squared));
    return (Vector){strength * dx, strength * dy};
}

/* Moves the bodies on by one step. The tree holds its own copy of where they were. */
KILN_COMPUTE static void advance(int n, int node_count, const Node root[node_count], Body *bodies, Vector *velocities,
                                 Vector *accelerations) {
    /* No analysis can tell where the tree's pointers lead, so the independence of the bodies is promised. */
    KILN_PARALLEL
    for (int i = 0; i < n; i++) {
        Vector sum = {0, 0};
        const Node *node = root;
        while (node) {
            float dx = node->x - bodies[i].x, dy = node->y - bodies[i].y;
            if (node->child && node->side * node->side > OPENING_ANGLE * OPENING_ANGLE * (dx * dx + dy * dy)) {
                node = node->child;
            } else {
                Vector part = pull(dx, dy, node->mass);
                sum.x += part.x;
                sum.y += part.y;
                node = node->next;
            }
        }
        accelerations[i] = sum;
    }
    for (int i = 0; i < n; i++) {
        velocities[i].x += TIME_STEP * accelerations[i].x;
        velocities[i].y += TIME_STEP * accelerations[i].y;
        bodies[i].x += TIME_STEP * velocities[i].x;
        bodies[i].y += TIME_STEP * velocities[i].y;
    }
}

static Body *make_disc(int n) {
    Body *bodies = allocate((size_t)n, sizeof *bodies);
    unsigned seed = 1;
    for (int i = 0; i < n; i++) {
        float radius = sqrtf(random_fraction(&seed));
        float angle = 2 * (float)M_PI * random_fraction(&seed);
        bodies[i] = (Body){radius * cosf(angle), radius * sinf(angle), 1 / (float)n};
    }
    return bodies;
}

/* The relative error of the tree's accelerations against sums over all bodies, for about a hundred of them. */
static double error_against_direct_sums(int n, const Body *bodies, const Vector *accelerations) {
    double error = 0, size = 0;
    for (int i = 0; i < n; i += n / 100 + 1) {
        double x = 0, y = 0;
        for (int j = 0; j < n; j++) {
            Vector part = pull(bodies[j].x - bodies[i].x, bodies[j].y - bodies[i].y, bodies[j].mass);
            x += part.x;
            y += part.y;
        }
        error += hypot(accelerations[i].x - x, accelerations[i].y - y);
        size += hypot(x, y);
    }
    return error / size;
}

int main(int argc, char **argv) {
    check_usage(argc, argv, 2, "[BODIES [STEPS]]");
    int n = argc > 1 ? parse_number(argv[1], "the number of bodies", 2, 100000000) : 100000;
    int steps = argc > 2 ? parse_number(argv[2], "the number of steps", 1, 10) : 2;
    size_t count = (size_t)n;
    Body *start = make_disc(n);
    Body *bodies = allocate(count, sizeof *bodies);
    Body *before = allocate(count, sizeof *before);
    Body *sorted = allocate(count, sizeof *sorted);
    Vector *velocities = allocate(count, sizeof *velocities);
    Vector *accelerations = allocate(count, sizeof *accelerations);
    Node *nodes = allocate(2 * count, sizeof *nodes);
    /* This sorts the bodies, so that neighbouring threads take nearly the same way through the tree. */
    int node_count = quadtree_build(n, start, nodes);

    printf("%d bodies in a tree of %d nodes, for %d steps (building the tree is not timed)\n\n", n, node_count, steps);
    /* Rounding can tip the choice to open a node, which changes a force by the method's own error. */
    Table table = {.outputs = {{.data = accelerations, .count = 2 * count, .type = FLOATS, .tolerance = 1e-2},
                               {.data = bodies, .count = 3 * count, .type = FLOATS, .tolerance = 1e-4}}};
    while (table_next_row(&table)) {
        memcpy(bodies, start, count * sizeof *bodies);
        for (int i = 0; i < n; i++)
            velocities[i] = (Vector){-bodies[i].y, bodies[i].x};
        kiln_keep(nodes, 2 * count * sizeof *nodes);
        table_add_transfer(&table);
        for (int step = 0; step < steps; step++) {
            memcpy(before, bodies, count * sizeof *bodies);
            memcpy(sorted, bodies, count * sizeof *bodies);
            node_count = quadtree_build(n, sorted, nodes);
            kiln_changed(nodes, (size_t)node_count * sizeof *nodes);
            table_add_transfer(&table);
            advance(n, node_count, nodes, bodies, velocities, accelerations);
            table_add_call(&table);
        }
        kiln_discard(nodes);
    }

    double error = error_against_direct_sums(n, before, accelerations);
    printf("\nThe forces are within %.2f%% of the sums over all pairs.\n", 100 * error);
    if (!(error < 0.05))
        fail("that is more than the method explains");

    free(start);
    free(bodies);
    free(before);
    free(sorted);
    free(velocities);
    free(accelerations);
    free(nodes);
    return table.failed;
}
