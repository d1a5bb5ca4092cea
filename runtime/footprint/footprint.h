/* A footprint at one call: its boxes turned into pieces of real memory. */
#ifndef KILN_FOOTPRINT_H
#define KILN_FOOTPRINT_H

#include "geometry/piece.h"

typedef enum {
    BOUNDED,
    UNBOUNDED, /* around a pointer that no kept range holds */
    ANYWHERE
} Bounds;

typedef struct {
    Bounds bounds;
    size_t first, count; /* its pieces */
    Lattice shape;
} Resolved;

typedef struct {
    const kiln_rt_access *accesses;
    const kiln_rt_box *boxes;
    int access_count;
    Resolved *resolved; /* one for each access */
    Pieces pieces;
    kiln_rt_box *own_boxes;
} Footprint;

/* Derives the boxes for all of `outer_iterations`. False: nothing is known. Free the footprint either way. */
bool kiln_derive(Footprint *footprint, const kiln_rt_footprint *described, void *args, int64_t outer_iterations);
/* The same for passes first to last, inclusive, of the outermost loop. */
bool kiln_derive_between(Footprint *footprint, const kiln_rt_footprint *described, void *args, int64_t first,
                         int64_t last);
/* For boxes that are derived already, as far as they go. */
void kiln_adopt_boxes(Footprint *footprint, const kiln_rt_access *accesses, const kiln_rt_box *boxes, int count);
void kiln_free_footprint(Footprint *footprint);

/* Finds the pieces, in the order of the accesses. It reads tables, which fails if a device cannot give them back. */
kiln_status kiln_resolve(Footprint *footprint);
/* Only this access, and the tables that lead to it. */
kiln_status kiln_resolve_access(Footprint *footprint, int access);

/* Makes the host current for all of it. */
kiln_status kiln_bring_to_host(const Footprint *footprint);

/* The first access that no device can be given, or null. */
const kiln_rt_access *kiln_unbounded_access(const Footprint *footprint);

/* Prepares the pieces for a device, after which they serve no test: joins those that interleave, and adds what stored
 * pointers may reach: kept ranges, extents, its own pieces, and `also`. */
void kiln_complete_for_device(Footprint *footprint, const Spans *also);
/* Pushes its pieces' hulls if stored pointers may lead into them. */
void kiln_push_reachable(const Footprint *footprint, Spans *spans);

/* The first test that fails, or null. */
const kiln_rt_test *kiln_failed_test(const Footprint *footprint, const kiln_rt_test *tests, int count);
/* False if the code may change the very data that its boxes were worked out from. */
bool kiln_boxes_hold(const Footprint *footprint, const kiln_rt_footprint *described);

/* Until kiln_resume_scans, this thread's long scans fail at once. That returns whether any did. */
void kiln_skip_long_scans(void);
bool kiln_resume_scans(void);

/* Visits the piece's elements that can be read, some neighbours at a time. The host must be current. */
typedef void ElementVisitor(void *context, Address first, const char *bytes, size_t count);
void kiln_visit_elements(const Piece *piece, size_t size, ElementVisitor *visit, void *context);
/* Only those that begin in `part`. Large parts are read where they lie, though the piece is only a bound. */
void kiln_visit_elements_from(const Piece *piece, Span part, size_t size, ElementVisitor *visit, void *context);

#endif
