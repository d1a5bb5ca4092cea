/* The hand-written shaders as an entrant: only the kernels are timed, on arrays in the device's own memory. */
#include "job.h"
#include "race.h"

static PeerDevice device;
static PeerJob job;

static Readiness prepare(const Workload *workload, void *const *arrays) {
    device = peer_open_device();
    job = peer_prepare(&device, workload, arrays, false);
    peer_run(&job);
    return READY;
}

static void run(void) { peer_run_resident(&job); }
static const char *describe(void) { return device.properties.deviceName; }

const Peer glsl_peer = {prepare, run, NULL, describe};
