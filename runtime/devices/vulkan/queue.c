/* Records copies and kernels in order. Memory that the host can map is copied directly instead, once no queued work can
 * be using it. */
#include "base/host_memory.h"
#include "devices/vulkan/internal.h"

#include <string.h>

#define WORTH_WAITING_FOR (256 * KIB) /* beyond this, waiting to copy directly beats copying twice */
#define BATCH_SECONDS 0.05            /* drivers end a submission that runs too long, however many kernels it holds */
enum { STAGING_ALIGNMENT = 16 };

static void record_copy(VulkanDevice *device, Buffer to, Buffer from) {
    VkBufferCopy region = {from.address - from.block->address, to.address - to.block->address, from.size};
    vkCmdCopyBuffer(device->recording->commands, from.block->buffer, to.block->buffer, 1, &region);
}

static char *mapping_of(Buffer buffer) { return buffer.block->mapped + (buffer.address - buffer.block->address); }

static Buffer device_side(const Transfer *transfer, Span part) {
    return (Buffer){transfer->block, transfer->on_device + (part.begin - transfer->on_host.begin), span_size(part)};
}

/* Finds staging memory for as much of `part` as fits, and shortens `part` to that. */
static kiln_status stage(VulkanDevice *device, const char *name, Span *part, Buffer *staged) {
    TRY(kiln_vk_find_staging(device));
    TRY(kiln_vk_record(device, (Label){name, NULL}));
    Batch *batch = device->recording;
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
        TRY(stage(device, "upload", &part, &staged));
        read_host(transfer, part, mapping_of(staged));
        record_copy(device, device_side(transfer, part), staged);
    }
    return KILN_OK;
}

uint64_t kiln_vk_bytes_in(const Transfer *transfers, size_t count) {
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += span_size(transfers[i].on_host);
    return size;
}

/* Staging lets the copy go on while another thread's kernels run. */
static bool uploads_directly(VulkanDevice *device, const Transfer *transfers, size_t count) {
    return device->maps_memory && !kiln_vk_is_busy(device, kiln_vk_bytes_in(transfers, count) >= WORTH_WAITING_FOR);
}

/* Uploads, or with a receiver, downloads. Other threads have the device meanwhile: these buffers are not theirs. */
static kiln_status copy_directly(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive) {
    TRY(kiln_vk_finish_all(device));
    pthread_mutex_unlock(&device->lock);
    for (const Transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        char *mapping = mapping_of(device_side(transfer, transfer->on_host));
        if (receive)
            receive(transfer->context, transfer->on_host, mapping);
        else
            read_host(transfer, transfer->on_host, mapping);
    }
    pthread_mutex_lock(&device->lock);
    return KILN_OK;
}

kiln_status kiln_vk_upload(VulkanDevice *device, const Transfer *transfers, size_t count) {
    if (uploads_directly(device, transfers, count))
        return copy_directly(device, transfers, count, NULL);
    kiln_status status = KILN_OK;
    for (size_t i = 0; i < count && status == KILN_OK; i++)
        status = upload_staged(device, &transfers[i]);
    kiln_vk_end_operation(device);
    return status != KILN_OK && device->maps_memory ? copy_directly(device, transfers, count, NULL) : status;
}

static kiln_status download_staged(VulkanDevice *device, const Transfer *transfer, Receiver *receive) {
    for (Span part = transfer->on_host; !span_is_empty(part); part = (Span){part.end, transfer->on_host.end}) {
        Buffer staged;
        TRY(stage(device, "download", &part, &staged));
        Batch *batch = device->recording;
        record_copy(device, staged, device_side(transfer, part));
        PUSH(batch->arrivals, (Arrival){receive, transfer->context, part, mapping_of(staged)});
    }
    return KILN_OK;
}

kiln_status kiln_vk_queue_download(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive) {
    if (device->maps_memory)
        return copy_directly(device, transfers, count, receive);
    for (size_t i = 0; i < count; i++)
        TRY(download_staged(device, &transfers[i], receive));
    kiln_vk_end_operation(device);
    return KILN_OK;
}

kiln_status kiln_vk_download(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive) {
    TRY(kiln_vk_queue_download(device, transfers, count, receive));
    return kiln_vk_finish(device);
}

kiln_status kiln_vk_clear(VulkanDevice *device, Buffer buffer) {
    TRY(kiln_vk_record(device, (Label){"clear", NULL}));
    vkCmdFillBuffer(device->recording->commands, buffer.block->buffer, buffer.address - buffer.block->address,
                    buffer.size, 0);
    kiln_vk_end_operation(device);
    return KILN_OK;
}

kiln_status kiln_vk_copy(VulkanDevice *device, Buffer to, Buffer from) {
    TRY(kiln_vk_record(device, (Label){"copy", NULL}));
    record_copy(device, to, from);
    kiln_vk_end_operation(device);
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

    TRY(kiln_vk_record(device, (Label){"kernel", dispatch->pipeline->nest}));
    VkCommandBuffer commands = device->recording->commands;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, dispatch->pipeline->handle);
    for (uint64_t done = 0; done < dispatch->groups; done += most) {
        pushed.header.first = dispatch->header.first + done * dispatch->group_iterations;
        pushed.header.first_group = dispatch->header.first_group + (uint32_t)done;
        vkCmdPushConstants(commands, device->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES, &pushed);
        vkCmdDispatch(commands, (uint32_t)min_u64(most, dispatch->groups - done), 1, 1);
    }
    kiln_vk_end_operation(device);
    device->recording->seconds += dispatch->seconds;
    return device->recording->seconds >= BATCH_SECONDS ? kiln_vk_submit(device) : KILN_OK;
}
