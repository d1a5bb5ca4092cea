/* Looks for a GPU late and only once, and holds what has been measured of it. */
#include "nests/auto/gpu.h"

#include "devices/vulkan/vulkan.h"

#include <stdatomic.h>

#define VULKAN_START 0.2 /* seconds */

typedef enum { UNSOUGHT, NONE, FOUND } Search;

static _Atomic Search search;
static _Atomic uint64_t spent_ns;
static _Atomic double latency, operations, memory, copying;

static bool is_time_to_look(void) { return atomic_load(&spent_ns) >= (uint64_t)(1e9 * VULKAN_START); }

bool kiln_may_use_gpu(void) {
    Search state = atomic_load(&search);
    return state == UNSOUGHT ? is_time_to_look() : state == FOUND;
}

bool kiln_is_worth_weighing_gpu(const Prospect *prospect, double cpu_seconds) {
    Search state = atomic_load(&search);
    if (state != UNSOUGHT)
        return state == FOUND && cpu_seconds > latency / 2;
    GpuRates hoped = kiln_usual_rates(DEVICE_DISCRETE);
    if (cpu_seconds < 2 * hoped.latency || cpu_seconds < kiln_guessed_time(prospect, &hoped, ON_GPU))
        return false;
    atomic_fetch_add(&spent_ns, (uint64_t)(1e9 * lesser(cpu_seconds, VULKAN_START)));
    return is_time_to_look();
}

kiln_status kiln_find_gpu(Device **gpu) {
    int best = kiln_vulkan_best();
    bool exists = best >= 0 && kiln_vulkan_info(best)->kind != DEVICE_SOFTWARE;
    kiln_status status = exists ? kiln_vulkan_open(best, gpu) : KILN_OK;
    if (!exists || status != KILN_OK) {
        *gpu = NULL;
        return atomic_exchange(&search, NONE) == NONE ? KILN_OK : status;
    }
    if (atomic_load(&search) != FOUND) {
        GpuRates usual = kiln_usual_rates((*gpu)->kind);
        kiln_store_gpu_rates(&usual);
        atomic_store(&search, FOUND);
    }
    return KILN_OK;
}

static int count_devices(void) {
    int count = 0;
    return kiln_vulkan_count(&count) == KILN_OK ? count : 0;
}

int kiln_count_like_gpus(void) {
    int like = 0;
    for (int i = count_devices(); i-- > 0;)
        like += kiln_vulkan_is_like_best(i);
    return like;
}

int kiln_open_like_gpus(Device **gpus, int most) {
    int opened = 0, count = count_devices();
    for (int i = 0; i < count && opened < most; i++)
        opened += kiln_vulkan_is_like_best(i) && kiln_vulkan_open(i, &gpus[opened]) == KILN_OK;
    return opened;
}

GpuRates kiln_gpu_rates(void) { return (GpuRates){latency, operations, memory, copying}; }

void kiln_store_gpu_rates(const GpuRates *rates) {
    latency = rates->latency;
    operations = rates->operations;
    memory = rates->memory;
    copying = rates->link;
}
