/* Makes a peer of any build of the twelve functions that works on the host's own arrays. */
#include "peer.h"

static Call *call;
static int size;
static void *const *host;

static Readiness prepare(const Workload *workload, void *const *arrays) {
    call = kernel_calls[workload->kernel];
    size = workload->n;
    host = arrays;
    return call ? READY : LACKS_KERNEL;
}

static void run(void) { call(size, host); }
static const char *describe(void) { return BUILT_WITH; }

const Peer peer = {prepare, run, NULL, describe};
