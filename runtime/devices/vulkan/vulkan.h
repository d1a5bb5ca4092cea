/* Finding and opening Vulkan devices. Nothing is loaded until one of these is called; any thread may call them. */
#ifndef KILN_VULKAN_H
#define KILN_VULKAN_H

#include "devices/device.h"

/* What is known of a device before it is opened. */
typedef struct {
    char model[256], driver[520];
    DeviceKind kind;
    unsigned api_major, api_minor;
    const char *unusable; /* what it lacks for any kernel at all, or null */
    char features[512];   /* the optional ones that it has */
    bool shares_memory, imports;
    uint64_t memory_bytes, largest_allocation;
    uint32_t largest_group, subgroup_size, shared_bytes, loop_limit;
} DeviceInfo;

/* Fails if there is no driver. */
kiln_status kiln_vulkan_count(int *count);
const DeviceInfo *kiln_vulkan_info(int index);
/* The index that plain `vulkan` stands for, or -1. */
int kiln_vulkan_best(void);
/* Whether it is usable, and of the same kind as that one. */
bool kiln_vulkan_is_like_best(int index);
/* From now on, `vulkan` is the device which this rank gets when those of the best kind are dealt out. Starts nothing.
 */
void kiln_vulkan_take_seat(int rank);

/* Takes an index or BEST_DEVICE. Opens each device once, and gives the same one after that. */
kiln_status kiln_vulkan_open(int index, Device **device);

#endif
