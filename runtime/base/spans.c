/* Sets of addresses as sorted arrays of spans. Operations between two large sets take one pass over both. */
#include "base/spans.h"

#include <stdlib.h>

/* Up to this many spans are applied one by one, in place. */
enum { FEW_SPANS = 4 };

void kiln_spans_free(Spans *set) {
    free(set->at);
    *set = (Spans){0};
}

size_t kiln_spans_find(const Spans *set, Address address) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->at[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool kiln_spans_hold(const Spans *set, Span span) {
    size_t index = kiln_spans_find(set, span.begin);
    return span_is_empty(span) || (index < set->count && span_holds(set->at[index], span));
}

bool kiln_spans_overlap(const Spans *set, Span span) {
    SpanWalk walk = walk_spans(set, span);
    return next_span(&walk);
}

uint64_t kiln_spans_size(const Spans *set, Span within) {
    uint64_t size = 0;
    for (SpanWalk walk = walk_spans(set, within); next_span(&walk);)
        size += span_size(walk.span);
    return size;
}

void kiln_spans_add(Spans *set, Span span) {
    if (span_is_empty(span))
        return;
    size_t first = span.begin ? kiln_spans_find(set, span.begin - 1) : 0, end = first;
    while (end < set->count && set->at[end].begin <= span.end)
        span = span_hull(span, set->at[end++]);
    SPLICE(*set, first, end - first, 1);
    set->at[first] = span;
}

void kiln_spans_remove(Spans *set, Span span) {
    size_t first = kiln_spans_find(set, span.begin), end = first;
    while (end < set->count && span_overlaps(set->at[end], span))
        end++;
    if (first == end)
        return;
    Span before = {set->at[first].begin, span.begin}, after = {span.end, set->at[end - 1].end};
    size_t left = (size_t)!span_is_empty(before) + (size_t)!span_is_empty(after);
    SPLICE(*set, first, end - first, left);
    if (!span_is_empty(before))
        set->at[first++] = before;
    if (!span_is_empty(after))
        set->at[first] = after;
}

/* The span must not begin before the last one. */
static void append(Spans *set, Span span) {
    if (span_is_empty(span))
        return;
    if (set->count && span.begin <= set->at[set->count - 1].end)
        set->at[set->count - 1] = span_hull(set->at[set->count - 1], span);
    else
        PUSH(*set, span);
}

void kiln_spans_add_all(Spans *set, const Spans *other, Span within) {
    SpanWalk walk = walk_spans(other, within);
    if (kiln_spans_find(other, within.end) - walk.index <= FEW_SPANS) {
        while (next_span(&walk))
            kiln_spans_add(set, walk.span);
        return;
    }
    Spans both = {0};
    size_t own = 0;
    while (next_span(&walk)) {
        while (own < set->count && set->at[own].begin <= walk.span.begin)
            append(&both, set->at[own++]);
        append(&both, walk.span);
    }
    while (own < set->count)
        append(&both, set->at[own++]);
    free(set->at);
    *set = both;
}

void kiln_spans_remove_all(Spans *set, const Spans *other) {
    if (other->count <= FEW_SPANS) {
        for (size_t i = 0; i < other->count; i++)
            kiln_spans_remove(set, other->at[i]);
        return;
    }
    Spans left = {0};
    for (size_t i = 0; i < set->count; i++) {
        Span rest = set->at[i];
        for (SpanWalk walk = walk_spans(other, rest); next_span(&walk);) {
            append(&left, (Span){rest.begin, walk.span.begin});
            rest.begin = walk.span.end;
        }
        append(&left, rest);
    }
    free(set->at);
    *set = left;
}

Spans kiln_spans_without(const Spans *set, const Spans *removed) {
    Spans rest = {0};
    kiln_spans_add_all(&rest, set, EVERYWHERE);
    kiln_spans_remove_all(&rest, removed);
    return rest;
}

int kiln_by_first_address(const void *a, const void *b) {
    Address x = *(const Address *)a, y = *(const Address *)b;
    return (x > y) - (x < y);
}

void kiln_spans_tidy(Spans *set) {
    if (set->count > 1)
        qsort(set->at, set->count, sizeof *set->at, kiln_by_first_address);
    size_t count = set->count;
    set->count = 0;
    for (size_t i = 0; i < count; i++)
        append(set, set->at[i]);
}
