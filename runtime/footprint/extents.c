/* A stack of declared extents. An inner function's extent hides an outer one for the same pointer until it returns. */
#include "footprint/extents.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Span span;
    const char *name;
    size_t depth;
} Extent;

static _Thread_local VECTOR(Extent) extents;

void kiln_declare_extent(Span extent, const char *name, size_t depth) {
    for (size_t i = extents.count; name && i > 0 && extents.at[i - 1].depth == depth; i--)
        if (extents.at[i - 1].span.begin == extent.begin && extents.at[i - 1].name &&
            strcmp(extents.at[i - 1].name, name) == 0) {
            extents.at[i - 1].span = extent;
            return;
        }
    PUSH(extents, (Extent){extent, name, depth});
}

void kiln_end_extents(size_t depth) {
    while (extents.count && extents.at[extents.count - 1].depth >= depth)
        extents.count--;
}

void kiln_free_extents(void) {
    free(extents.at);
    extents.at = NULL;
    extents.count = extents.room = 0;
}

static bool is_hidden(size_t index) {
    for (size_t later = index + 1; later < extents.count; later++)
        if (extents.at[later].span.begin == extents.at[index].span.begin &&
            extents.at[later].depth > extents.at[index].depth)
            return true;
    return false;
}

void kiln_push_extents(Spans *spans) {
    for (size_t i = 0; i < extents.count; i++)
        if (extents.at[i].span.begin != 0 && !is_hidden(i))
            PUSH(*spans, extents.at[i].span);
}

int kiln_rt_find_extent(kiln_rt_box *box) {
    Address pointer = address_of(box->pointer);
    Span all = {pointer, pointer};
    bool found = false;
    for (size_t i = 0; i < extents.count; i++) {
        Span extent = extents.at[i].span;
        /* An empty extent holds its own pointer: the promise is that nothing is touched. */
        if ((pointer == extent.begin || (extent.begin < pointer && pointer < extent.end)) && !is_hidden(i)) {
            all = (Span){min_u64(all.begin, extent.begin), max_u64(all.end, extent.end)};
            found = true;
        }
    }
    if (!found)
        return 0;
    box->reach = KILN_RT_WITHIN;
    box->axis_count = 1;
    box->begin = (kiln_i64)(all.begin - pointer);
    box->end = (kiln_i64)(all.end - pointer);
    box->axes[0] = (kiln_rt_axis){.stride = 1, .low = box->begin, .high = box->end - 1};
    return 1;
}
