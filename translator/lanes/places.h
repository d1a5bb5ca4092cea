/* Where in memory the lanes of one access lie. */
#ifndef KILN_LANES_PLACES_H
#define KILN_LANES_PLACES_H

#include "lanes/aliasing.h"
#include "lanes/shapes.h"

enum { MOST_WAYS = 4 };

typedef enum {
    PLACE_SAME,        /* all at `first` */
    PLACE_CONTIGUOUS,  /* from `first` on */
    PLACE_INTERLEAVED, /* likewise, every `ways`-th element */
    PLACE_STRIDED,     /* likewise, `stride` bytes apart */
    PLACE_INDEXED,     /* at `first`, plus `scale` times an `index` of at most 32 bits */
    PLACE_ANYWHERE
} PlaceKind;

typedef struct {
    PlaceKind kind;
    const Expr *first, *stride;
    const Expr *holds; /* null, or what must be true: else an index wraps around, and the lanes are anywhere */
    int ways;
    const Expr *index;
    int64_t scale;
} Place;

/* `lanes` is how many there are, as 64 bits. */
Place place_of(const Shapes *shapes, const Expr *access, const Expr *lanes);

/* The access at this position is of one of `ways` interleaved members, and the block touches the first and the last of
 * them too: gives which it is. Else -1. */
int member_position(Block block, int position, int ways);
/* If the `ways` statements from here on store one element each, side by side: those, in order of address. */
Block interleaved_stores(Block block, int position, int ways);
/* Moves stores down to those beside them in memory, where nothing between could tell. */
Block bring_stores_together(const Nest *nest, Block block);

#endif
