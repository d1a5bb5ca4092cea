/* Runs a workload as plain C, through Kiln and through the peer, checks that all agree, and measures the last two. */
#include "measure.h"
#include "peer/job.h"
#include "support/common.h"

#include <kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MIB 1048576.0
enum { STAGING_ALLOWANCE_MIB = 64 };

typedef struct {
    const Workload *workload;
    MemoryPath path;
    void *arrays[MOST_ARRAYS], *references[MOST_ARRAYS];
} Trial;

/* Whole pages, which the peer needs to import them. They last until the row's process ends. */
static void *map_pages(size_t bytes) {
    char *pages = mmap(NULL, bytes + 2 * (size_t)PEER_IMPORT_ALIGNMENT, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        fail("out of memory");
    return pages + -(uintptr_t)pages % PEER_IMPORT_ALIGNMENT;
}

static Trial begin_trial(const Workload *workload, MemoryPath path) {
    if (path == PATH_DEFAULT)
        unsetenv("KILN_MEMORY");
    else
        setenv("KILN_MEMORY", "copy", 1);
    kiln_use_device("vulkan");
    Trial trial = {.workload = workload, .path = path};
    for (int k = 0; k < array_count(workload); k++) {
        const Array *array = &workload->arrays[k];
        trial.arrays[k] = map_pages(array_bytes(array));
        if (array->role == INPUT)
            array->fill(trial.arrays[k], array->count);
    }
    return trial;
}

static void compute_references(Trial *trial) {
    const Workload *workload = trial->workload;
    for (int k = 0; k < array_count(workload); k++)
        trial->references[k] =
            workload->arrays[k].role == OUTPUT ? map_pages(array_bytes(&workload->arrays[k])) : trial->arrays[k];
    kiln_use_device("serial");
    workload->call(workload->n, trial->references);
    kiln_use_device("vulkan");
}

static bool matches(const Array *array, const void *got, const void *want) {
    if (array->tolerance == 0)
        return memcmp(got, want, array_bytes(array)) == 0;
    const float *got_floats = got, *want_floats = want;
    for (int i = 0; i < array->count; i++)
        if (!(fabsf(got_floats[i] - want_floats[i]) <= array->tolerance * fmaxf(1, fabsf(want_floats[i]))))
            return false;
    return true;
}

/* Also spoils the outputs, so that the next contender cannot pass on them. */
static void check_outputs(const Trial *trial, const char *contender) {
    for (int k = 0; k < array_count(trial->workload); k++) {
        const Array *array = &trial->workload->arrays[k];
        if (array->role != OUTPUT)
            continue;
        if (!matches(array, trial->arrays[k], trial->references[k]))
            fail("%s's result differs from plain C's", contender);
        memset(trial->arrays[k], 0xff, array_bytes(array));
    }
}

static void run_kiln(const void *context) {
    const Trial *trial = context;
    trial->workload->call(trial->workload->n, trial->arrays);
    /* A call that leaves its results on the device need not have finished when it returns. */
    for (int k = 0; trial->path == PATH_KEPT && k < array_count(trial->workload); k++)
        if (trial->workload->arrays[k].role == OUTPUT)
            kiln_fetch(trial->arrays[k], sizeof(uint32_t));
}

static kiln_call_stats run_kiln_with_stats(const Trial *trial) {
    kiln_collect_stats(1);
    trial->workload->call(trial->workload->n, trial->arrays);
    kiln_call_stats stats = kiln_last_call();
    kiln_collect_stats(0);
    if (strncmp(stats.device, "vulkan", strlen("vulkan")) != 0 || stats.threads < trial->workload->n / 2)
        fail("Kiln ran %lld threads on %s, so the work did not reach Vulkan", stats.threads, stats.device);
    return stats;
}

static Figures race(const Trial *trial, Contender peer, bool quick) {
    const Workload *workload = trial->workload;
    for (int k = 0; trial->path == PATH_KEPT && k < array_count(workload); k++)
        kiln_keep(trial->arrays[k], array_bytes(&workload->arrays[k]));
    run_kiln_with_stats(trial);
    kiln_call_stats repeated = run_kiln_with_stats(trial);

    Figures figures = time_side_by_side((Contender){run_kiln, trial}, peer, quick);
    figures.made_anew = repeated.pipelines + repeated.allocations;

    for (int k = 0; trial->path == PATH_KEPT && k < array_count(workload); k++)
        kiln_release(trial->arrays[k]);
    check_outputs(trial, "Kiln");
    return figures;
}

static void run_peer(const void *job) { peer_run(job); }
static void run_peer_resident(const void *job) { peer_run_resident(job); }

Figures measure_work(const Workload *workload, MemoryPath path, bool quick) {
    Trial trial = begin_trial(workload, path);
    compute_references(&trial);
    Trial peers = begin_trial(workload, path); /* arrays of its own, so that neither warms the cache for the other */
    memcpy(peers.references, trial.references, sizeof trial.references);

    PeerDevice device = peer_open_device();
    PeerJob job = peer_prepare(&device, workload, peers.arrays, path == PATH_DEFAULT && device.can_import);
    peer_run(&job);
    check_outputs(&peers, "the peer");
    return race(&trial, (Contender){path == PATH_KEPT ? run_peer_resident : run_peer, &job}, quick);
}

Figures measure_against_bare_submit(const Workload *workload, MemoryPath path, bool quick) {
    Trial trial = begin_trial(workload, path);
    compute_references(&trial);
    PeerDevice device = peer_open_device();
    PeerJob empty = {.device = &device, .compute_only = peer_begin_commands(&device)};
    PEER_CHECK(vkEndCommandBuffer(empty.compute_only));
    return race(&trial, (Contender){run_peer_resident, &empty}, quick);
}

static double status_mib(const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        fail("measuring memory needs /proc/self/status");
    char line[256];
    double kib = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0)
            kib = strtod(line + strlen(field), NULL);
    fclose(status);
    return kib / 1024;
}

Figures measure_peak_memory(const Workload *workload, MemoryPath path) {
    PeerDevice device = peer_open_device();
    /* The same call on one element brings in the driver and its compiler, which do not count. */
    Workload tiny = *workload;
    tiny.n = 1;
    for (int k = 0; k < array_count(workload); k++)
        tiny.arrays[k].count = 1;
    Trial warm_up = begin_trial(&tiny, path);
    run_kiln_with_stats(&warm_up);
    double before = status_mib("VmRSS:");

    Trial trial = begin_trial(workload, path);
    run_kiln_with_stats(&trial);
    kiln_call_stats repeated = run_kiln_with_stats(&trial);
    double growth = status_mib("VmHWM:") - before;
    if (!device.shares_memory)
        growth += (double)repeated.peak_bytes / MIB;
    compute_references(&trial);
    check_outputs(&trial, "Kiln");

    double arrays = 0;
    for (int k = 0; k < array_count(workload); k++)
        arrays += (double)array_bytes(&workload->arrays[k]) / MIB;
    return (Figures){growth, 2 * arrays + STAGING_ALLOWANCE_MIB, repeated.pipelines + repeated.allocations};
}
