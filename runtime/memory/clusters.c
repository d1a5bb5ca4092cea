/* Gathers the pieces of a kernel into the ranges that each get one buffer. */
#include "memory/housing.h"

#include <stdlib.h>

#define ROW_GAP (4 * KIB) /* rows this close share a buffer */
#define LARGEST_ROW_CLUSTER (64 * MIB)

static bool belong_together(const Cluster *a, const Cluster *b) {
    Span hull = span_hull(a->span, b->span);
    return span_overlaps(a->span, b->span) ||
           (a->is_scattered && b->is_scattered && b->span.begin - a->span.end <= ROW_GAP &&
            span_size(hull) <= LARGEST_ROW_CLUSTER && (kiln_kept_mirrors(hull).count == 0 || kiln_kept_holder(hull)));
}

static void merge_clusters(Housing *housing) {
    Cluster *clusters = housing->clusters.at;
    size_t count = housing->clusters.count, last = 0;
    if (count < 2)
        return;
    qsort(clusters, count, sizeof *clusters, kiln_by_first_address);
    for (size_t i = 1; i < count; i++) {
        if (belong_together(&clusters[last], &clusters[i])) {
            clusters[last].span = span_hull(clusters[last].span, clusters[i].span);
            clusters[last].is_scattered &= clusters[i].is_scattered;
        } else {
            clusters[++last] = clusters[i];
        }
    }
    housing->clusters.count = last + 1;
}

Cluster *kiln_cluster_at(const Housing *housing, Address address) {
    size_t low = 0, high = housing->clusters.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (housing->clusters.at[middle].span.end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return &housing->clusters.at[low];
}

void kiln_form_clusters(Housing *housing, const Pieces *pieces, const Span *base_hulls, int base_count) {
    for (int base = 0; base < base_count; base++)
        if (!span_is_empty(base_hulls[base]))
            PUSH(housing->clusters, (Cluster){.span = base_hulls[base]});
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->at[i].base < 0)
            PUSH(housing->clusters, (Cluster){.span = pieces->at[i].hull, .is_scattered = true});
    if (!housing->clusters.at)
        return;
    merge_clusters(housing);
    for (size_t i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->at[i];
        Cluster *cluster = kiln_cluster_at(housing, piece->hull.begin);
        cluster->is_written |= piece_is_written(piece);
        cluster->is_readable |= piece->exact && piece_is_dense(piece) && span_holds(piece->hull, cluster->span);
    }
}

Demand kiln_measure_housing(const Pieces *pieces, const Span *base_hulls, int base_count) {
    Housing housing = {0};
    kiln_form_clusters(&housing, pieces, base_hulls, base_count);
    Demand demand = {0};
    for (size_t i = 0; i < housing.clusters.count; i++) {
        /* Whatever its alignment, so that slices do not depend on where the arrays lie. */
        uint64_t size = span_size(housing.clusters.at[i].span) + 2 * BUFFER_ALIGNMENT;
        demand = (Demand){demand.all + size, max_u64(demand.largest, size)};
    }
    free(housing.clusters.at);
    return demand;
}
