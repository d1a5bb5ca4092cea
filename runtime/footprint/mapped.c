/* Compares boxes with the memory that is there. */
#include "base/host_memory.h"
#include "footprint/footprint.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Below this, copying the whole range costs less than reading the process's map. */
#define WORTH_TRIMMING ((kiln_i64)(16 * MIB))

static Span span_of(const kiln_rt_box *box) {
    return (Span){address_of(box->pointer) + (Address)box->begin, address_of(box->pointer) + (Address)box->end};
}

typedef struct {
    Span hull;      /* from the first byte of the span that is mapped to the last */
    uint64_t bytes; /* that are mapped in it */
    Span home;      /* the unbroken mappings around the pointer */
} Mapped;

static void add_mapping(Mapped *mapped, Span mapping, Span span, Address pointer) {
    bool has_found_home = mapped->home.begin <= pointer && pointer <= mapped->home.end;
    if (mapping.begin == mapped->home.end)
        mapped->home.end = mapping.end;
    else if (!has_found_home)
        mapped->home = mapping;
    if (!span_overlaps(mapping, span))
        return;
    Span common = span_common(mapping, span);
    mapped->hull = (Span){mapped->bytes ? mapped->hull.begin : common.begin, common.end};
    mapped->bytes += span_size(common);
}

/* The span itself if the system does not say. */
static Span mapped_part(Span span, Address pointer, bool *is_scattered) {
    FILE *map = fopen("/proc/self/maps", "re");
    if (!map)
        return span;
    Mapped mapped = {0};
    char *line = NULL, *rest = NULL;
    for (size_t room = 0; getline(&line, &room, map) > 0;) {
        Span mapping = {strtoull(line, &rest, 16), 0};
        mapping.end = strtoull(rest + 1, &rest, 16);
        if (rest[1] == 'r' || rest[2] == 'w')
            add_mapping(&mapped, mapping, span, pointer);
    }
    free(line);
    fclose(map);
    /* No array has holes, so a range that is mostly holes runs on into others' memory. */
    bool is_at_home = mapped.home.begin <= pointer && pointer <= mapped.home.end && span_overlaps(mapped.home, span);
    bool is_sparse = mapped.bytes < span_size(mapped.hull) / 2;
    *is_scattered = is_sparse && !is_at_home;
    return is_at_home && is_sparse ? span_common(mapped.home, span) : mapped.hull;
}

int kiln_rt_trim(kiln_rt_box *box) {
    /* A short range far from its pointer counts too, since it would share a buffer with the near ones. */
    if (box->reach != KILN_RT_WITHIN || (box->end < WORTH_TRIMMING && box->begin > -WORTH_TRIMMING))
        return 1;
    int users_errno = errno;
    Span span = span_of(box);
    if (span.begin > span.end) /* it starts below address 0 */
        span.begin = 0;
    bool is_scattered = false;
    Span hull = mapped_part(span, address_of(box->pointer), &is_scattered);
    box->begin = (kiln_i64)(hull.begin - address_of(box->pointer));
    box->end = (kiln_i64)(hull.end - address_of(box->pointer));
    if (hull.begin == hull.end)
        box->reach = KILN_RT_NOWHERE;
    errno = users_errno;
    return !is_scattered;
}

int kiln_rt_is_readable(const kiln_rt_box *box) {
    if (box->reach != KILN_RT_EXACTLY && box->reach != KILN_RT_WITHIN)
        return box->reach == KILN_RT_NOWHERE;
    Span span = span_of(box);
    if (kiln_pages_are_readable(span))
        return 1;
    char byte = 0;
    for (Address at = span.begin; at < span.end; at = round_up(at + 1, kiln_page_size()))
        if (!kiln_read_readable(&byte, (Span){at, at + 1}))
            return 0;
    return 1;
}
