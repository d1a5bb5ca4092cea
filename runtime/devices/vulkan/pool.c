/* Cuts buffers from blocks, and keeps the blocks for later calls. Since the queue keeps all work in order, a released
 * buffer's place can be given out again at once. */
#include "base/host_memory.h"
#include "base/settings.h"
#include "devices/vulkan/internal.h"

#include <inttypes.h>
#include <stdlib.h>

#define SMALLEST_BLOCK (16 * MIB)

static uint64_t footprint_of(uint64_t size) { return round_up(size, BUFFER_ALIGNMENT); }

/* Takes the tightest gap, which leaves large blocks to large arrays. */
static bool cut(VulkanDevice *device, uint64_t size, Buffer *buffer) {
    uint64_t tightest = UINT64_MAX;
    for (size_t i = 0; i < device->blocks.count; i++) {
        Block *block = device->blocks.at[i];
        for (size_t k = 0; k < block->free.count; k++) {
            uint64_t gap = span_size(block->free.at[k]);
            if (gap >= footprint_of(size) && gap < tightest) {
                tightest = gap;
                *buffer = (Buffer){block, block->free.at[k].begin, size};
            }
        }
    }
    if (tightest == UINT64_MAX)
        return false;
    kiln_spans_remove(&buffer->block->free, (Span){buffer->address, buffer->address + footprint_of(size)});
    buffer->block->buffer_count++;
    device->in_use += footprint_of(size);
    return true;
}

/* None of them was large enough, and holding them would add to the peak. They are taken off the list before the wait,
 * during which another thread could cut from them. */
static kiln_status free_empty_blocks(VulkanDevice *device) {
    VECTOR(Block *) empty = {0};
    for (size_t i = device->blocks.count; i-- > 0;) {
        if (device->blocks.at[i]->buffer_count)
            continue;
        PUSH(empty, device->blocks.at[i]);
        SPLICE(device->blocks, i, 1, 0);
    }
    kiln_status status = empty.count ? kiln_vk_finish_all(device) : KILN_OK;
    for (size_t i = 0; i < empty.count; i++)
        kiln_vk_destroy_block(device, empty.at[i]);
    free(empty.at);
    return status;
}

static kiln_status out_of_memory(const VulkanDevice *device, uint64_t size, uint64_t capacity, const char *limit) {
    return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                "out of device memory on %s: %" PRIu64 " bytes are needed at once and %" PRIu64
                " are available (%s); work on less data at a time, or use KILN_DEVICE=vulkan,cpu",
                device->base.name, device->in_use + size, capacity, limit);
}

static kiln_status add_block(VulkanDevice *device, uint64_t size) {
    const DeviceInfo *info = &device->adapter->info;
    uint64_t least = footprint_of(size) + BUFFER_ALIGNMENT; /* the block itself may be less aligned */
    if (least > info->largest_allocation)
        return FAIL(KILN_ERROR_OUT_OF_MEMORY,
                    "out of device memory on %s: one range needs %" PRIu64
                    " bytes, and the largest allocation available is %" PRIu64
                    "; work on less data at a time, or use KILN_DEVICE=vulkan,cpu",
                    device->base.name, size, info->largest_allocation);
    TRY(free_empty_blocks(device));
    uint64_t usual = min_u64(SMALLEST_BLOCK, kiln_environment()->memory_limit);
    uint64_t wanted = min_u64(round_up(max_u64(least, usual), BLOCK_MULTIPLE), info->largest_allocation);
    Block *block;
    VkResult result = kiln_vk_create_block(device, BLOCK_FOR_KERNELS, wanted, &block);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
        return out_of_memory(device, size, info->memory_bytes, "in all, less what other programs hold");
    TRY(kiln_vk_check(device, result, "allocate memory"));
    kiln_spans_add(&block->free, (Span){round_up(block->address, BUFFER_ALIGNMENT),
                                        round_down(block->address + block->size, BUFFER_ALIGNMENT)});
    PUSH(device->blocks, block);
    return KILN_OK;
}

kiln_status kiln_vk_allocate(VulkanDevice *device, uint64_t size, Buffer *buffer) {
    uint64_t limit = kiln_environment()->memory_limit;
    while (device->in_use + footprint_of(size) <= limit) {
        if (cut(device, size, buffer))
            return KILN_OK;
        TRY(add_block(device, size));
    }
    return out_of_memory(device, footprint_of(size), limit, "KILN_MEMORY_LIMIT");
}

static bool may_import(const Adapter *adapter, Span pages) {
    /* Rounding to more than a page could take in memory that is not there. */
    if (adapter->import_alignment > kiln_page_size() || span_size(pages) > adapter->info.largest_allocation)
        return false;
    /* A GPU's driver pins pages for writing. Some do so only at a submission, and lose the device if they cannot. */
    return adapter->info.kind == DEVICE_SOFTWARE || kiln_pages_are_writable(pages);
}

bool kiln_vk_import(VulkanDevice *device, Span span, Buffer *buffer) {
    Span pages = {round_down(span.begin, kiln_page_size()), round_up(span.end, kiln_page_size())};
    Block *block;
    if (!may_import(device->adapter, pages) || kiln_vk_import_block(device, pages, &block) != VK_SUCCESS)
        return false;
    if (block->address % BUFFER_ALIGNMENT != 0) {
        kiln_vk_destroy_block(device, block);
        return false;
    }
    *buffer = (Buffer){block, block->address + (span.begin - pages.begin), span_size(span)};
    return true;
}

void kiln_vk_release(VulkanDevice *device, Buffer *buffer) {
    Block *block = buffer->block;
    if (block->imported) {
        kiln_vk_finish(device); /* a failure stays with the device, and meets its next use */
        kiln_vk_destroy_block(device, block);
    } else {
        kiln_spans_add(&block->free, (Span){buffer->address, buffer->address + footprint_of(buffer->size)});
        block->buffer_count--;
        device->in_use -= footprint_of(buffer->size);
    }
    *buffer = (Buffer){0};
}
