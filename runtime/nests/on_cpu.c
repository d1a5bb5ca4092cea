/* One stage of a nest on the CPU device. */
#include "base/stats.h"
#include "devices/cpu/cpu.h"
#include "nests/nest.h"

#include <stdlib.h>

kiln_status kiln_run_stage_on_cpu(NestRun *run, Stage *stage) {
    TRY(kiln_bring_to_host(&stage->footprint));
    uint64_t iterations = (uint64_t)run->shape.iterations;
    size_t parts = kiln_cpu_part_count(iterations);
    CpuJob job = {.kernel = stage->kernel,
                  .args = run->args,
                  .shape = &run->shape,
                  .states = stage->kernel->state_size ? kiln_zeroed(parts, stage->kernel->state_size) : NULL,
                  .prefixes = run->prefixes,
                  .prefix_size = run->prefixes ? run->nest->survey->state_size : 0};
    kiln_cpu_run(&job);
    kiln_fold_states(run, stage, job.states, parts);
    free(job.states);
    kiln_count_kernel("cpu", iterations);
    return KILN_OK;
}
