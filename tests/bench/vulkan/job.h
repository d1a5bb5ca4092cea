/* A workload as the hand-written peer runs it: buffers, descriptors and pipelines made once, and one command buffer
 * that is recorded once and submitted again and again. */
#ifndef BENCH_VULKAN_JOB_H
#define BENCH_VULKAN_JOB_H

#include "device.h"
#include "workloads/workload.h"

typedef struct {
    const PeerDevice *device;
    const Workload *workload;
    void *const *host;
    PeerBuffer buffers[MOST_ARRAYS], staging[MOST_ARRAYS];
    VkCommandBuffer whole, compute_only;
} PeerJob;

/* With `import`, the device works on the host's arrays in place. The arguments must outlive the job. */
PeerJob peer_prepare(const PeerDevice *device, const Workload *workload, void *const *host, bool import);
/* From inputs in the host's arrays to outputs in them. */
void peer_run(const PeerJob *job);
/* Only the kernels, on what the device holds from the last peer_run. */
void peer_run_resident(const PeerJob *job);

#endif
