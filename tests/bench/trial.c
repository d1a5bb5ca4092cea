/* Makes a workload's arrays, and compares what a contender leaves in them with plain C's results. */
#include "trial.h"
#include "support/common.h"
#include "vulkan/device.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

static size_t mapped_bytes(const Array *array) {
    return (array_bytes(array) / PEER_IMPORT_ALIGNMENT + 1) * PEER_IMPORT_ALIGNMENT;
}

/* Whole pages, which the GLSL peer needs to import them. */
static void *map_pages(const Array *array) {
    char *pages = mmap(NULL, mapped_bytes(array) + PEER_IMPORT_ALIGNMENT, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        fail("out of memory");
    return pages + -(uintptr_t)pages % PEER_IMPORT_ALIGNMENT;
}

Trial begin_trial(const Workload *workload) {
    Trial trial = {.workload = workload};
    for (int k = 0; k < array_count(workload); k++) {
        const Array *array = &workload->arrays[k];
        trial.arrays[k] = map_pages(array);
        if (array->role == INPUT)
            array->fill(trial.arrays[k], array->count, 1 + 1000003u * (unsigned)k);
    }
    return trial;
}

void end_trial(const Trial *trial) {
    for (int k = 0; k < array_count(trial->workload); k++) {
        munmap(trial->arrays[k], mapped_bytes(&trial->workload->arrays[k]));
        if (trial->references[k] && trial->references[k] != trial->arrays[k])
            munmap(trial->references[k], mapped_bytes(&trial->workload->arrays[k]));
    }
}

void compute_references(Trial *trial) {
    const Workload *workload = trial->workload;
    for (int k = 0; k < array_count(workload); k++)
        trial->references[k] = workload->arrays[k].role == INPUT ? trial->arrays[k] : map_pages(&workload->arrays[k]);
    kiln_use_device("serial");
    (workload->reference ? workload->reference : workload->call)(workload->n, trial->references);
}

static int count_different_words(const Array *array, const uint32_t *got, const uint32_t *want) {
    int count = 0;
    for (int i = 0; i < array->count; i++)
        count += got[i] != want[i];
    return count;
}

static int count_different_floats(const Array *array, const float *got, const float *want) {
    float unit = array->unit > 0 ? (float)array->unit : 1, tolerance = (float)array->tolerance;
    int count = 0;
    for (int i = 0; i < array->count; i++)
        count += !(fabsf(got[i] - want[i]) <= tolerance * (fabsf(want[i]) > unit ? fabsf(want[i]) : unit));
    return count;
}

void check_outputs(const Trial *trial, const char *contender) {
    for (int k = 0; k < array_count(trial->workload); k++) {
        const Array *array = &trial->workload->arrays[k];
        if (array->role != OUTPUT)
            continue;
        int different = array->tolerance > 0 ? count_different_floats(array, trial->arrays[k], trial->references[k])
                                             : count_different_words(array, trial->arrays[k], trial->references[k]);
        if (different > array->outliers * array->count)
            fail("%s's result differs from plain C's in %d of %d elements", contender, different, array->count);
        memset(trial->arrays[k], 0xff, array_bytes(array));
    }
}

static bool is_kept(const Trial *trial, int k) { return trial->is_kept && !trial->workload->arrays[k].is_returned; }

void keep_arrays(const Trial *trial) {
    for (int k = 0; k < array_count(trial->workload); k++)
        if (is_kept(trial, k))
            kiln_keep(trial->arrays[k], array_bytes(&trial->workload->arrays[k]));
}

void release_arrays(const Trial *trial) {
    for (int k = 0; k < array_count(trial->workload); k++)
        if (is_kept(trial, k))
            kiln_release(trial->arrays[k]);
}

void run_kiln(const Trial *trial) {
    trial->workload->call(trial->workload->n, trial->arrays);
    /* A call that leaves its results on the device need not have finished when it returns. */
    for (int k = 0; trial->is_kept && k < array_count(trial->workload); k++)
        if (is_kept(trial, k) && trial->workload->arrays[k].role == OUTPUT)
            kiln_fetch(trial->arrays[k], sizeof(uint32_t));
}

kiln_call_stats run_kiln_on(const Trial *trial, const char *device) {
    const Workload *workload = trial->workload;
    kiln_collect_stats(1);
    workload->call(workload->n, trial->arrays);
    kiln_call_stats stats = kiln_last_call();
    kiln_collect_stats(0);
    int least = workload->kernel == GRID_DOT ? GRID_DOT_GROUPS * GRID_DOT_THREADS : workload->n / 2;
    if (strncmp(stats.device, device, strlen(device)) != 0 || stats.threads < least)
        fail("Kiln ran %lld threads on %s, so the work did not reach %s", stats.threads, stats.device, device);
    return stats;
}
