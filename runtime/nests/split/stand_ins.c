/* Makes a device's stand-ins, points its pieces at them, and merges them back. */
#include "nests/split/stand_ins.h"

#include "base/host_memory.h"
#include "devices/device.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_in_base(const Piece *piece, int base) {
    return piece->base == base && !(piece->flags & KILN_RT_HOST_ONLY) && !span_is_empty(piece->hull);
}

static const StandIn *find(const StandIns *stand_ins, int base) {
    for (size_t i = 0; stand_ins && i < stand_ins->count; i++)
        if (stand_ins->at[i].base == base)
            return &stand_ins->at[i];
    return NULL;
}

static bool holds_other_results(const Pieces *pieces, Span span) {
    for (const Piece *piece = pieces->at; piece < pieces->at + pieces->count; piece++)
        if (piece_is_written(piece) && !piece_is_merged(piece) && span_overlaps(piece->hull, span))
            return true;
    return false;
}

/* False if no shift reaches the base, or if other results would stay behind in its copy. */
static bool describe(const Pieces *pieces, StandIn *stand_in) {
    Pieces own = {0};
    bool is_possible = stand_in->base >= 0;
    for (const Piece *piece = pieces->at; piece < pieces->at + pieces->count; piece++) {
        if (!is_in_base(piece, stand_in->base))
            continue;
        is_possible &= !(piece->flags & KILN_RT_LOOKED_UP);
        stand_in->span = span_hull(stand_in->span, piece->hull);
        PUSH(own, *piece);
    }
    is_possible =
        is_possible && !holds_other_results(pieces, stand_in->span) && kiln_list_merges(&own, &stand_in->merges);
    free(own.at);
    return is_possible;
}

static bool describe_all(const Pieces *pieces, StandIns *stand_ins) {
    for (const Piece *piece = pieces->at; piece < pieces->at + pieces->count; piece++) {
        if (!piece_is_merged(piece) || find(stand_ins, piece->base))
            continue;
        PUSH(*stand_ins, (StandIn){.base = piece->base});
        if (!describe(pieces, &stand_ins->at[stand_ins->count - 1]))
            return false;
    }
    return true;
}

bool kiln_can_stand_in(const Pieces *pieces) {
    StandIns trial = {0};
    bool can = describe_all(pieces, &trial);
    kiln_free_stand_ins(&trial);
    return can;
}

/* The copy keeps the low bits of its original's address, as a mirror does. */
static kiln_status fill(StandIn *stand_in) {
    uint64_t size = span_size(stand_in->span);
    if (!(stand_in->block = malloc(2 * size + BUFFER_ALIGNMENT)))
        return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                    "out of host memory: each device needs %" PRIu64
                    " bytes for its own copy of what all of them update; name one device",
                    2 * size);
    stand_in->copy = stand_in->block + (stand_in->span.begin - address_of(stand_in->block)) % BUFFER_ALIGNMENT;
    stand_in->before = stand_in->copy + size;
    kiln_read_carefully(stand_in->before, stand_in->span);
    memcpy(stand_in->copy, stand_in->before, size);
    return KILN_OK;
}

kiln_status kiln_make_stand_ins(const Pieces *pieces, StandIns *stand_ins) {
    describe_all(pieces, stand_ins);
    for (size_t i = 0; i < stand_ins->count; i++)
        TRY(fill(&stand_ins->at[i]));
    return KILN_OK;
}

void kiln_free_stand_ins(StandIns *stand_ins) {
    for (size_t i = 0; i < stand_ins->count; i++) {
        free(stand_ins->at[i].merges.at);
        free(stand_ins->at[i].block);
    }
    free(stand_ins->at);
    *stand_ins = (StandIns){0};
}

static Address shift_of(const StandIn *stand_in) {
    return stand_in ? address_of(stand_in->copy) - stand_in->span.begin : 0;
}

Address kiln_stand_in_shift(const StandIns *stand_ins, int base) { return shift_of(find(stand_ins, base)); }

/* A slice's bounds may be looser than the whole nest's, which hold all the same. */
void kiln_redirect_pieces(const StandIns *stand_ins, Pieces *pieces) {
    for (Piece *piece = pieces->at; piece < pieces->at + pieces->count; piece++) {
        const StandIn *stand_in = find(stand_ins, piece->base);
        if (!stand_in || !is_in_base(piece, piece->base))
            continue;
        Span hull = span_common(piece->hull, stand_in->span);
        Address shift = shift_of(stand_in);
        piece->hull = span_is_empty(hull) ? (Span){0} : (Span){hull.begin + shift, hull.end + shift};
        piece->pointer += shift;
    }
}

void kiln_merge_stand_ins(const StandIns *stand_ins) {
    for (size_t i = 0; i < stand_ins->count; i++) {
        const StandIn *stand_in = &stand_ins->at[i];
        for (size_t k = 0; k < stand_in->merges.count; k++) {
            const Merge *merge = &stand_in->merges.at[k];
            uint64_t offset = merge->span.begin - stand_in->span.begin, size = span_size(merge->span);
            kiln_find_contribution(merge, stand_in->copy + offset, stand_in->before + offset, size);
            kiln_contribute(merge, pointer_to(merge->span.begin), stand_in->copy + offset, size);
        }
    }
}
