/* FFTW with threads and a measured plan, as the limit for the FFT. Plans are remembered, as the large ones take long.
 */
#include "peer.h"

#include <fftw3.h>
#include <omp.h>
#include <string.h>

enum { INPUT_ARRAY = 1, OUTPUT_ARRAY = 2, WORK_ARRAY = 3 };

static fftwf_plan plan;

static Readiness prepare(const Workload *workload, void *const *arrays) {
    if (workload->kernel != FFT)
        return LACKS_KERNEL;
    fftwf_init_threads();
    fftwf_plan_with_nthreads(omp_get_max_threads());
    fftwf_import_wisdom_from_filename(WISDOM_FILE);
    /* Measuring overwrites the input, so the plan gets a copy of it. */
    plan = fftwf_plan_dft_1d(workload->n, arrays[WORK_ARRAY], arrays[OUTPUT_ARRAY], FFTW_FORWARD, FFTW_MEASURE);
    fftwf_export_wisdom_to_filename(WISDOM_FILE);
    memcpy(arrays[WORK_ARRAY], arrays[INPUT_ARRAY], array_bytes(&workload->arrays[INPUT_ARRAY]));
    return READY;
}

static void run(void) { fftwf_execute(plan); }
static const char *describe(void) { return fftwf_version; }

const Peer peer = {prepare, run, NULL, describe};
