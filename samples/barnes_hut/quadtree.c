/* Builds the quadtree by splitting the array of bodies in place. Plain C, and not translated. */
#include "quadtree.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Bodies that are closer than a float can tell share a leaf. */
enum { DEEPEST = 24 };

typedef struct {
    float x, y, side; /* x and y are the centre */
    int depth;
} Square;

/* Moves the bodies below `limit` to the front, and returns where the others begin. */
static Body *split(Body *begin, const Body *end, bool by_x, float limit) {
    for (Body *body = begin; body < end; body++)
        if ((by_x ? body->x : body->y) < limit) {
            Body swap = *body;
            *body = *begin;
            *begin++ = swap;
        }
    return begin;
}

static Node summarise(const Body *begin, const Body *end, float side) {
    double x = 0, y = 0, mass = 0;
    for (const Body *body = begin; body < end; body++) {
        x += (double)body->mass * body->x;
        y += (double)body->mass * body->y;
        mass += body->mass;
    }
    return (Node){.x = (float)(x / mass), .y = (float)(y / mass), .mass = (float)mass, .side = side};
}

static Square quarter(Square square, int which) {
    float shift = square.side / 4;
    return (Square){square.x + (which & 1 ? shift : -shift), square.y + (which & 2 ? shift : -shift), square.side / 2,
                    square.depth + 1};
}

/* Builds the subtree at `node` and returns the first free node after it. */
static Node *build(Body *begin, Body *end, Square square, Node *node) {
    Node *free_node = node + 1;
    if (end - begin > 1 && square.depth < DEEPEST) {
        Body *middle = split(begin, end, false, square.y);
        Body *bounds[5] = {begin, split(begin, middle, true, square.x), middle, split(middle, end, true, square.x),
                           end};
        for (int which = 0; which < 4; which++) {
            /* A node with one child would say nothing new. Leaving it out keeps the tree within 2 * n nodes. */
            if (bounds[which] == begin && bounds[which + 1] == end)
                return build(begin, end, quarter(square, which), node);
            if (bounds[which] < bounds[which + 1])
                free_node = build(bounds[which], bounds[which + 1], quarter(square, which), free_node);
        }
    }
    *node = summarise(begin, end, square.side);
    node->child = free_node > node + 1 ? node + 1 : NULL;
    node->next = free_node;
    return free_node;
}

int quadtree_build(int n, Body *bodies, Node *nodes) {
    float reach = 0;
    for (int i = 0; i < n; i++)
        reach = fmaxf(reach, fmaxf(fabsf(bodies[i].x), fabsf(bodies[i].y)));
    Node *end = build(bodies, bodies + n, (Square){.side = 2 * reach}, nodes);
    for (Node *node = nodes; node < end; node++)
        if (node->next == end)
            node->next = NULL;
    return (int)(end - nodes);
}
