/* The device's own times for each operation, under KILN_PROFILE. A device that cannot give them has an empty track. */
#include "base/stats.h"
#include "base/timeline.h"
#include "devices/vulkan/internal.h"

#include <stdlib.h>

void kiln_vk_prepare_stamps(VulkanDevice *device, Batch *batch, uint32_t operations) {
    Stamps *stamps = &batch->stamps;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = 2 * operations};
    if (!stamps->pool && device->adapter->timestamp_bits &&
        vkCreateQueryPool(device->handle, &info, NULL, &stamps->pool) != VK_SUCCESS)
        stamps->pool = VK_NULL_HANDLE;
    stamps->labels.count = 0;
    if (stamps->pool)
        vkCmdResetQueryPool(batch->commands, stamps->pool, 0, info.queryCount);
}

static void stamp(const Batch *batch, size_t index) {
    vkCmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, batch->stamps.pool, (uint32_t)index);
}

void kiln_vk_stamp_begin(Batch *batch, Label label) {
    if (!batch->stamps.pool)
        return;
    stamp(batch, 2 * batch->stamps.labels.count);
    PUSH(batch->stamps.labels, label);
}

void kiln_vk_stamp_end(const Batch *batch) {
    if (batch->stamps.pool)
        stamp(batch, 2 * batch->stamps.labels.count - 1);
}

void kiln_vk_stamp_submission(Batch *batch) {
    if (batch->stamps.pool)
        batch->stamps.submitted = kiln_now();
}

static double seconds_between(const VulkanDevice *device, uint64_t first, uint64_t second) {
    uint64_t ticks = (second - first) & (UINT64_MAX >> (64 - device->adapter->timestamp_bits));
    return (double)ticks * device->adapter->properties.limits.timestampPeriod * 1e-9;
}

/* The two clocks drift, and share no origin. A batch goes where the previous one implies, but within the host's own
 * times for its submission and its end. */
static double place_on_host_clock(VulkanDevice *device, const Stamps *stamps, uint64_t first, uint64_t last) {
    double length = seconds_between(device, first, last), latest = kiln_now() - length;
    double begin = device->last_stamp.seconds + seconds_between(device, device->last_stamp.ticks, first);
    if (device->last_stamp.seconds == 0 || begin > latest)
        begin = latest;
    if (begin < stamps->submitted)
        begin = stamps->submitted;
    if (begin < device->last_stamp.seconds)
        begin = device->last_stamp.seconds;
    device->last_stamp.ticks = last;
    device->last_stamp.seconds = begin + length;
    return begin;
}

static void add_operations(VulkanDevice *device, const Stamps *stamps, const uint64_t *ticks) {
    size_t count = stamps->labels.count;
    double begin = place_on_host_clock(device, stamps, ticks[0], ticks[2 * count - 1]);
    for (size_t i = 0; i < count; i++) {
        const Label *label = &stamps->labels.at[i];
        kiln_add_to_timeline(&(Happening){.name = label->name,
                                          .category = "device",
                                          .device = device->base.name,
                                          .begin = begin + seconds_between(device, ticks[0], ticks[2 * i]),
                                          .end = begin + seconds_between(device, ticks[0], ticks[2 * i + 1]),
                                          .file = label->nest ? label->nest->file : NULL,
                                          .line = label->nest ? label->nest->line : 0});
    }
}

void kiln_vk_read_stamps(VulkanDevice *device, const Batch *batch) {
    size_t count = 2 * batch->stamps.labels.count;
    if (count == 0)
        return;
    uint64_t *ticks = kiln_zeroed(count, sizeof *ticks);
    if (vkGetQueryPoolResults(device->handle, batch->stamps.pool, 0, (uint32_t)count, count * sizeof *ticks, ticks,
                              sizeof *ticks, VK_QUERY_RESULT_64_BIT) == VK_SUCCESS)
        add_operations(device, &batch->stamps, ticks);
    free(ticks);
}
