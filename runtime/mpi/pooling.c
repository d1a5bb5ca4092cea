/* Merged numbers: each rank updates its own, and then all take in what all have contributed.
 *
 * The contributions go up a fixed tree and the total comes down, so that every rank gets the same bits, run after run.
 * MPI_Allreduce does not promise that of floats. */
#include "mpi/division.h"

#include "base/host_memory.h"
#include "memory/residency.h"

#include <stdlib.h>
#include <string.h>

#define WINDOW (4 * MIB)

kiln_status kiln_start_pooling(Division *division) {
    uint64_t size = 0;
    for (size_t i = 0; i < division->merges.count; i++) {
        TRY(kiln_host_touches(ONLY(division->merges.at[i].span), HOST_FETCHES));
        size += span_size(division->merges.at[i].span);
    }
    TRY(kiln_get_buffer(size, &division->unmerged));
    char *before = division->unmerged;
    for (size_t i = 0; i < division->merges.count; i++) {
        kiln_read_carefully(before, division->merges.at[i].span);
        before += span_size(division->merges.at[i].span);
    }
    return KILN_OK;
}

kiln_status kiln_finish_pooling(const Division *division) {
    for (size_t i = 0; i < division->merges.count; i++)
        TRY(kiln_host_touches(ONLY(division->merges.at[i].span), HOST_WRITES));
    return KILN_OK;
}

static void pool(const Ranks *ranks, const Merge *merge, char *own, char *arrived, int size) {
    for (int step = 1; step < ranks->count; step *= 2) {
        if (ranks->rank & step) {
            MPI_Send(own, size, MPI_BYTE, ranks->rank - step, 0, ranks->communicator);
            break;
        }
        if (ranks->rank + step < ranks->count) {
            MPI_Recv(arrived, size, MPI_BYTE, ranks->rank + step, 0, ranks->communicator, MPI_STATUS_IGNORE);
            kiln_contribute(merge, own, arrived, (uint64_t)size);
        }
    }
    kiln_broadcast(ranks, own, (uint64_t)size, 0);
}

/* Only what differs is stored, since the memory between the numbers may not be there. */
static void pool_window(const Ranks *ranks, const Merge *merge, Span window, char *before) {
    uint64_t size = span_size(window);
    char *now = kiln_zeroed(3, size), *contribution = now + size;
    kiln_read_carefully(now, window);
    memcpy(contribution, now, size);
    kiln_find_contribution(merge, contribution, before, size);
    pool(ranks, merge, contribution, contribution + size, (int)size);
    kiln_contribute(merge, before, contribution, size);
    kiln_store_changes(pointer_to(window.begin), before, now, size);
    free(now);
}

void kiln_pool_merges(const Division *division) {
    char *before = division->unmerged;
    for (size_t i = 0; i < division->merges.count; i++) {
        const Merge *merge = &division->merges.at[i];
        for (Address at = merge->span.begin; at < merge->span.end; at += WINDOW) {
            Span window = {at, min_u64(at + WINDOW, merge->span.end)};
            pool_window(division->ranks, merge, window, before);
            before += span_size(window);
        }
    }
}
