/* Estimates a nest's time on the CPU and on the best GPU. The rates are round figures for common hardware. */
#include "nests/auto.h"

#include "devices/cpu/cpu.h"
#include "devices/vulkan/vulkan.h"
#include "memory/residency.h"

#include <stdatomic.h>

/* In seconds, and in operations or bytes a second. */
#define CORE_RATE 4e9
#define VULKAN_START 0.2
#define GPU_LATENCY 60e-6
#define GPU_THREAD_RATE 1e8

typedef struct {
    double operations, bytes;
} Rates;

static Rates rates_of(DeviceKind kind) { return kind == DEVICE_DISCRETE ? (Rates){2e12, 8e9} : (Rates){2e11, 1e10}; }

static _Thread_local double forgone_time;

static double lesser(double a, double b) { return a < b ? a : b; }

static double cpu_time(double work, double iterations, unsigned threads) {
    return work / (CORE_RATE * lesser(iterations, threads));
}

bool kiln_gpu_pays(const Prospect *prospect, double *forgone) {
    if (prospect->gpu == DEVICE_SOFTWARE)
        return false;
    Rates rates = rates_of(prospect->gpu);
    double on_gpu = GPU_LATENCY + prospect->work / lesser(rates.operations, prospect->iterations * GPU_THREAD_RATE);
    double on_cpu = cpu_time(prospect->work, prospect->iterations, prospect->cpu_threads);
    if (prospect->bytes_to_host > 0)
        on_cpu += GPU_LATENCY + prospect->bytes_to_host / rates.bytes;
    if (on_gpu >= on_cpu)
        return false;
    *forgone += on_cpu - on_gpu;
    if (*forgone < (prospect->bytes_to_gpu + prospect->bytes_back) / rates.bytes)
        return false;
    *forgone = 0;
    return true;
}

/* A program looks for a GPU only once it has spent as long on the CPU as the looking takes. */
static bool is_worth_starting_vulkan(const Prospect *prospect) {
    static _Atomic uint64_t spent_ns;
    const uint64_t enough = (uint64_t)(VULKAN_START * 1e9);
    if (atomic_load_explicit(&spent_ns, memory_order_relaxed) >= enough)
        return true;
    uint64_t now =
        (uint64_t)(1e9 * lesser(cpu_time(prospect->work, prospect->iterations, prospect->cpu_threads), VULKAN_START));
    return atomic_fetch_add(&spent_ns, now) + now >= enough;
}

static double bytes_written(const Pieces *pieces) {
    double bytes = 0;
    for (size_t i = 0; i < pieces->count; i++)
        if (piece_is_written(&pieces->at[i]))
            bytes += (double)span_size(pieces->at[i].hull);
    return bytes;
}

kiln_status kiln_choose_gpu(const kiln_rt_shape *shape, const Footprint *footprint, Device **gpu) {
    static atomic_bool failed_to_start;
    Prospect prospect = {
        .work = work_of(shape), .iterations = (double)shape->iterations, .cpu_threads = kiln_cpu_threads()};
    if (kiln_unbounded_access(footprint) || atomic_load(&failed_to_start) || !is_worth_starting_vulkan(&prospect))
        return KILN_OK;
    int best = kiln_vulkan_best();
    if (best < 0 || kiln_vulkan_info(best)->kind == DEVICE_SOFTWARE)
        return KILN_OK;
    Device *device;
    kiln_status status = kiln_vulkan_open(best, &device);
    if (status != KILN_OK) {
        atomic_store(&failed_to_start, true);
        return status;
    }
    prospect.gpu = device->kind;
    prospect.bytes_to_gpu = (double)kiln_bytes_to_upload(&footprint->pieces, device);
    prospect.bytes_back = lesser(bytes_written(&footprint->pieces), prospect.bytes_to_gpu);
    prospect.bytes_to_host = (double)kiln_bytes_to_download(&footprint->pieces);
    if (kiln_gpu_pays(&prospect, &forgone_time))
        *gpu = device;
    return KILN_OK;
}

void kiln_forget_forgone_time(void) { forgone_time = 0; }
