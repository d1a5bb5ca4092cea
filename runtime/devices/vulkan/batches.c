/* Command buffers: one records while earlier ones run. A thread that waits lets go of the device's lock, so that others
 * can fill the next batch, or copy, meanwhile.
 *
 * Kernels reach memory by address, so no tool or driver knows what each one touches. One global barrier therefore
 * follows every operation. */
#include "base/timeline.h"
#include "devices/vulkan/internal.h"

#include <stdatomic.h>

enum { BATCH_COMMANDS = 1024 };

/* Serials count the batches of all devices together, so one number tells what a thread has queued on any of them. */
static _Atomic uint64_t last_serial;
static _Thread_local struct {
    uint64_t queued, flushed;
} own;

/* Kernels that are still running may write to the user's own arrays, so they must end before the user hears of it. */
static kiln_status check(VulkanDevice *device, VkResult result, const char *doing) {
    if (result != VK_SUCCESS && device->broken == VK_SUCCESS) {
        device->broken = result;
        vkDeviceWaitIdle(device->handle);
    }
    /* No receiver may be at work once its owner has seen a failure. */
    while (result != VK_SUCCESS && device->is_retiring)
        pthread_cond_wait(&device->retired, &device->lock);
    return kiln_vk_check(device, result, doing);
}

static kiln_status check_unbroken(VulkanDevice *device) { return check(device, device->broken, "run earlier work"); }

static Batch *oldest_submitted(VulkanDevice *device) {
    Batch *oldest = NULL;
    for (Batch *batch = device->batches; batch < device->batches + BATCH_COUNT; batch++)
        if (batch->state == BATCH_SUBMITTED && (!oldest || batch->serial < oldest->serial))
            oldest = batch;
    return oldest;
}

void kiln_vk_end_operation(VulkanDevice *device) {
    Batch *batch = device->recording;
    if (!batch || !batch->needs_barrier)
        return;
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = writes,
                              .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT |
                                               VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT};
    vkCmdPipelineBarrier(batch->commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, 0, NULL);
    batch->needs_barrier = false;
    kiln_vk_stamp_end(batch);
}

kiln_status kiln_vk_submit(VulkanDevice *device) {
    TRY(check_unbroken(device));
    Batch *batch = device->recording;
    if (!batch)
        return KILN_OK;
    kiln_vk_end_operation(device);
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch->commands};
    TRY(check(device, vkEndCommandBuffer(batch->commands), "record commands"));
    kiln_vk_stamp_submission(batch);
    TRY(check(device, vkQueueSubmit(device->queue, 1, &info, batch->fence), "submit work"));
    batch->state = BATCH_SUBMITTED;
    device->recording = NULL;
    return KILN_OK;
}

/* Without the lock: `is_retiring` keeps the batch to this thread. */
static VkResult wait_and_deliver(VulkanDevice *device, Batch *batch) {
    VkResult result = vkWaitForFences(device->handle, 1, &batch->fence, VK_TRUE, UINT64_MAX);
    if (result == VK_SUCCESS)
        result = vkResetFences(device->handle, 1, &batch->fence);
    if (result != VK_SUCCESS)
        return result;
    kiln_vk_read_stamps(device, batch);
    for (size_t i = 0; i < batch->arrivals.count; i++) {
        const Arrival *arrival = &batch->arrivals.at[i];
        arrival->receive(arrival->context, arrival->on_host, arrival->staged);
    }
    return VK_SUCCESS;
}

static kiln_status retire(VulkanDevice *device, Batch *batch) {
    device->is_retiring = true;
    pthread_mutex_unlock(&device->lock);
    VkResult result = wait_and_deliver(device, batch);
    pthread_mutex_lock(&device->lock);
    device->is_retiring = false;
    pthread_cond_broadcast(&device->retired);
    TRY(check(device, result, "finish its work"));
    if (device->has_new_pipeline)
        kiln_vk_precede_exit_handlers();
    device->has_new_pipeline = false;
    batch->state = BATCH_IDLE;
    batch->arrivals.count = batch->staged = batch->command_count = 0;
    batch->seconds = 0;
    return KILN_OK;
}

static kiln_status await(VulkanDevice *device, uint64_t serial) {
    if (device->recording && device->recording->serial <= serial)
        TRY(kiln_vk_submit(device));
    for (Batch *batch; (batch = oldest_submitted(device)) && batch->serial <= serial && !device->broken;) {
        if (device->is_retiring)
            pthread_cond_wait(&device->retired, &device->lock);
        else
            TRY(retire(device, batch));
    }
    return check_unbroken(device);
}

kiln_status kiln_vk_finish(VulkanDevice *device) { return await(device, own.queued); }
kiln_status kiln_vk_finish_all(VulkanDevice *device) { return await(device, atomic_load(&last_serial)); }

kiln_status kiln_vk_flush(VulkanDevice *device) {
    uint64_t earlier = own.flushed;
    own.flushed = own.queued;
    TRY(kiln_vk_submit(device));
    return await(device, earlier);
}

bool kiln_vk_is_busy(const VulkanDevice *device, bool for_others) {
    for (const Batch *batch = device->batches; batch < device->batches + BATCH_COUNT; batch++)
        if (batch->state != BATCH_IDLE && (!for_others || batch->recorder != &own))
            return true;
    return false;
}

/* Two batches keep one thread's work flowing. More are for a thread that would otherwise wait for another's kernels. */
static Batch *spare_batch(VulkanDevice *device) {
    Batch *spare = NULL;
    unsigned submitted = 0;
    for (Batch *batch = device->batches; batch < device->batches + BATCH_COUNT; batch++) {
        submitted += batch->state == BATCH_SUBMITTED;
        spare = !spare && batch->state == BATCH_IDLE ? batch : spare;
    }
    return submitted < 2 || oldest_submitted(device)->recorder != &own ? spare : NULL;
}

static kiln_status begin(VulkanDevice *device, Batch *batch) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(check(device, vkBeginCommandBuffer(batch->commands, &info), "record commands"));
    batch->state = BATCH_RECORDING;
    batch->serial = atomic_fetch_add(&last_serial, 1) + 1;
    device->recording = batch;
    if (kiln_is_profiling)
        kiln_vk_prepare_stamps(device, batch, BATCH_COMMANDS);
    return KILN_OK;
}

static kiln_status find_room(VulkanDevice *device) {
    TRY(check_unbroken(device));
    while (!device->recording || device->recording->command_count >= BATCH_COMMANDS) {
        TRY(kiln_vk_submit(device));
        Batch *spare = spare_batch(device);
        TRY(spare ? begin(device, spare) : await(device, oldest_submitted(device)->serial));
    }
    return KILN_OK;
}

kiln_status kiln_vk_record(VulkanDevice *device, Label label) {
    TRY(find_room(device));
    Batch *batch = device->recording;
    if (!batch->needs_barrier)
        kiln_vk_stamp_begin(batch, label);
    batch->needs_barrier = true;
    batch->command_count++;
    batch->recorder = &own;
    own.queued = batch->serial > own.queued ? batch->serial : own.queued;
    return KILN_OK;
}

/* ---- Staging ---- */

static bool borrow_staging(VulkanDevice *device, Batch *batch) {
    for (Batch *other = device->batches; !batch->staging && other < device->batches + BATCH_COUNT; other++)
        if (other->state == BATCH_IDLE) {
            batch->staging = other->staging;
            other->staging = NULL;
        }
    return batch->staging != NULL;
}

/* Short of memory, it waits for another batch's. */
kiln_status kiln_vk_find_staging(VulkanDevice *device) {
    for (;;) {
        TRY(find_room(device));
        Batch *batch = device->recording;
        if (batch->staged == STAGING_BYTES) {
            TRY(kiln_vk_submit(device));
            continue;
        }
        if (borrow_staging(device, batch))
            return KILN_OK;
        VkResult result = kiln_vk_create_block(device, BLOCK_FOR_STAGING, STAGING_BYTES, &batch->staging);
        if (result == VK_SUCCESS || !oldest_submitted(device))
            return kiln_vk_check(device, result, "allocate staging memory");
        TRY(await(device, oldest_submitted(device)->serial));
    }
}
