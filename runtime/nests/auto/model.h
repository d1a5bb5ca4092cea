/* What `auto` knows of a nest and of the GPU, and the times that it expects from that. Times are in seconds.
 *
 * Nothing here or in choice.c reads a clock or touches a device, so that tests can play any machine. */
#ifndef KILN_AUTO_MODEL_H
#define KILN_AUTO_MODEL_H

#include "devices/device.h"

typedef enum { AS_WRITTEN, ONE_CORE, ALL_CORES, ON_GPU, WAY_COUNT } Way;

/* A nest at one call. */
typedef struct {
    double work;        /* simple operations, as the translator guesses them */
    double threads;     /* that could run side by side */
    double cores;       /* that it could use */
    bool is_open_ended; /* it has loops of unknown length, so `work` may be far off */
    bool needs_kernel;  /* it must not run as written */
    double bytes;       /* that it touches */
    double bytes_up;    /* that the GPU lacks */
    double bytes_back;  /* that it would newly leave there */
    double bytes_down;  /* that the host lacks */
    double partners;    /* GPUs that could share it with the CPU */
} Prospect;

/* These start as round figures for the kind of device, and follow what is measured. */
typedef struct {
    double latency;                  /* of a submission that is waited for */
    double operations, memory, link; /* a second: simple operations, bytes of its own memory, bytes copied */
} GpuRates;

typedef struct {
    /* Seconds for a unit of work; 0 until it has been timed. `pace` is the better of the last two rounds, as a
     * disturbance only ever slows a run. */
    double pace, latest, fastest;
    bool is_confirmed; /* by a second round */
    double credit;     /* the time that may go on trying it */
} Experience;

/* A few timed runs of one way. The fastest counts, since the first are slowed by cold caches. */
typedef struct {
    Way way;
    bool is_trial;
    unsigned starts, runs; /* of the first, some may never be timed */
    unsigned rest;         /* untimed runs to follow it */
    double least_pace, seconds;
} Round;

/* A nest at about one size. It starts as zeros. */
typedef struct {
    unsigned untimed;       /* runs that are to go the last round's way without more thought */
    unsigned rounds;        /* that have ended, counted only as far as matters */
    unsigned unwaited;      /* runs on the GPU that need not be waited for and timed */
    bool is_slow_to_set_up; /* much of a CPU kernel's time went on its footprint, as on a scan of an index array */
    bool is_refused;        /* by the GPU */
    Round round;
    Experience ways[WAY_COUNT], split;
    unsigned chances_to_split;
    bool leads_others; /* the last call that began with this nest had more */
    double gain_ahead; /* what a GPU would have saved in the last call that began with this nest, copies aside */
} History;

GpuRates kiln_usual_rates(DeviceKind kind);

/* Without copies. `gpu` may be null unless the way is ON_GPU. */
double kiln_expected_time(const History *history, const Prospect *prospect, const GpuRates *gpu, Way way);
/* Likewise, had nothing been timed. */
double kiln_guessed_time(const Prospect *prospect, const GpuRates *gpu, Way way);
double kiln_copying_time(const GpuRates *gpu, double bytes);

void kiln_add_pace(Experience *experience, double pace);
void kiln_learn_link(GpuRates *gpu, double bytes, double seconds);
/* From a kernel's own time. */
void kiln_learn_gpu(GpuRates *gpu, const Prospect *prospect, double seconds);

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }

#endif
