/* Byte-exact sets of addresses. */
#ifndef KILN_SPANS_H
#define KILN_SPANS_H

#include "base/base.h"

typedef struct {
    Address begin, end; /* empty unless begin < end */
} Span;

#define EVERYWHERE ((Span){0, ADDRESS_END})

static inline bool span_is_empty(Span span) { return span.begin >= span.end; }
static inline uint64_t span_size(Span span) { return span_is_empty(span) ? 0 : span.end - span.begin; }
static inline Span span_common(Span a, Span b) { return (Span){max_u64(a.begin, b.begin), min_u64(a.end, b.end)}; }
static inline bool span_overlaps(Span a, Span b) { return !span_is_empty(span_common(a, b)); }
static inline bool span_holds(Span outer, Span inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

static inline Span span_hull(Span a, Span b) {
    if (span_is_empty(a) || span_is_empty(b))
        return span_is_empty(a) ? b : a;
    return (Span){min_u64(a.begin, b.begin), max_u64(a.end, b.end)};
}

KILN_ADDRESS_ONLY static inline Span span_at(const volatile void *pointer, uint64_t size) {
    Address begin = min_u64(address_of(pointer), ADDRESS_END);
    return (Span){begin, begin + min_u64(size, ADDRESS_END - begin)};
}

/* For qsort, on spans or anything else that starts with an address. */
int kiln_by_first_address(const void *a, const void *b);

/* Sorted spans that are not empty and do not touch. */
typedef VECTOR(Span) Spans;

static inline Span spans_hull(const Spans *set) {
    return set->count ? (Span){set->at[0].begin, set->at[set->count - 1].end} : (Span){0};
}

/* A set of one span, for as long as the enclosing block lasts. */
#define ONLY(span) (&(const Spans){(Span[]){span}, !span_is_empty(span), 1})

void kiln_spans_free(Spans *set); /* leaves it empty and usable */

/* The index of the first span that ends after the address. */
size_t kiln_spans_find(const Spans *set, Address address);
bool kiln_spans_hold(const Spans *set, Span span);
bool kiln_spans_overlap(const Spans *set, Span span);
uint64_t kiln_spans_size(const Spans *set, Span within);

void kiln_spans_add(Spans *set, Span span);
void kiln_spans_remove(Spans *set, Span span);
void kiln_spans_add_all(Spans *set, const Spans *other, Span within);
void kiln_spans_remove_all(Spans *set, const Spans *other);
/* A new set, for the caller to free. */
Spans kiln_spans_without(const Spans *set, const Spans *removed);

/* Makes a set of spans that were pushed in any order. */
void kiln_spans_tidy(Spans *set);

/* Walks the parts of a set that lie within a span: `for (SpanWalk w = walk_spans(...); next_span(&w);) use(w.span)`. */
typedef struct {
    const Spans *set;
    size_t index;
    Span within, span;
} SpanWalk;

static inline SpanWalk walk_spans(const Spans *set, Span within) {
    return (SpanWalk){.set = set, .index = kiln_spans_find(set, within.begin), .within = within};
}

static inline bool next_span(SpanWalk *walk) {
    if (walk->index >= walk->set->count)
        return false;
    walk->span = span_common(walk->set->at[walk->index++], walk->within);
    return !span_is_empty(walk->span);
}

#endif
