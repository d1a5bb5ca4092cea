/* Compares a kernel's data with the last-level caches of the CPU's threads. */
#include "devices/cpu/caches.h"

#include "base/settings.h"
#include "devices/cpu/cpu.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* Less data fits any cache that matters, so the system is not asked. */
#define SURELY_CACHED (4 * MIB)

enum { LINE_BYTES = 1024, DEEPEST_INDEX = 4 };

/* Not sysconf, which on AMD gives the whole package's caches, even to a virtual machine with two cores. */
static bool read_cache_fact(int index, const char *name, char line[LINE_BYTES]) {
    char path[128];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    FILE *file = fopen(path, "re");
    bool is_read = file && fgets(line, LINE_BYTES, file);
    if (file)
        fclose(file);
    return is_read;
}

static uint64_t cores_in_mask(const char *hexadecimal) {
    uint64_t cores = 0;
    for (; *hexadecimal; hexadecimal++)
        if (isxdigit((unsigned char)*hexadecimal))
            cores += (uint64_t)__builtin_popcountl(strtoul((char[]){*hexadecimal, 0}, NULL, 16));
    return cores;
}

/* Many threads have several such caches among them. */
static uint64_t measure_caches(void) {
    char size[LINE_BYTES], sharers[LINE_BYTES];
    for (int index = DEEPEST_INDEX; index >= 0; index--)
        if (read_cache_fact(index, "size", size) && read_cache_fact(index, "shared_cpu_map", sharers))
            return max_u64(strtoull(size, NULL, 10) * KIB, SURELY_CACHED) *
                   divide_up(kiln_cpu_threads(), max_u64(cores_in_mask(sharers), 1));
    return UINT64_MAX;
}

static bool exceeds_caches(uint64_t bytes) {
    static _Atomic uint64_t measured;
    if (kiln_environment()->cpu_cache_bytes)
        return bytes > kiln_environment()->cpu_cache_bytes;
    if (bytes > SURELY_CACHED && !measured)
        measured = measure_caches();
    return bytes > SURELY_CACHED && bytes > measured;
}

static Spans hulls_with(const Pieces *pieces, unsigned flags) {
    Spans hulls = {0};
    for (size_t i = 0; i < pieces->count; i++)
        if (pieces->at[i].flags & flags)
            PUSH(hulls, pieces->at[i].hull);
    kiln_spans_tidy(&hulls);
    return hulls;
}

/* A kernel that works in place has fetched the lines anyway. */
static bool writes_what_it_reads(const Pieces *pieces) {
    Spans read = hulls_with(pieces, KILN_RT_READ);
    bool does = false;
    for (size_t i = 0; i < pieces->count; i++)
        does |= piece_is_written(&pieces->at[i]) && kiln_spans_overlap(&read, pieces->at[i].hull);
    kiln_spans_free(&read);
    return does;
}

/* Not the hulls: a tile of a large matrix is far smaller than its own. */
static uint64_t bytes_written(const Pieces *pieces) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        const Lattice *shape = pieces->at[i].shape;
        if (piece_is_written(&pieces->at[i]) && shape)
            bytes += (uint64_t)kiln_lattice_run_count(shape) * shape->run;
    }
    return bytes;
}

/* A result of under a quarter of the cache is worth keeping there, whatever is read to make it. */
bool kiln_should_bypass_cache(const Pieces *pieces) {
    if (!exceeds_caches(4 * bytes_written(pieces)) || writes_what_it_reads(pieces))
        return false;
    Spans touched = hulls_with(pieces, KILN_RT_READ | KILN_RT_WRITE);
    uint64_t bytes = kiln_spans_size(&touched, EVERYWHERE);
    kiln_spans_free(&touched);
    return exceeds_caches(bytes);
}
