/* Plays the part of nests/automatic.c and of the hardware. Its formulas differ from auto's own on purpose. */
#include "machine.h"

#include "nests/auto/splitting.h"

#include <math.h>

#define COMPILING 15e-3

Simulation begin_simulation(const Machine *machine) {
    return (Simulation){machine, kiln_usual_rates(machine->kind), .seed = 1};
}

static double running_time(const Machine *machine, const Program *program, Way way) {
    double work = program->work * fmax(program->hidden_work, 1), traffic = program->bytes / machine->memory;
    double plain = work * machine->operation_time;
    double kernel = plain / fmin(machine->lane_gain, program->threads) * fmax(program->kernel_penalty, 1);
    double shared = 3e-6 + fmax(kernel / fmin(machine->cores, program->threads), traffic / 2);
    switch (way) {
    case AS_WRITTEN: return fmax(plain, traffic);
    case ONE_CORE:
        return 3e-7 + program->setting_up +
               fmin(fmax(kernel, traffic), 50e-6 + shared); /* by then it has called for help */
    case ALL_CORES: return 3e-7 + program->setting_up + shared;
    case ON_GPU:
    case WAY_COUNT: break;
    }
    return machine->gpu.latency + work / fmin(machine->gpu.operations, program->threads * 3e8) +
           program->bytes / machine->gpu.memory;
}

static double move_data(Simulation *s, const Program *program, bool to_gpu) {
    if (s->is_on_gpu == to_gpu)
        return 0;
    s->is_on_gpu = to_gpu;
    s->moves++;
    double seconds = program->bytes / (to_gpu ? 1 : 3) / s->machine->gpu.link;
    if (to_gpu)
        kiln_learn_link(&s->believed, program->bytes, seconds + s->machine->gpu.latency);
    return seconds;
}

static double disturbed(Simulation *s, double seconds) {
    s->seed = s->seed * 1664525u + 1013904223u;
    double chance = (s->seed >> 8) * 0x1p-24;
    return seconds * (s->noise > 0 && chance < 0.02 ? 10 : 1 + s->noise * chance);
}

static Prospect prospect_of(const Simulation *s, const Program *program) {
    return (Prospect){.work = program->work,
                      .threads = program->threads,
                      .cores = fmin(s->machine->cores, program->threads),
                      .is_open_ended = program->hidden_work > 0,
                      .bytes = program->bytes,
                      .bytes_up = s->is_on_gpu ? 0 : program->bytes,
                      .bytes_back = s->is_on_gpu ? 0 : program->bytes / 3,
                      .bytes_down = s->is_on_gpu ? program->bytes / 3 : 0,
                      .partners = s->is_on_gpu || program->is_kept ? 0 : s->machine->partners};
}

static double run_split(Simulation *s, const Program *program, const Prospect *prospect) {
    const Machine *machine = s->machine;
    double on_gpu = running_time(machine, program, ON_GPU) + program->bytes * 4 / 3 / machine->gpu.link;
    double speed = 0.9 / running_time(machine, program, ALL_CORES) + machine->partners / on_gpu;
    double seconds = 2e-3 + (program->resists_splitting ? on_gpu : 1 / speed);
    s->splits++;
    kiln_note_split(&s->history, prospect, disturbed(s, seconds));
    return seconds;
}

/* Returns the time without the disturbances, which no choice could have avoided. */
static double run_nest(Simulation *s, const Program *program) {
    Prospect prospect = prospect_of(s, program);
    bool is_timed = s->history.untimed == 0;
    if (is_timed)
        s->last = kiln_choose_way(&s->history, &prospect, s->machine->has_gpu ? &s->believed : NULL, &s->ledger);
    else
        s->history.untimed--;
    if (s->last.is_split)
        return run_split(s, program, &prospect);
    Way way = s->last.way;
    s->runs[way]++;
    double seconds = running_time(s->machine, program, way), seen = disturbed(s, seconds);
    if (is_timed && (way != ON_GPU || kiln_wants_gpu_timed(&s->history))) {
        if (way == ON_GPU)
            kiln_learn_gpu(&s->believed, &prospect, seen);
        if (way == ONE_CORE || way == ALL_CORES)
            kiln_note_set_up(&s->history, program->setting_up, seen);
        kiln_note_time(&s->history, &prospect, seen);
    }
    if (way == ON_GPU && !s->is_compiled)
        seconds += COMPILING;
    s->is_compiled |= way == ON_GPU;
    return seconds + move_data(s, program, way == ON_GPU);
}

double simulate_auto(Simulation *s, const Program *program, int calls) {
    double seconds = 0;
    for (int call = 0; call < calls; call++) {
        for (int step = 0; step < program->steps; step++)
            seconds += run_nest(s, program);
        kiln_close_ledger(&s->ledger, program->is_kept);
        if (!program->is_kept)
            seconds += move_data(s, program, false);
    }
    return seconds;
}

double simulate_best_forced(const Machine *machine, const Program *program, int calls) {
    double best = INFINITY;
    for (Way way = AS_WRITTEN; way < (machine->has_gpu ? WAY_COUNT : ON_GPU); way++) {
        double copies = way == ON_GPU && !program->is_kept ? program->bytes * 4 / 3 / machine->gpu.link : 0;
        best = fmin(best, program->steps * running_time(machine, program, way) + copies);
    }
    return calls * best;
}
