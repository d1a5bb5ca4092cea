/* A cluster goes to the kept range that holds it, or else to one of the thread's own mirrors, which grow and merge on
 * the device as later kernels reach further. */
#include "memory/housing.h"

#include "base/host_memory.h"
#include "memory/departures.h"

#include <stdatomic.h>
#include <stdlib.h>

#define WORTH_IMPORTING (256 * KIB)
#define SMALLEST_FRINGE (1 * KIB)
#define LARGEST_FRINGE (1 * MIB)

static kiln_status allocate(const Housing *housing, Mirror *mirror, Span room) {
    kiln_status status;
    do
        status = kiln_mirror_allocate(mirror, housing->device, room);
    while (kiln_made_room(housing, &status));
    return status;
}

kiln_status kiln_house_scratch(const Housing *housing, uint64_t size, Buffer *buffer) {
    kiln_status status;
    do
        status = kiln_allocate(housing->device, size, buffer);
    while (kiln_made_room(housing, &status));
    return status;
}

/* ---- Streaming ---- */

/* The clusters that it overlaps, and those of them that it holds. */
static size_t count_clusters(const Housing *housing, const Mirror *mirror, size_t *held) {
    size_t count = *held = 0;
    const Cluster *end = housing->clusters.at + housing->clusters.count;
    for (const Cluster *cluster = kiln_cluster_at(housing, mirror->span.begin);
         cluster < end && cluster->span.begin < mirror->span.end; cluster++) {
        count += span_overlaps(cluster->span, mirror->span);
        *held += span_holds(mirror->span, cluster->span);
    }
    return count;
}

/* What every slice uses stays. The rest of the last slice's data leaves, since merging would only make it grow. */
static kiln_status make_way(const Housing *housing) {
    Span rest = EVERYWHERE;
    for (MirrorRun run; housing->clusters.count && (run = kiln_own_mirrors(rest)).count;) {
        Mirror *mirror = run.at[0];
        rest.begin = mirror->span.end;
        size_t held, met = count_clusters(housing, mirror, &held);
        if (met == held && (met > 0 || !mirror->is_passing))
            continue;
        TRY(mirror->is_passing && !mirror->imported ? kiln_depart(mirror) : kiln_evict(mirror));
    }
    for (size_t i = 0; i < housing->clusters.count; i++)
        TRY(kiln_await_departures(housing->device, housing->clusters.at[i].span));
    return KILN_OK;
}

/* A large one would leave no room for the other slices' data, if it fitted at all. */
static bool is_worth_keeping(const Housing *housing, const Mirror *kept) {
    const Device *device = housing->device;
    return !housing->streams || kept->device == device ||
           span_size(kept->span) <= min_u64(device->capacity, device->largest_buffer) / 4;
}

/* ---- The thread's own mirrors ---- */

static bool may_work_in_place(const Housing *housing, const Cluster *cluster) {
    return !(housing->guarded && cluster->is_written);
}

static bool suits(const Housing *housing, const Cluster *cluster, const Mirror *mirror) {
    return mirror->device == housing->device && span_holds(mirror->room, cluster->span) &&
           (!mirror->imported || may_work_in_place(housing, cluster));
}

/* Clears away the mirrors within the span that cannot be merged on the device. */
static kiln_status evict_foreigners(const Housing *housing, Span span) {
    for (MirrorRun run; (run = kiln_own_mirrors(span)).count;) {
        span.begin = run.at[0]->span.end;
        if (run.at[0]->imported || run.at[0]->device != housing->device)
            TRY(kiln_evict(run.at[0]));
    }
    return KILN_OK;
}

static bool try_import(const Housing *housing, const Cluster *cluster, Mirror *mirror) {
    return housing->device->imports && span_size(mirror->span) >= WORTH_IMPORTING &&
           may_work_in_place(housing, cluster) && kiln_kept_mirrors(mirror->span).count == 0 &&
           (cluster->is_readable || kiln_pages_are_readable(cluster->span)) &&
           kiln_mirror_import(mirror, housing->device);
}

/* A range that keeps growing, as row after row of a table does, doubles its room so that it is copied only a few times.
 */
static Span room_to_grow(const Mirror *mirror, Span before) {
    uint64_t size = mirror->growths > 1 ? span_size(mirror->span) : 0;
    return (Span){mirror->span.begin - (mirror->span.begin < before.begin ? min_u64(size, mirror->span.begin) : 0),
                  mirror->span.end + (mirror->span.end > before.end ? size : 0)};
}

static kiln_status merge_into(const Housing *housing, Mirror *mirror) {
    MirrorRun parts = kiln_own_mirrors(mirror->span);
    Span before = {0};
    for (size_t i = 0; i < parts.count; i++) {
        parts.at[i]->last_placement = housing->id;
        before = span_hull(before, parts.at[i]->span);
        mirror->growths = (unsigned)max_u64(mirror->growths, parts.at[i]->growths + 1);
    }
    if (mirror->growths <= 1 || kiln_mirror_allocate(mirror, housing->device, room_to_grow(mirror, before)) != KILN_OK)
        TRY(allocate(housing, mirror, mirror->span));
    parts = kiln_own_mirrors(mirror->span);
    for (size_t i = 0; i < parts.count; i++)
        TRY(kiln_mirror_absorb(mirror, parts.at[i]));
    kiln_remove_own_mirrors(mirror->span);
    return KILN_OK;
}

static kiln_status house_in_new_mirror(const Housing *housing, const Cluster *cluster) {
    /* The new mirror covers all that it replaces, since earlier clusters of this kernel may live there. */
    Mirror mirror = {.span = cluster->span, .is_passing = housing->streams, .last_placement = housing->id};
    MirrorRun run = kiln_own_mirrors(cluster->span);
    bool was_in_place = true;
    for (size_t i = 0; i < run.count; i++) {
        mirror.span = span_hull(mirror.span, run.at[i]->span);
        was_in_place &= run.at[i]->imported;
        mirror.is_passing &= run.at[i]->is_passing;
    }
    TRY(evict_foreigners(housing, mirror.span));
    kiln_status status = was_in_place && try_import(housing, cluster, &mirror) ? KILN_OK : merge_into(housing, &mirror);
    if (status != KILN_OK) {
        kiln_mirror_vacate(&mirror);
        return status;
    }
    Mirror *lasting = kiln_zeroed(1, sizeof *lasting);
    *lasting = mirror;
    kiln_add_own_mirror(lasting);
    return KILN_OK;
}

/* A bound such as that of a guarded x[i - 1] may overshoot the array, which should stay on the device all the same. */
static Span with_fringe(const Mirror *kept) {
    uint64_t fringe = min_u64(max_u64(span_size(kept->span) / 64, SMALLEST_FRINGE), LARGEST_FRINGE);
    return (Span){kept->span.begin - min_u64(fringe, kept->span.begin), kept->span.end + fringe};
}

static Mirror *kept_range_for(const Housing *housing, Span span) {
    MirrorRun run = kiln_kept_mirrors(span);
    Mirror *best = NULL;
    for (size_t i = 0; i < run.count; i++)
        if (span_holds(with_fringe(run.at[i]), span) && is_worth_keeping(housing, run.at[i]) &&
            (!best || span_size(span_common(run.at[i]->span, span)) > span_size(span_common(best->span, span))))
            best = run.at[i];
    return best;
}

static kiln_status house_in_kept(const Housing *housing, Mirror *kept) {
    if (kept->device && kept->device != housing->device)
        TRY(kiln_evict(kept));
    kept->last_placement = housing->id;
    return kept->device ? KILN_OK : allocate(housing, kept, with_fringe(kept));
}

/* Sets `mirror` only for a kept range: the thread's own mirrors may yet merge. */
static kiln_status house_cluster(const Housing *housing, Cluster *cluster, bool may_use_kept) {
    MirrorRun run = kiln_own_mirrors(cluster->span);
    if (run.count == 1 && suits(housing, cluster, run.at[0])) {
        run.at[0]->span = span_hull(run.at[0]->span, cluster->span);
        run.at[0]->last_placement = housing->id;
        cluster->mirror = NULL;
        return KILN_OK;
    }
    cluster->mirror = may_use_kept ? kept_range_for(housing, cluster->span) : NULL;
    return cluster->mirror ? house_in_kept(housing, cluster->mirror) : house_in_new_mirror(housing, cluster);
}

static void pin(const Housing *housing, MirrorRun run) {
    for (size_t i = 0; i < run.count; i++)
        run.at[i]->last_placement = housing->id;
}

static kiln_status house_clusters(const Housing *housing, bool may_use_kept) {
    for (size_t i = 0; i < housing->clusters.count; i++) {
        pin(housing, kiln_own_mirrors(housing->clusters.at[i].span));
        pin(housing, kiln_kept_mirrors(housing->clusters.at[i].span));
    }
    for (size_t i = 0; i < housing->clusters.count; i++)
        TRY(house_cluster(housing, &housing->clusters.at[i], may_use_kept));
    for (size_t i = 0; i < housing->clusters.count; i++) {
        Cluster *cluster = &housing->clusters.at[i];
        if (!cluster->mirror)
            cluster->mirror = kiln_own_mirrors(cluster->span).at[0];
    }
    return KILN_OK;
}

kiln_status kiln_house(Housing *housing, const Pieces *pieces, const Span *base_hulls, int base_count) {
    static _Atomic uint64_t placements;
    housing->id = atomic_fetch_add(&placements, 1) + 1;
    kiln_form_clusters(housing, pieces, base_hulls, base_count);
    if (housing->streams)
        TRY(make_way(housing));
    kiln_status status = house_clusters(housing, true);
    if (status != KILN_ERROR_OUT_OF_MEMORY)
        return status;
    /* The mirrors may be larger than this kernel needs. Start again with nothing else, and no byte to spare. */
    TRY(kiln_evict_all(housing->device));
    return house_clusters(housing, false);
}
