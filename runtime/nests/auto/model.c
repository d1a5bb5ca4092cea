/* Expected times: measured where a way has been timed, else from round figures, scaled by how the nest fared otherwise.
 */
#include "nests/auto/model.h"

#define OPERATION_TIME 1e-10   /* on one core, as written */
#define LANE_GAIN 4.0          /* of a kernel over that */
#define KERNEL_OVERHEAD 4e-7   /* the footprint and its tests */
#define CREW_OVERHEAD 1.5e-6   /* handing work to other cores */
#define GPU_THREAD_RATE 5e8    /* operations a second */
#define LEAST_TELLING_COPY 1e5 /* bytes; a smaller one shows only the latency */

GpuRates kiln_usual_rates(DeviceKind kind) {
    if (kind == DEVICE_DISCRETE)
        return (GpuRates){.latency = 60e-6, .operations = 8e12, .memory = 3e11, .link = 8e9};
    return (GpuRates){.latency = 60e-6, .operations = 8e11, .memory = 4e10, .link = 1e10};
}

static double overhead_of(Way way) {
    return way == AS_WRITTEN ? 0 : way == ONE_CORE ? KERNEL_OVERHEAD : KERNEL_OVERHEAD + CREW_OVERHEAD;
}

static double operation_time(const Prospect *prospect, Way way) {
    if (way == AS_WRITTEN)
        return OPERATION_TIME;
    return OPERATION_TIME / lesser(prospect->threads, LANE_GAIN * (way == ALL_CORES ? prospect->cores : 1));
}

static double gpu_arithmetic_time(const Prospect *prospect, const GpuRates *gpu, double work) {
    return work / lesser(gpu->operations, prospect->threads * GPU_THREAD_RATE);
}

static double modelled_time(const Prospect *prospect, const GpuRates *gpu, Way way, double work) {
    if (way != ON_GPU)
        return overhead_of(way) + work * operation_time(prospect, way);
    return gpu->latency + greater(gpu_arithmetic_time(prospect, gpu, work), prospect->bytes / gpu->memory);
}

/* The work that would explain the CPU's times. Kernels tell it best: the user's loop is timed with what follows it. */
static double apparent_work(const History *history, const Prospect *prospect) {
    static const Way witnesses[] = {ALL_CORES, ONE_CORE, AS_WRITTEN};
    for (size_t i = 0; i < COUNT_OF(witnesses); i++) {
        Way way = witnesses[i];
        double seconds = history->ways[way].pace * prospect->work;
        if (seconds > 0)
            return greater(seconds - overhead_of(way), seconds / 4) / operation_time(prospect, way);
    }
    return prospect->work;
}

double kiln_guessed_time(const Prospect *prospect, const GpuRates *gpu, Way way) {
    return modelled_time(prospect, gpu, way, prospect->work);
}

double kiln_expected_time(const History *history, const Prospect *prospect, const GpuRates *gpu, Way way) {
    if (history->ways[way].pace > 0)
        return history->ways[way].pace * prospect->work;
    /* Where the work is known, a slow CPU is no reason to expect a slow GPU. */
    if (way == ON_GPU && !prospect->is_open_ended)
        return kiln_guessed_time(prospect, gpu, way);
    return modelled_time(prospect, gpu, way, apparent_work(history, prospect));
}

double kiln_copying_time(const GpuRates *gpu, double bytes) { return bytes / gpu->link; }

void kiln_add_pace(Experience *experience, double pace) {
    experience->is_confirmed = experience->latest > 0;
    experience->pace = experience->is_confirmed ? lesser(experience->latest, pace) : pace;
    experience->fastest = experience->is_confirmed ? lesser(experience->fastest, pace) : pace;
    experience->latest = pace;
}

/* Half way in time, so that one disturbed measurement is soon forgotten. */
static void follow(double *rate, double measured) { *rate = 2 / (1 / *rate + 1 / greater(measured, *rate / 8)); }

void kiln_learn_link(GpuRates *gpu, double bytes, double seconds) {
    if (bytes >= LEAST_TELLING_COPY && seconds > 0)
        follow(&gpu->link, bytes / greater(seconds - gpu->latency, seconds / 4));
}

/* A kernel tells of the one rate that should have limited it. */
void kiln_learn_gpu(GpuRates *gpu, const Prospect *prospect, double seconds) {
    double arithmetic = gpu_arithmetic_time(prospect, gpu, prospect->work), traffic = prospect->bytes / gpu->memory;
    bool fills_device = prospect->threads * GPU_THREAD_RATE >= gpu->operations;
    if (prospect->is_open_ended || seconds <= 0)
        return;
    if (greater(arithmetic, traffic) < gpu->latency / 8)
        gpu->latency = (gpu->latency + lesser(seconds, 4 * gpu->latency)) / 2;
    else if (seconds > 2 * gpu->latency && traffic > arithmetic)
        follow(&gpu->memory, prospect->bytes / (seconds - gpu->latency));
    else if (seconds > 2 * gpu->latency && fills_device)
        follow(&gpu->operations, prospect->work / (seconds - gpu->latency));
}
