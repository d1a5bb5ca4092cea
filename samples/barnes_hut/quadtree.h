/* The quadtree of a set of bodies, built on the host in one array of nodes. */
#ifndef SAMPLES_QUADTREE_H
#define SAMPLES_QUADTREE_H

typedef struct {
    float x, y, mass;
} Body;

/* The links let a walk do without a stack: it opens a node by going to `child`, or passes over it to `next`. */
typedef struct Node {
    float x, y, mass;         /* of all the bodies in it, at their centre of mass */
    float side;               /* of its square */
    const struct Node *child; /* the first; null in a leaf */
    const struct Node *next;  /* what follows all its descendants; null at the end */
} Node;

/* Builds the tree in `nodes`, which has room for 2 * n, with the root first, and returns how many it took. It sorts
 * the bodies so that neighbours in space are neighbours in memory. */
int quadtree_build(int n, Body *bodies, Node *nodes);

#endif
