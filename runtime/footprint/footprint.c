/* Resolves boxes against the kept ranges and the tables of pointers. */
#include "footprint/footprint.h"

#include "footprint/extents.h"
#include "memory/residency.h"

#include <stdlib.h>
#include <string.h>

void kiln_adopt_boxes(Footprint *footprint, const kiln_rt_access *accesses, const kiln_rt_box *boxes, int count) {
    *footprint = (Footprint){.accesses = accesses, .boxes = boxes, .access_count = count};
    footprint->resolved = kiln_zeroed((size_t)count, sizeof *footprint->resolved);
}

bool kiln_derive_between(Footprint *footprint, const kiln_rt_footprint *described, void *args, int64_t first,
                         int64_t last) {
    kiln_rt_box *boxes = kiln_zeroed((size_t)described->access_count, sizeof *boxes);
    kiln_adopt_boxes(footprint, described->accesses, boxes, described->access_count);
    footprint->own_boxes = boxes;
    return !described->derive || described->derive(args, first, last, boxes);
}

bool kiln_derive(Footprint *footprint, const kiln_rt_footprint *described, void *args, int64_t outer_iterations) {
    return kiln_derive_between(footprint, described, args, 0, outer_iterations > 0 ? outer_iterations - 1 : 0);
}

void kiln_free_footprint(Footprint *footprint) {
    free(footprint->own_boxes);
    free(footprint->resolved);
    free(footprint->pieces.at);
    *footprint = (Footprint){0};
}

/* ---- Resolving ---- */

typedef struct {
    Footprint *footprint;
    const kiln_rt_box *box;
    Resolved *resolved;
    Piece model; /* what all of the access's pieces have in common */
    uint64_t table_cell;
} Resolver;

static Address clamp_address(__int128 address) {
    return address < 0 ? 0 : address > ADDRESS_END ? ADDRESS_END : (Address)address;
}

static Span boxed_hull(const kiln_rt_box *box, const Piece *piece) {
    __int128 pointer = piece->pointer;
    Span hull = {clamp_address(pointer + box->begin), clamp_address(pointer + box->end)};
    if (!piece->shape)
        return hull;
    __int128 origin = pointer + piece->shape->origin;
    return span_common(hull, (Span){clamp_address(origin), clamp_address(origin + kiln_lattice_length(piece->shape))});
}

static Span kept_range_at(Address pointer) {
    kiln_enter_kept(false);
    const Mirror *kept = kiln_kept_holder((Span){pointer, pointer + 1});
    Span span = kept ? kept->span : (Span){0};
    kiln_leave_kept();
    return span;
}

/* Generated code finds the extents of the other pointers itself, but knows no row's. */
static bool find_row_extent(Address row, Span *extent) {
    kiln_rt_box box = {.pointer = pointer_to(row)};
    if (!kiln_rt_find_extent(&box))
        return false;
    *extent = (Span){row + (Address)box.begin, row + (Address)box.end};
    return true;
}

static void add_piece(Resolver *resolver, Address pointer, uint64_t cell) {
    if (pointer == 0 || pointer >= ADDRESS_END / 16) /* C would not follow it */
        return;
    Piece piece = resolver->model;
    piece.pointer = pointer;
    piece.cell = cell;
    bool is_around = resolver->box->reach == KILN_RT_AROUND;
    bool is_declared = is_around && cell && find_row_extent(pointer, &piece.hull);
    if (!is_declared)
        piece.hull = is_around ? kept_range_at(pointer) : boxed_hull(resolver->box, &piece);
    if (!span_is_empty(piece.hull))
        PUSH(resolver->footprint->pieces, piece);
    else if (is_around && !is_declared)
        resolver->resolved->bounds = UNBOUNDED;
}

static void add_rows(void *context, Address first, const char *bytes, size_t count) {
    Resolver *resolver = context;
    for (size_t i = 0; i < count; i++) {
        void *row;
        memcpy(&row, bytes + i * sizeof row, sizeof row);
        /* Two cells of an outer table may lead to one inner table. Its cells then count as different ones each time. */
        add_piece(resolver, address_of(row), first + i * sizeof row + resolver->table_cell * 0x9e3779b97f4a7c15);
    }
}

static kiln_status follow_table(Resolver *resolver, int access) {
    Footprint *footprint = resolver->footprint;
    const Resolved *table = &footprint->resolved[access];
    resolver->resolved->bounds = table->bounds;
    bool exact = resolver->model.exact;
    for (size_t i = table->first; i < table->first + table->count; i++) {
        Piece cells = footprint->pieces.at[i]; /* a copy, since the array grows */
        TRY(kiln_host_touches(ONLY(cells.hull), HOST_READS));
        resolver->model.exact = exact && cells.exact;
        resolver->table_cell = cells.cell;
        kiln_visit_elements(&cells, sizeof(void *), add_rows, resolver);
    }
    return KILN_OK;
}

static kiln_status resolve_one(Footprint *footprint, int index) {
    const kiln_rt_access *access = &footprint->accesses[index];
    const kiln_rt_box *box = &footprint->boxes[index];
    Resolved *resolved = &footprint->resolved[index];
    *resolved =
        (Resolved){.bounds = box->reach == KILN_RT_ANYWHERE ? ANYWHERE : BOUNDED, .first = footprint->pieces.count};
    if (box->reach == KILN_RT_NOWHERE || box->reach == KILN_RT_ANYWHERE)
        return KILN_OK;

    Resolver resolver = {footprint, box, resolved, {.flags = access->flags, .base = access->base}, 0};
    if (box->reach != KILN_RT_AROUND && kiln_lattice_of(box, 0, &resolved->shape)) {
        resolver.model.shape = &resolved->shape;
        resolver.model.exact = box->reach == KILN_RT_EXACTLY;
    }
    if (access->table < 0)
        add_piece(&resolver, address_of(box->pointer), 0);
    else
        TRY(follow_table(&resolver, access->table));
    resolved->count = footprint->pieces.count - resolved->first;
    return KILN_OK;
}

kiln_status kiln_resolve(Footprint *footprint) {
    RESERVE(footprint->pieces, (size_t)footprint->access_count);
    for (int i = 0; i < footprint->access_count; i++)
        TRY(resolve_one(footprint, i));
    return KILN_OK;
}

kiln_status kiln_resolve_access(Footprint *footprint, int access) {
    if (footprint->accesses[access].table >= 0)
        TRY(kiln_resolve_access(footprint, footprint->accesses[access].table));
    return resolve_one(footprint, access);
}

/* ---- Using it ---- */

kiln_status kiln_bring_to_host(const Footprint *footprint) {
    for (int i = 0; i < footprint->access_count; i++)
        if (footprint->resolved[i].bounds != BOUNDED)
            TRY(kiln_host_touches(ONLY(EVERYWHERE),
                                  footprint->accesses[i].flags & KILN_RT_WRITE ? HOST_WRITES : HOST_FETCHES));
    return kiln_host_touches_pieces(&footprint->pieces);
}

const kiln_rt_access *kiln_unbounded_access(const Footprint *footprint) {
    for (int i = 0; i < footprint->access_count; i++)
        if (footprint->resolved[i].bounds == UNBOUNDED && !(footprint->accesses[i].flags & KILN_RT_HOST_ONLY))
            return &footprint->accesses[i];
    return NULL;
}

/* The access's piece, if it has one, touches all of it, and `begin` and `end` cut nothing off. */
static Piece *whole_piece(const Footprint *footprint, int access) {
    const Resolved *resolved = &footprint->resolved[access];
    if (resolved->count != 1)
        return NULL;
    Piece *piece = &footprint->pieces.at[resolved->first];
    return piece->exact && span_size(piece->hull) == kiln_lattice_length(&resolved->shape) ? piece : NULL;
}

static bool join(Footprint *footprint, int into, int from) {
    Piece *a = whole_piece(footprint, into), *b = whole_piece(footprint, from);
    if (!a || !b || a->flags != b->flags || a->base != b->base)
        return false;
    Lattice joined = kiln_piece_lattice(a), other = kiln_piece_lattice(b);
    if (!kiln_lattice_join(&joined, &other))
        return false;
    joined.origin -= (int64_t)a->pointer;
    footprint->resolved[into].shape = joined;
    a->hull = span_hull(a->hull, b->hull);
    b->hull = (Span){0};
    return true;
}

/* Stores to .re and .im, or to both halves of a butterfly, are one dense store that needs no upload. */
static void join_interleaved(Footprint *footprint) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int into = 0; into < footprint->access_count; into++)
            for (int from = into + 1; from < footprint->access_count; from++)
                changed |= join(footprint, into, from);
    }
}

/* Those of the accesses that may lead anywhere. */
static unsigned roaming_flags(const Footprint *footprint) {
    unsigned flags = 0;
    for (int i = 0; i < footprint->access_count; i++)
        if (footprint->resolved[i].bounds == ANYWHERE && !(footprint->accesses[i].flags & KILN_RT_HOST_ONLY))
            flags |= footprint->accesses[i].flags;
    return flags;
}

void kiln_push_reachable(const Footprint *footprint, Spans *spans) {
    size_t count = roaming_flags(footprint) ? footprint->pieces.count : 0;
    for (size_t i = 0; i < count; i++)
        if (!(footprint->pieces.at[i].flags & KILN_RT_HOST_ONLY))
            PUSH(*spans, footprint->pieces.at[i].hull);
}

static void add_reachable(Footprint *footprint, unsigned flags, const Spans *also) {
    Spans reachable = {0};
    kiln_push_extents(&reachable);
    kiln_push_reachable(footprint, &reachable);
    for (size_t i = 0; i < also->count; i++)
        PUSH(reachable, also->at[i]);
    MirrorRun kept = kiln_kept_mirrors(EVERYWHERE);
    for (size_t i = 0; i < kept.count; i++)
        PUSH(reachable, kept.at[i]->span);
    for (size_t i = 0; i < reachable.count; i++)
        PUSH(footprint->pieces,
             (Piece){.hull = reachable.at[i], .flags = flags | KILN_RT_READ | KILN_RT_LOOKED_UP, .base = -1});
    kiln_spans_free(&reachable);
}

void kiln_complete_for_device(Footprint *footprint, const Spans *also) {
    join_interleaved(footprint);
    unsigned flags = roaming_flags(footprint);
    if (flags)
        add_reachable(footprint, flags, also);
}
