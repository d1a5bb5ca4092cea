/* Runs a workload as plain C, through Kiln and through the peer, checks that all agree, and measures the last two. */
#include "measure.h"
#include "support/common.h"
#include "trial.h"
#include "vulkan/job.h"

#include <kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB 1048576.0
enum { STAGING_ALLOWANCE_MIB = 64 };

static Trial begin_on_vulkan(const Workload *workload, MemoryPath path) {
    if (path == PATH_DEFAULT)
        unsetenv("KILN_MEMORY");
    else
        setenv("KILN_MEMORY", "copy", 1);
    kiln_use_device("vulkan");
    Trial trial = begin_trial(workload);
    trial.is_kept = path == PATH_KEPT;
    return trial;
}

static void run_trial(const void *trial) { run_kiln(trial); }

static Figures race(const Trial *trial, Contender peer, bool quick) {
    keep_arrays(trial);
    run_kiln_on(trial, "vulkan");
    kiln_call_stats repeated = run_kiln_on(trial, "vulkan");

    Figures figures = time_side_by_side((Contender){run_trial, trial}, peer, quick);
    figures.made_anew = repeated.pipelines + repeated.allocations;

    release_arrays(trial);
    check_outputs(trial, "Kiln");
    return figures;
}

static void run_peer(const void *job) { peer_run(job); }
static void run_peer_resident(const void *job) { peer_run_resident(job); }

Figures measure_work(const Workload *workload, MemoryPath path, bool quick) {
    Trial trial = begin_on_vulkan(workload, path);
    compute_references(&trial);
    kiln_use_device("vulkan");
    Trial peers =
        begin_on_vulkan(workload, path); /* arrays of its own, so that neither warms the cache for the other */
    memcpy(peers.references, trial.references, sizeof trial.references);

    PeerDevice device = peer_open_device();
    PeerJob job = peer_prepare(&device, workload, peers.arrays, path == PATH_DEFAULT && device.can_import);
    peer_run(&job);
    check_outputs(&peers, "the peer");
    return race(&trial, (Contender){path == PATH_KEPT ? run_peer_resident : run_peer, &job}, quick);
}

Figures measure_against_bare_submit(const Workload *workload, MemoryPath path, bool quick) {
    Trial trial = begin_on_vulkan(workload, path);
    compute_references(&trial);
    kiln_use_device("vulkan");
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
    Trial warm_up = begin_on_vulkan(&tiny, path);
    run_kiln_on(&warm_up, "vulkan");
    double before = status_mib("VmRSS:");

    Trial trial = begin_on_vulkan(workload, path);
    run_kiln_on(&trial, "vulkan");
    kiln_call_stats repeated = run_kiln_on(&trial, "vulkan");
    double growth = status_mib("VmHWM:") - before;
    if (!device.shares_memory)
        growth += (double)repeated.peak_bytes / MIB;
    compute_references(&trial);
    kiln_use_device("vulkan");
    check_outputs(&trial, "Kiln");

    double arrays = 0;
    for (int k = 0; k < array_count(workload); k++)
        arrays += (double)array_bytes(&workload->arrays[k]) / MIB;
    return (Figures){growth, 2 * arrays + STAGING_ALLOWANCE_MIB, repeated.pipelines + repeated.allocations};
}
