/* OpenBLAS, as the limit for the dense products. */
#include "peer.h"

#include <cblas.h>

static Kernel kernel;
static int n;
static void *const *host;

static Readiness prepare(const Workload *workload, void *const *arrays) {
    kernel = workload->kernel;
    n = workload->n;
    host = arrays;
    return kernel == MATMUL || kernel == MATVEC ? READY : LACKS_KERNEL;
}

static void run(void) {
    if (kernel == MATMUL)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, host[0], n, host[1], n, 0, host[2], n);
    else
        cblas_sgemv(CblasRowMajor, CblasNoTrans, n, n, 1, host[0], n, host[1], 1, 0, host[2], 1);
}

static const char *describe(void) { return openblas_get_config(); }

const Peer peer = {prepare, run, NULL, describe};
