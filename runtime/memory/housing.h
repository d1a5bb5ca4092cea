/* Finds room on a device for the ranges of one kernel, evicting others if it must.
 * Call these between kiln_enter_kept and kiln_leave_kept. */
#ifndef KILN_HOUSING_H
#define KILN_HOUSING_H

#include "geometry/piece.h"
#include "memory/registry.h"

/* Pieces that must share a buffer, or that may as well. */
typedef struct {
    Span span;
    bool is_scattered; /* only rows and the like, which no base ties together */
    bool is_written;
    bool is_readable; /* for certain, all of it */
    Mirror *mirror;
} Cluster;

typedef struct {
    Device *device;
    bool guarded; /* the kernel's writes may have to be undone */
    uint64_t id;
    VECTOR(Cluster) clusters; /* sorted, and apart */
} Housing;

/* Gives each cluster a mirror. The pieces must not be empty. The caller frees `clusters`, even after a failure. */
kiln_status kiln_house(Housing *housing, const Pieces *pieces, const Span *base_hulls, int base_count);
Cluster *kiln_cluster_at(const Housing *housing, Address address);

/* Memory for the runtime's own use during this kernel. */
kiln_status kiln_house_scratch(const Housing *housing, uint64_t size, Buffer *buffer);

#endif
