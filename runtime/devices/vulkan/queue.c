/* Records copies and kernels in order, and submits them when the host needs a result or a batch is full.
 *
 * Kernels reach memory by address, so no tool or driver knows what each one touches. One global barrier therefore
 * follows every operation. */
#include "base/host_memory.h"
#include "devices/vulkan/internal.h"

#include <string.h>

#define STAGING_BYTES (8 * MIB)       /* for each batch */
#define WORTH_WAITING_FOR (256 * KIB) /* beyond this, waiting to copy directly beats copying twice */
enum { BATCH_COMMANDS = 1024, STAGING_ALIGNMENT = 16 };

static kiln_status check(VulkanDevice *device, VkResult result, const char *doing) {
    if (result == VK_SUCCESS)
        return KILN_OK;
    device->broken = result;
    return kiln_vk_check(device, result, doing);
}

static kiln_status check_unbroken(const VulkanDevice *device) {
    return kiln_vk_check(device, device->broken, "run earlier work");
}

static Batch *current(VulkanDevice *device) { return &device->batches[device->turn]; }
static Batch *previous(VulkanDevice *device) { return &device->batches[!device->turn]; }

static kiln_status submit(VulkanDevice *device, Batch *batch) {
    if (batch->state != BATCH_RECORDING)
        return KILN_OK;
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &batch->commands};
    TRY(check(device, vkEndCommandBuffer(batch->commands), "record commands"));
    TRY(check(device, vkQueueSubmit(device->queue, 1, &info, batch->fence), "submit work"));
    batch->state = BATCH_SUBMITTED;
    return KILN_OK;
}

static kiln_status retire(VulkanDevice *device, Batch *batch) {
    if (batch->state != BATCH_SUBMITTED)
        return KILN_OK;
    TRY(check(device, vkWaitForFences(device->handle, 1, &batch->fence, VK_TRUE, UINT64_MAX), "finish its work"));
    TRY(check(device, vkResetFences(device->handle, 1, &batch->fence), "reset a fence"));
    for (size_t i = 0; i < batch->arrivals.count; i++) {
        const Arrival *arrival = &batch->arrivals.at[i];
        arrival->receive(arrival->context, arrival->on_host, arrival->staged);
    }
    batch->state = BATCH_IDLE;
    batch->arrivals.count = batch->staged = batch->command_count = 0;
    return KILN_OK;
}

kiln_status kiln_vk_finish(VulkanDevice *device) {
    TRY(check_unbroken(device));
    TRY(submit(device, current(device)));
    TRY(retire(device, previous(device)));
    return retire(device, current(device));
}

static kiln_status take_turns(VulkanDevice *device) {
    TRY(submit(device, current(device)));
    device->turn = !device->turn;
    return retire(device, current(device));
}

/* Leaves the current batch recording, with room for one more command. */
static kiln_status record(VulkanDevice *device) {
    TRY(check_unbroken(device));
    if (current(device)->command_count >= BATCH_COMMANDS)
        TRY(take_turns(device));
    Batch *batch = current(device);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (batch->state == BATCH_IDLE)
        TRY(check(device, vkBeginCommandBuffer(batch->commands, &info), "record commands"));
    batch->state = BATCH_RECORDING;
    batch->command_count++;
    return KILN_OK;
}

static void barrier(VulkanDevice *device) {
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = writes,
                              .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT |
                                               VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT};
    if (current(device)->state == BATCH_RECORDING)
        vkCmdPipelineBarrier(current(device)->commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                             NULL, 0, NULL);
}

static void record_copy(VulkanDevice *device, Buffer to, Buffer from) {
    VkBufferCopy region = {from.address - from.block->address, to.address - to.block->address, from.size};
    vkCmdCopyBuffer(current(device)->commands, from.block->buffer, to.block->buffer, 1, &region);
}

static char *mapping_of(Buffer buffer) { return buffer.block->mapped + (buffer.address - buffer.block->address); }

static Buffer device_side(const Transfer *transfer, Span part) {
    return (Buffer){transfer->block, transfer->on_device + (part.begin - transfer->on_host.begin), span_size(part)};
}

/* Finds staging memory for as much of `part` as fits, and shortens `part` to that. */
static kiln_status stage(VulkanDevice *device, Span *part, Buffer *staged) {
    if (current(device)->staged == STAGING_BYTES)
        TRY(take_turns(device));
    TRY(record(device));
    Batch *batch = current(device);
    if (!batch->staging)
        TRY(check(device, kiln_vk_create_block(device, BLOCK_FOR_STAGING, STAGING_BYTES, &batch->staging),
                  "allocate staging memory"));
    part->end = min_u64(part->end, part->begin + STAGING_BYTES - batch->staged);
    *staged = (Buffer){batch->staging, batch->staging->address + batch->staged, span_size(*part)};
    batch->staged += round_up(staged->size, STAGING_ALIGNMENT);
    return KILN_OK;
}

static void read_host(const Transfer *transfer, Span part, char *to) {
    if (transfer->careful)
        kiln_read_carefully(to, part);
    else
        memcpy(to, pointer_to(part.begin), span_size(part));
}

static kiln_status upload_staged(VulkanDevice *device, const Transfer *transfer) {
    for (Span part = transfer->on_host; !span_is_empty(part); part = (Span){part.end, transfer->on_host.end}) {
        Buffer staged;
        TRY(stage(device, &part, &staged));
        read_host(transfer, part, mapping_of(staged));
        record_copy(device, device_side(transfer, part), staged);
    }
    return KILN_OK;
}

static bool uploads_directly(VulkanDevice *device, const Transfer *transfers, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += span_size(transfers[i].on_host);
    bool idle = current(device)->state == BATCH_IDLE && previous(device)->state == BATCH_IDLE;
    return device->maps_memory && (idle || size >= WORTH_WAITING_FOR);
}

kiln_status kiln_vk_upload(VulkanDevice *device, const Transfer *transfers, size_t count) {
    bool directly = uploads_directly(device, transfers, count);
    if (directly)
        TRY(kiln_vk_finish(device));
    for (const Transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        if (directly)
            read_host(transfer, transfer->on_host, mapping_of(device_side(transfer, transfer->on_host)));
        else
            TRY(upload_staged(device, transfer));
    }
    barrier(device);
    return KILN_OK;
}

static kiln_status download_staged(VulkanDevice *device, const Transfer *transfer, Receiver *receive) {
    for (Span part = transfer->on_host; !span_is_empty(part); part = (Span){part.end, transfer->on_host.end}) {
        Buffer staged;
        TRY(stage(device, &part, &staged));
        Batch *batch = current(device);
        record_copy(device, staged, device_side(transfer, part));
        PUSH(batch->arrivals, (Arrival){receive, transfer->context, part, mapping_of(staged)});
        /* The host reads this batch before the barrier at the end of the whole download has run. */
        if (batch->staged == STAGING_BYTES || batch->command_count >= BATCH_COMMANDS)
            barrier(device);
    }
    return KILN_OK;
}

kiln_status kiln_vk_download(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive) {
    if (device->maps_memory)
        TRY(kiln_vk_finish(device));
    for (const Transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        if (device->maps_memory)
            receive(transfer->context, transfer->on_host, mapping_of(device_side(transfer, transfer->on_host)));
        else
            TRY(download_staged(device, transfer, receive));
    }
    barrier(device);
    return kiln_vk_finish(device);
}

kiln_status kiln_vk_copy(VulkanDevice *device, Buffer to, Buffer from) {
    TRY(record(device));
    record_copy(device, to, from);
    barrier(device);
    return KILN_OK;
}

kiln_status kiln_vk_dispatch(VulkanDevice *device, const Dispatch *dispatch) {
    struct {
        kiln_rt_dispatch header;
        char args[KILN_RT_PUSHED_ARGS];
    } pushed = {.header = dispatch->header};
    memcpy(pushed.args, dispatch->pushed, dispatch->pushed_size);
    uint64_t group_size = dispatch->pipeline->variant.group_size;
    /* A thread's number within one dispatch must fit in 31 bits. */
    uint64_t most = min_u64(device->adapter->properties.limits.maxComputeWorkGroupCount[0], INT32_MAX / group_size);

    TRY(record(device));
    VkCommandBuffer commands = current(device)->commands;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, dispatch->pipeline->handle);
    for (uint64_t done = 0; done < dispatch->groups; done += most) {
        pushed.header.first = dispatch->header.first + done * group_size * pushed.header.items;
        pushed.header.first_group = dispatch->header.first_group + (uint32_t)done;
        vkCmdPushConstants(commands, device->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES, &pushed);
        vkCmdDispatch(commands, (uint32_t)min_u64(most, dispatch->groups - done), 1, 1);
    }
    barrier(device);
    return KILN_OK;
}
