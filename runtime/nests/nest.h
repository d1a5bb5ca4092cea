/* Running one loop nest: on which device, and how.
 *
 * A nest runs as slices of its iterations, in order; most often there is just one. Each slice has its own footprint,
 * and either runs to its end or leaves the user's data as it found it, so the next device can go on from there. */
#ifndef KILN_NEST_H
#define KILN_NEST_H

#include "base/descriptors.h"
#include "base/settings.h"
#include "devices/cpu/cpu.h"
#include "devices/device.h"
#include "footprint/footprint.h"
#include "log/log.h"
#include "nests/progress.h"

/* Iterations of the collapsed loops, or a grid's groups. */
typedef struct {
    uint64_t first, end;
} Slice;

/* A kernel with its footprint at this call. A scan has two stages, its survey first; any other nest has one. */
typedef struct {
    const kiln_rt_kernel *kernel;
    Footprint footprint;
    Slice slice;   /* that the footprint is of */
    bool is_known; /* the footprint has been derived */
    bool few_bins;
} Stage;

/* How a device's threads share a slice. */
typedef struct {
    Variant variant;
    uint32_t items;
    uint64_t groups, group_iterations;
    uint64_t thread_bytes;     /* of stack */
    uint64_t groups_in_flight; /* that have stacks at one time */
} Layout;

/* What a device gives a kernel, and can give more of when the kernel has run short. */
typedef struct {
    bool singly; /* each thread takes one iteration */
    uint64_t stack_bytes, log_records;
} Allowance;

typedef enum { SHORT_OF_NOTHING, SHORT_OF_MEMORY, SHORT_OF_PASSES, SHORT_OF_STACK, SHORT_OF_LOG } Shortage;

/* Of a grid kernel's group, on any device. */
enum { MOST_SHARED_BYTES = 16 << 20 };

typedef struct ScanPlan ScanPlan; /* for a scan in several slices */
typedef struct Share Share;       /* for one of several devices, or ranks, at work on a nest */

typedef struct {
    const kiln_rt_nest *nest;
    char *args;
    kiln_rt_shape shape;
    int groups[3], threads[3]; /* of a grid, as the launch gave them */
    Stage survey, main;
    const char *why;   /* one word on why it must run in order on the host, or null */
    const char *doubt; /* the same for a grid, which runs on the CPU instead */
    uint64_t done;     /* the iterations below this have run */
    uint64_t end;      /* and those from here on are another process's */
    Spans reachable;   /* all that it touches, if it follows pointers that may lead anywhere in that */
    bool is_silent;    /* what it prints is dropped */
    bool is_spoilt;    /* a failure has left the data in no state to go on from */
    Progress progress;
    ScanPlan *scan;
    Share *share;

    /* Of the attempt on one device. */
    Device *device;    /* null: the CPU */
    Crew crew;         /* the CPU's */
    bool is_serial;    /* on this thread alone */
    bool streams;      /* each slice's data makes way for the next one's */
    bool has_fallback; /* another device follows if this one fails */
    bool only_surveys;
    Allowance allowance;

    /* Of the attempt on one slice. */
    Slice slice;
    Layout layout;
    Shortage shortage; /* why it failed, if it may be tried again */
    uint64_t logged;   /* records, those that found no room too */
    char *prefixes;    /* the survey's state just before each part or group */
    Buffer thread_prefixes;
} NestRun;

static inline uint64_t slice_size(Slice slice) { return slice.end - slice.first; }
static inline Slice whole_nest(const NestRun *run) {
    return (Slice){0, run->shape.iterations > 0 ? (uint64_t)run->shape.iterations : 0};
}
static inline bool is_whole(const NestRun *run, Slice slice) {
    return slice.first == 0 && slice.end == whole_nest(run).end;
}
/* In one pass of the outermost loop, which is as finely as footprints tell iterations apart. */
static inline uint64_t inner_iterations(const NestRun *run) {
    return max_u64(whole_nest(run).end / max_u64((uint64_t)run->shape.outer_iterations, 1), 1);
}
static inline uint64_t threads_in(const NestRun *run, uint64_t iterations) {
    return is_grid(run->nest) ? iterations * (uint64_t)run->shape.group_threads : iterations;
}
static inline Stage *first_stage(NestRun *run) { return run->nest->survey ? &run->survey : &run->main; }

/* Runs the nest on the first of the setting's devices that can. If it sets `why`, it has instead made the host current
 * for the user's own loops. A grid may come with no iterations, or with -1 if they could not be counted. */
kiln_status kiln_run_nest(NestRun *run, const Setting *setting);

/* If set, it runs this thread's nests once they are examined, by way of kiln_try_setting. It also hears of a failure to
 * examine one. This is how ranks share a nest. */
typedef kiln_status NestRunner(NestRun *run, const Setting *setting, kiln_status examined);
extern _Thread_local NestRunner *kiln_nest_runner;

/* For a nest whose `why` is settled already. */
kiln_status kiln_leave_nest_to_host(NestRun *run);

/* Waits for what this thread has queued. */
kiln_status kiln_finish_queued(void);

/* ---- For whatever chooses devices. Each runs the iterations from `done` to `end`. ---- */

kiln_status kiln_try_setting(NestRun *run, const Setting *setting);
kiln_status kiln_run_automatically(NestRun *run);
/* On a device, or with none, on all cores. */
kiln_status kiln_run_on(NestRun *run, Device *device);
/* On these at once, by their measured speed; a null one is the CPU. A nest whose slices cannot run side by side goes to
 * one of them. Given `cpu_took_over`, the CPU finishes what a device fails at, sets that, and leaves the failure
 * pending. */
kiln_status kiln_run_split(NestRun *run, Device *const *devices, int count, bool *cpu_took_over);
/* On this thread: as the user wrote it where that can be, and then `why` is the trace's reason. */
kiln_status kiln_run_in_order(NestRun *run, const char *why);
/* Whether another device may take over after this failure. */
static inline bool kiln_may_go_on(const NestRun *run, kiln_status status) {
    return status != KILN_ERROR_KERNEL && !run->is_spoilt;
}

/* Room for a share's copy of the arguments. A kernel that has none still copies a placeholder. */
static inline void *kiln_new_share_args(const kiln_rt_nest *nest) {
    return kiln_zeroed(1, max_u64(nest->device_args_size, sizeof(uint64_t)));
}

#endif
