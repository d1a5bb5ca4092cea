/* A simulated machine, whose true times `auto` is not told and has to find out. */
#ifndef TESTS_AUTO_MACHINE_H
#define TESTS_AUTO_MACHINE_H

#include "nests/auto/choice.h"

typedef struct {
    double cores, operation_time, lane_gain, memory; /* the CPU's; the last in bytes a second */
    bool has_gpu;
    DeviceKind kind;
    GpuRates gpu;
    int partners; /* GPUs that may share a nest with the CPU */
} Machine;

/* A call that runs one nest `steps` times. */
typedef struct {
    double threads, work, bytes; /* a third of the bytes are written */
    int steps;
    double hidden_work;    /* if set, the true work is this many times the translator's guess */
    double kernel_penalty; /* if set, the CPU's kernels are this many times slower than they should be */
    double setting_up;     /* seconds, for each run of a kernel on the CPU */
    bool is_kept, resists_splitting;
} Program;

typedef struct {
    const Machine *machine;
    GpuRates believed;
    Ledger ledger;
    History history;
    bool is_on_gpu, is_compiled; /* the data, and the kernel */
    double noise;                /* a run takes up to this share longer, and one in fifty ten times as long */
    unsigned seed;
    int runs[WAY_COUNT], moves, splits;
    Choice last;
} Simulation;

Simulation begin_simulation(const Machine *machine);
/* Each returns the time that the calls took. */
double simulate_auto(Simulation *simulation, const Program *program, int calls);
double simulate_best_forced(const Machine *machine, const Program *program, int calls);

#endif
