/* The tests at the call that show a nest's iterations to be independent. When in doubt, a test fails. */
#include "footprint/footprint.h"
#include "geometry/overlap.h"

#include <stdlib.h>

/* Rows that overlap in more pairs than this, for each row, are not worth telling apart. */
enum { PAIRS_FOR_EACH_ROW = 64 };

typedef struct {
    const Piece *piece;
    bool is_first, is_second; /* both, when an access is tested against itself */
} Entry;

typedef struct {
    bool is_against_itself;
    bool in_place; /* the rule allows it, and the boxes are so if they start from one pointer */
} Terms;

static bool may_share_bytes(const Piece *a, const Piece *b) {
    if (!span_overlaps(a->hull, b->hull))
        return false;
    Lattice first = kiln_piece_lattice(a), second = kiln_piece_lattice(b);
    return kiln_may_overlap(&first, &second);
}

static bool conflict(const Piece *a, const Piece *b, Terms terms) {
    bool same_start = terms.is_against_itself ? a == b : a->pointer == b->pointer && a->cell == b->cell;
    return !(same_start && terms.in_place) && may_share_bytes(a, b);
}

static int by_begin(const void *a, const void *b) {
    Address x = ((const Entry *)a)->piece->hull.begin, y = ((const Entry *)b)->piece->hull.begin;
    return (x > y) - (x < y);
}

static bool sweep_finds_conflict(Entry *entries, size_t count, Terms terms) {
    qsort(entries, count, sizeof *entries, by_begin);
    size_t pairs_left = count * PAIRS_FOR_EACH_ROW + (1 << 20);
    for (const Entry *a = entries; a < entries + count; a++)
        for (const Entry *b = a; b < entries + count && b->piece->hull.begin < a->piece->hull.end; b++) {
            bool is_tested = (a->is_first && b->is_second) || (a->is_second && b->is_first);
            if (pairs_left-- == 0 || (is_tested && conflict(a->piece, b->piece, terms)))
                return true;
        }
    return false;
}

static bool rows_conflict(const Footprint *footprint, const Resolved *first, const Resolved *second, Terms terms) {
    Entry *entries = kiln_zeroed(first->count + second->count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < first->count; i++)
        entries[count++] = (Entry){&footprint->pieces.at[first->first + i], true, terms.is_against_itself};
    for (size_t i = 0; i < second->count && !terms.is_against_itself; i++)
        entries[count++] = (Entry){&footprint->pieces.at[second->first + i], false, true};
    bool found = sweep_finds_conflict(entries, count, terms);
    free(entries);
    return found;
}

static bool touches_nothing(const Resolved *resolved) { return resolved->bounds == BOUNDED && resolved->count == 0; }

static bool holds(const Footprint *footprint, const kiln_rt_test *test) {
    const Resolved *first = &footprint->resolved[test->first], *second = &footprint->resolved[test->second];
    if (touches_nothing(first) || touches_nothing(second))
        return true;
    if (first->bounds != BOUNDED || second->bounds != BOUNDED)
        return false;
    const Piece *a = &footprint->pieces.at[first->first], *b = &footprint->pieces.at[second->first];
    bool single = first->count == 1 && second->count == 1;
    if (single && !span_overlaps(a->hull, b->hull))
        return true;
    Terms terms = {.is_against_itself = first == second,
                   .in_place = test->rule == KILN_RT_APART_OR_IN_PLACE && a->shape && b->shape &&
                               kiln_in_place(&footprint->boxes[test->first], &footprint->boxes[test->second])};
    return !(single ? conflict(a, b, terms) : rows_conflict(footprint, first, second, terms));
}

bool kiln_boxes_hold(const Footprint *footprint, const kiln_rt_footprint *described) {
    for (int i = 0; i < described->test_count; i++) {
        const kiln_rt_test *test = &described->tests[i];
        unsigned flags = described->accesses[test->first].flags | described->accesses[test->second].flags;
        if ((flags & KILN_RT_STEERS) && !holds(footprint, test))
            return false;
    }
    return true;
}

const kiln_rt_test *kiln_failed_test(const Footprint *footprint, const kiln_rt_test *tests, int count) {
    for (int i = 0; i < count; i++)
        if (!holds(footprint, &tests[i]))
            return &tests[i];
    return NULL;
}
