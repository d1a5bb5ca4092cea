/* Each rank in turn broadcasts what its cell wrote. Long dense regions go from where they lie. The rest go in a parcel:
 * the cell's states, then each exact region's runs, and each other region's hull with a bit for every changed byte. */
#include "mpi/division.h"

#include "base/host_memory.h"
#include "memory/residency.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define WORTH_A_MESSAGE (64 * KIB)
#define WINDOW (64 * KIB)

static bool goes_alone(const Region *region) {
    return region->is_exact && region->lattice.repeat_count == 0 && span_size(region->hull) >= WORTH_A_MESSAGE;
}

static size_t state_size(const Division *division) { return division->run->main.kernel->state_size; }
static size_t scanned_size(const Division *division) {
    return division->scan ? division->run->survey.kernel->state_size : 0;
}

static void count_run(void *size, Span part, int64_t run_begin) {
    (void)run_begin;
    *(uint64_t *)size += span_size(part);
}

static uint64_t packed_size(const Region *region) {
    uint64_t size = 0;
    if (!region->is_exact)
        return span_size(region->hull) + divide_up(span_size(region->hull), 8);
    if (!goes_alone(region))
        kiln_lattice_visit(&region->lattice, region->hull, count_run, &size);
    return size;
}

static uint64_t parcel_size(const Division *division, int cell) {
    uint64_t size = state_size(division) + scanned_size(division);
    for (size_t i = 0; i < division->regions.count; i++)
        size += division->regions.at[i].cell == cell ? packed_size(&division->regions.at[i]) : 0;
    return size;
}

typedef void RegionVisitor(const Region *region, char *packed);

static void visit_parcel(const Division *division, int cell, char *parcel, RegionVisitor *visit) {
    char *packed = parcel + state_size(division) + scanned_size(division);
    for (size_t i = 0; i < division->regions.count; i++) {
        const Region *region = &division->regions.at[i];
        if (region->cell == cell && !goes_alone(region)) {
            visit(region, packed);
            packed += packed_size(region);
        }
    }
}

/* ---- Packing ---- */

static void note_start(const Region *region, char *packed) {
    if (!region->is_exact)
        kiln_read_carefully(packed, region->hull);
}

kiln_status kiln_get_buffer(uint64_t size, char **buffer) {
    if ((*buffer = calloc(max_u64(size, 1), 1)))
        return KILN_OK;
    return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                "out of host memory: %" PRIu64 " bytes are needed to exchange the results; work on less data at a time",
                size);
}

kiln_status kiln_start_parcel(Division *division) {
    uint64_t largest = 0;
    for (int cell = 0; (uint64_t)cell < division->cells.count; cell++)
        if (cell != division->ranks->rank)
            largest = max_u64(largest, parcel_size(division, cell));
    TRY(kiln_get_buffer(largest, &division->inbox));
    TRY(kiln_get_buffer(parcel_size(division, division->ranks->rank), &division->parcel));
    visit_parcel(division, division->ranks->rank, division->parcel, note_start);
    return KILN_OK;
}

static void pack_run(void *cursor, Span part, int64_t run_begin) {
    (void)run_begin;
    memcpy(*(char **)cursor, pointer_to(part.begin), span_size(part));
    *(char **)cursor += span_size(part);
}

static void pack_changes(Span hull, char *packed) {
    uint64_t size = span_size(hull);
    unsigned char *changed = (unsigned char *)packed + size;
    char *now = kiln_zeroed(1, min_u64(size, WINDOW));
    for (uint64_t at = 0; at < size; at += WINDOW) {
        uint64_t count = min_u64(size - at, WINDOW);
        kiln_read_carefully(now, (Span){hull.begin + at, hull.begin + at + count});
        for (uint64_t i = 0; i < count; i++)
            changed[(at + i) / 8] |= (unsigned char)((now[i] != packed[at + i]) << i % 8);
        memcpy(packed + at, now, count);
    }
    free(now);
}

static void pack(const Region *region, char *packed) {
    if (region->is_exact)
        kiln_lattice_visit(&region->lattice, region->hull, pack_run, &packed);
    else
        pack_changes(region->hull, packed);
}

static kiln_status touch_regions(const Division *division, bool own, HostAccess access) {
    Spans spans = {0};
    for (size_t i = 0; i < division->regions.count; i++)
        if ((division->regions.at[i].cell == division->ranks->rank) == own)
            PUSH(spans, division->regions.at[i].hull);
    kiln_spans_tidy(&spans);
    kiln_status status = kiln_host_touches(&spans, access);
    kiln_spans_free(&spans);
    return status;
}

kiln_status kiln_finish_parcel(Division *division) {
    TRY(touch_regions(division, true, HOST_FETCHES));
    TRY(touch_regions(division, false, HOST_WRITES));
    memcpy(division->parcel, division->share.state, state_size(division));
    memcpy(division->parcel + state_size(division), division->share.scanned, scanned_size(division));
    visit_parcel(division, division->ranks->rank, division->parcel, pack);
    return KILN_OK;
}

/* ---- Unpacking ---- */

static void unpack_run(void *cursor, Span part, int64_t run_begin) {
    (void)run_begin;
    memcpy(pointer_to(part.begin), *(char **)cursor, span_size(part));
    *(char **)cursor += span_size(part);
}

static void unpack(const Region *region, char *packed) {
    if (region->is_exact) {
        kiln_lattice_visit(&region->lattice, region->hull, unpack_run, &packed);
        return;
    }
    uint64_t size = span_size(region->hull);
    const unsigned char *changed = (const unsigned char *)packed + size;
    for (uint64_t at = 0; at < size; at += 8)
        for (unsigned bits = changed[at / 8]; bits; bits &= bits - 1) {
            uint64_t i = at + (unsigned)__builtin_ctz(bits);
            *pointer_to(region->hull.begin + i) = packed[i];
        }
}

static void take_states(const Division *division, const char *parcel) {
    NestRun *run = division->run;
    kiln_fold_states(run, &run->main, parcel, 1);
    if (division->scan)
        memcpy(run->args + run->survey.kernel->state_offset, parcel + state_size(division), scanned_size(division));
}

void kiln_exchange_parcels(Division *division) {
    for (size_t i = 0; i < division->regions.count; i++) {
        const Region *region = &division->regions.at[i];
        if (goes_alone(region))
            kiln_broadcast(division->ranks, pointer_to(region->hull.begin), span_size(region->hull), region->cell);
    }
    for (int cell = 0; (uint64_t)cell < division->cells.count; cell++) {
        bool is_own = cell == division->ranks->rank;
        uint64_t size = parcel_size(division, cell);
        char *parcel = is_own ? division->parcel : division->inbox;
        kiln_broadcast(division->ranks, parcel, size, cell);
        take_states(division, parcel);
        if (!is_own)
            visit_parcel(division, cell, parcel, unpack);
    }
}
