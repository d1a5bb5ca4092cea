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
    bool streams; /* it is one slice of many that do not fit together */
    uint64_t id;
    VECTOR(Cluster) clusters; /* sorted, and apart */
} Housing;

/* Gives each cluster a mirror. The pieces must not be empty. The caller frees `clusters`, even after a failure. */
kiln_status kiln_house(Housing *housing, const Pieces *pieces, const Span *base_hulls, int base_count);
/* Memory for the runtime's own use during this kernel. */
kiln_status kiln_house_scratch(const Housing *housing, uint64_t size, Buffer *buffer);

/* Bytes of device memory. */
typedef struct {
    uint64_t all, largest;
} Demand;

/* clusters.c */
void kiln_form_clusters(Housing *housing, const Pieces *pieces, const Span *base_hulls, int base_count);
Cluster *kiln_cluster_at(const Housing *housing, Address address);
Demand kiln_measure_housing(const Pieces *pieces, const Span *base_hulls, int base_count);

/* eviction.c: each of these saves the results first. */
kiln_status kiln_evict(Mirror *mirror);
/* Every range that this thread can see. */
kiln_status kiln_evict_all(Device *device);
/* After a failure to allocate: whether room has been made to try again. */
bool kiln_made_room(const Housing *housing, kiln_status *status);

#endif
