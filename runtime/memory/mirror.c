/* Keeps a mirror's sets true, and stores a device's results back to the host. */
#include "memory/mirror.h"

#include "base/host_memory.h"
#include "base/stats.h"
#include "memory/witness.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_LATTICES = 8,
    WIDEST_ACCESS = 16 /* a shader may load or update a whole word or vector to reach the last byte */
};

kiln_status kiln_mirror_allocate(Mirror *mirror, Device *device, Span room) {
    room = (Span){round_down(room.begin, BUFFER_ALIGNMENT), round_up(room.end, WIDEST_ACCESS)};
    TRY(kiln_allocate(device, span_size(room), &mirror->buffer));
    mirror->device = device;
    mirror->room = room;
    return KILN_OK;
}

bool kiln_mirror_import(Mirror *mirror, Device *device) {
    double started = kiln_clock();
    mirror->imported = device->ops->import(device, mirror->span, &mirror->buffer);
    kiln_stats.totals.upload_ms += kiln_clock() - started;
    mirror->device = mirror->imported ? device : NULL;
    mirror->room = mirror->span;
    return mirror->imported;
}

void kiln_mirror_vacate(Mirror *mirror) {
    if (mirror->device)
        mirror->device->ops->release(mirror->device, &mirror->buffer);
    for (size_t i = 0; i < mirror->strided.count; i++)
        free(mirror->strided.at[i].unsaved.at);
    free(mirror->strided.at);
    free(mirror->valid.at);
    free(mirror->stable.at);
    free(mirror->dirty.at);
    free(mirror->maybe.at);
    free(mirror->shadowed.at);
    free(mirror->shadow);
    *mirror = (Mirror){.span = mirror->span, .kept = mirror->kept};
}

kiln_status kiln_mirror_make_shadow(Mirror *mirror) {
    if (mirror->shadow || (mirror->shadow = malloc(span_size(mirror->room))))
        return KILN_OK;
    return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                "out of host memory: %" PRIu64
                " bytes are needed to find what a kernel changes; work on less data at a "
                "time, or use KILN_DEVICE=cpu",
                span_size(mirror->room));
}

kiln_status kiln_mirror_absorb(Mirror *mirror, Mirror *part) {
    if (part->valid.count == 0)
        return KILN_OK;
    if (part->shadowed.count)
        TRY(kiln_mirror_make_shadow(mirror));
    Span held = spans_hull(&part->valid);
    TRY(mirror->device->ops->copy(mirror->device, mirror_part(mirror, held), mirror_part(part, held)));
    for (SpanWalk walk = walk_spans(&part->shadowed, EVERYWHERE); next_span(&walk);)
        memcpy(mirror_shadow_at(mirror, walk.span.begin), mirror_shadow_at(part, walk.span.begin),
               span_size(walk.span));
    kiln_spans_add_all(&mirror->valid, &part->valid, EVERYWHERE);
    kiln_spans_add_all(&mirror->stable, &part->stable, EVERYWHERE);
    kiln_spans_add_all(&mirror->dirty, &part->dirty, EVERYWHERE);
    kiln_spans_add_all(&mirror->maybe, &part->maybe, EVERYWHERE);
    kiln_spans_add_all(&mirror->shadowed, &part->shadowed, EVERYWHERE);
    for (size_t i = 0; i < part->strided.count; i++) {
        StridedWrite write = {.lattice = part->strided.at[i].lattice};
        kiln_spans_add_all(&write.unsaved, &part->strided.at[i].unsaved, EVERYWHERE);
        PUSH(mirror->strided, write);
    }
    return KILN_OK;
}

bool kiln_mirror_has_unsaved(const Mirror *mirror, Span span) {
    bool has = kiln_spans_overlap(&mirror->dirty, span) || kiln_spans_overlap(&mirror->maybe, span);
    for (size_t i = 0; i < mirror->strided.count && !has; i++)
        has = kiln_spans_overlap(&mirror->strided.at[i].unsaved, span);
    return has;
}

static void forget_lattices(Mirror *mirror, const Spans *where) {
    for (size_t i = mirror->strided.count; i-- > 0;) {
        Spans *unsaved = &mirror->strided.at[i].unsaved;
        kiln_spans_remove_all(unsaved, where);
        if (unsaved->count == 0) {
            kiln_spans_free(unsaved);
            SPLICE(mirror->strided, i, 1, 0);
        }
    }
}

static void forget_writes(Mirror *mirror, const Spans *where) {
    kiln_spans_remove_all(&mirror->dirty, where);
    kiln_spans_remove_all(&mirror->maybe, where);
    forget_lattices(mirror, where);
}

void kiln_mirror_forget(Mirror *mirror, const Spans *where) {
    forget_writes(mirror, where);
    kiln_spans_remove_all(&mirror->valid, where);
    kiln_spans_remove_all(&mirror->stable, where);
    kiln_spans_remove_all(&mirror->shadowed, where);
}

/* ---- Saving ---- */

typedef struct {
    Address begin;
    const char *bytes;
} Arrived;

static void store_run(void *context, Span part, int64_t run_begin) {
    (void)run_begin;
    const Arrived *arrived = context;
    memcpy(pointer_to(part.begin), arrived->bytes + (part.begin - arrived->begin), span_size(part));
}

static void store_results(void *context, Span on_host, const char *bytes) {
    const Mirror *mirror = context;
    Arrived arrived = {on_host.begin, bytes};
    for (SpanWalk walk = walk_spans(&mirror->dirty, on_host); next_span(&walk);)
        store_run(&arrived, walk.span, 0);
    for (SpanWalk walk = walk_spans(&mirror->maybe, on_host); next_span(&walk);)
        kiln_store_changes(pointer_to(walk.span.begin), bytes + (walk.span.begin - on_host.begin),
                           mirror_shadow_at(mirror, walk.span.begin), span_size(walk.span));
    for (size_t i = 0; i < mirror->strided.count; i++)
        for (SpanWalk walk = walk_spans(&mirror->strided.at[i].unsaved, on_host); next_span(&walk);)
            kiln_lattice_visit(&mirror->strided.at[i].lattice, walk.span, store_run, &arrived);
}

static void list_downloads(Mirror *mirror, const Spans *where, Transfers *transfers) {
    Spans unsaved = {0};
    for (SpanWalk walk = walk_spans(where, mirror->room); next_span(&walk);) {
        kiln_spans_add_all(&unsaved, &mirror->dirty, walk.span);
        kiln_spans_add_all(&unsaved, &mirror->maybe, walk.span);
        for (size_t i = 0; i < mirror->strided.count; i++)
            kiln_spans_add_all(&unsaved, &mirror->strided.at[i].unsaved, walk.span);
    }
    for (SpanWalk walk = walk_spans(&unsaved, EVERYWHERE); next_span(&walk);) {
        PUSH(*transfers,
             (Transfer){mirror->buffer.block, walk.span.begin + mirror_shift(mirror), walk.span, .context = mirror});
        kiln_stats.totals.down_bytes += (long long)span_size(walk.span);
    }
    kiln_unwitness(&unsaved);
    kiln_spans_free(&unsaved);
}

static bool is_dirty_within(const Mirror *mirror, const Spans *where) {
    for (SpanWalk walk = walk_spans(where, mirror->room); next_span(&walk);)
        if (kiln_spans_overlap(&mirror->dirty, walk.span))
            return true;
    return false;
}

static kiln_status save_from(Device *device, Mirror *const *mirrors, size_t count, const Spans *where) {
    Transfers transfers = {0};
    bool must_wait = false;
    for (size_t i = 0; i < count; i++) {
        if (mirrors[i]->imported)
            must_wait |= is_dirty_within(mirrors[i], where);
        else
            list_downloads(mirrors[i], where, &transfers);
    }
    kiln_status status = kiln_download(device, transfers.at, transfers.count, store_results);
    if (status == KILN_OK && must_wait)
        status = kiln_finish(device);
    free(transfers.at);
    TRY(status);
    for (size_t i = 0; i < count; i++)
        forget_writes(mirrors[i], where);
    return KILN_OK;
}

kiln_status kiln_mirrors_save(Mirror *const *mirrors, size_t count, const Spans *where) {
    kiln_status status = KILN_OK;
    for (size_t first = 0, end = 0; first < count; first = end) {
        Device *device = mirrors[first]->device;
        while (end < count && mirrors[end]->device == device)
            end++;
        if (device)
            status = first_failure(status, save_from(device, mirrors + first, end - first, where));
    }
    return status;
}

kiln_status kiln_mirror_send_home(Mirror *mirror) {
    Transfers transfers = {0};
    list_downloads(mirror, ONLY(EVERYWHERE), &transfers);
    Device *device = mirror->device;
    kiln_status status = kiln_stats.timed
                             ? kiln_download(device, transfers.at, transfers.count, store_results)
                             : device->ops->queue_download(device, transfers.at, transfers.count, store_results);
    free(transfers.at);
    return status;
}

/* ---- Kernels' writes ---- */

void kiln_mirror_wrote_all(Mirror *mirror, const Spans *where) {
    kiln_spans_add_all(&mirror->valid, where, EVERYWHERE);
    kiln_spans_add_all(&mirror->stable, where, EVERYWHERE);
    kiln_spans_add_all(&mirror->dirty, where, EVERYWHERE);
    kiln_spans_remove_all(&mirror->maybe, where);
    kiln_spans_remove_all(&mirror->shadowed, where);
    forget_lattices(mirror, where);
}

void kiln_mirror_wrote_some(Mirror *mirror, const Spans *where) {
    if (where->count == 0)
        return;
    kiln_spans_add_all(&mirror->maybe, where, EVERYWHERE);
    kiln_spans_remove_all(&mirror->maybe, &mirror->dirty);
}

static StridedWrite *find_lattice(const Mirror *mirror, const Lattice *lattice) {
    for (size_t i = 0; i < mirror->strided.count; i++)
        if (kiln_lattices_equal(&mirror->strided.at[i].lattice, lattice))
            return &mirror->strided.at[i];
    return NULL;
}

bool kiln_mirror_takes_lattice(const Mirror *mirror, const Lattice *lattice) {
    return mirror->strided.count < MOST_LATTICES || find_lattice(mirror, lattice);
}

void kiln_mirror_wrote_lattice(Mirror *mirror, const Lattice *lattice, Span hull) {
    if (!find_lattice(mirror, lattice))
        PUSH(mirror->strided, (StridedWrite){.lattice = *lattice});
    kiln_spans_add(&find_lattice(mirror, lattice)->unsaved, hull);
    /* Saving a lattice leaves the shadow behind, except where it is compared anyway. */
    kiln_spans_remove(&mirror->shadowed, hull);
    kiln_spans_add_all(&mirror->shadowed, &mirror->maybe, hull);
}
