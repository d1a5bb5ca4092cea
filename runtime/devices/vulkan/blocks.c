/* Allocates and imports Vulkan memory, each allocation with one buffer over all of it. */
#include "base/stats.h"
#include "devices/vulkan/internal.h"

#include <stdlib.h>

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VISIBLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT /* reading any other kind is very slow */
};

#define HOST_POINTER VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT
#define NO_TYPE UINT32_MAX

/* Drivers list the plainest and fastest types first. */
static uint32_t find_type(const Adapter *adapter, uint32_t allowed, VkMemoryPropertyFlags wanted) {
    for (uint32_t i = 0; i < adapter->memory.memoryTypeCount; i++)
        if ((allowed >> i & 1) && (adapter->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return NO_TYPE;
}

static uint32_t choose_type(const Adapter *adapter, uint32_t allowed, VkMemoryPropertyFlags best,
                            VkMemoryPropertyFlags least) {
    uint32_t type = find_type(adapter, allowed, best);
    return type != NO_TYPE ? type : find_type(adapter, allowed, least);
}

bool kiln_vk_can_map(const Adapter *adapter) { return find_type(adapter, UINT32_MAX, CACHED) != NO_TYPE; }

static VkResult create_buffer(VulkanDevice *device, Block *block, VkMemoryRequirements *needs) {
    VkExternalMemoryBufferCreateInfo external = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                 .handleTypes = HOST_POINTER};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .pNext = block->imported ? &external : NULL,
                               .size = block->size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkResult result = MAKE(block->buffer, vkCreateBuffer(device->handle, &info, NULL, &block->buffer));
    if (result == VK_SUCCESS)
        vkGetBufferMemoryRequirements(device->handle, block->buffer, needs);
    return result;
}

static VkResult bind_memory(VulkanDevice *device, Block *block, uint64_t size, uint32_t type, const void *import) {
    if (type == NO_TYPE)
        return VK_ERROR_FEATURE_NOT_PRESENT;
    const VkPhysicalDeviceMemoryProperties *memory = &device->adapter->memory;
    if (size > memory->memoryHeaps[memory->memoryTypes[type].heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .pNext = import,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = &flags,
                                 .allocationSize = size,
                                 .memoryTypeIndex = type};
    VkResult result = MAKE(block->memory, vkAllocateMemory(device->handle, &info, NULL, &block->memory));
    if (result == VK_SUCCESS)
        result = vkBindBufferMemory(device->handle, block->buffer, block->memory, 0);
    VkBufferDeviceAddressInfo query = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = block->buffer};
    if (result == VK_SUCCESS)
        block->address = vkGetBufferDeviceAddress(device->handle, &query);
    return result;
}

static VkResult fill_block(VulkanDevice *device, BlockUse use, Block *block) {
    VkMemoryRequirements needs;
    VkResult result = create_buffer(device, block, &needs);
    if (result != VK_SUCCESS)
        return result;
    bool mapped = use == BLOCK_FOR_STAGING || device->maps_memory;
    VkMemoryPropertyFlags best = use == BLOCK_FOR_STAGING ? CACHED : mapped ? LOCAL | CACHED : LOCAL;
    uint32_t type = choose_type(device->adapter, needs.memoryTypeBits, best, mapped ? CACHED : 0);
    if (type == NO_TYPE)
        type = find_type(device->adapter, needs.memoryTypeBits, VISIBLE);
    result = bind_memory(device, block, needs.size, type, NULL);
    if (result == VK_SUCCESS && mapped)
        result = vkMapMemory(device->handle, block->memory, 0, VK_WHOLE_SIZE, 0, (void **)&block->mapped);
    return result;
}

static VkResult fill_imported_block(VulkanDevice *device, void *pages, Block *block) {
    VkMemoryHostPointerPropertiesEXT properties = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    VkMemoryRequirements needs;
    VkResult result = vkGetMemoryHostPointerPropertiesEXT(device->handle, HOST_POINTER, pages, &properties);
    if (result == VK_SUCCESS)
        result = create_buffer(device, block, &needs);
    if (result != VK_SUCCESS)
        return result;
    if (needs.size > block->size)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    VkImportMemoryHostPointerInfoEXT import = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                               .handleType = HOST_POINTER,
                                               .pHostPointer = pages};
    uint32_t type = choose_type(device->adapter, needs.memoryTypeBits & properties.memoryTypeBits, CACHED, VISIBLE);
    return bind_memory(device, block, block->size, type, &import);
}

static VkResult keep_if_whole(VulkanDevice *device, VkResult result, Block **block) {
    if (result != VK_SUCCESS) {
        kiln_vk_destroy_block(device, *block);
        *block = NULL;
    }
    return result;
}

VkResult kiln_vk_create_block(VulkanDevice *device, BlockUse use, uint64_t size, Block **block) {
    *block = kiln_zeroed(1, sizeof **block);
    (*block)->size = size;
    VkResult result = fill_block(device, use, *block);
    kiln_stats.totals.allocations += result == VK_SUCCESS;
    return keep_if_whole(device, result, block);
}

VkResult kiln_vk_import_block(VulkanDevice *device, Span pages, Block **block) {
    *block = kiln_zeroed(1, sizeof **block);
    (*block)->size = span_size(pages);
    (*block)->imported = true;
    return keep_if_whole(device, fill_imported_block(device, pointer_to(pages.begin), *block), block);
}

void kiln_vk_destroy_block(VulkanDevice *device, Block *block) {
    if (!block)
        return;
    vkDestroyBuffer(device->handle, block->buffer, NULL);
    vkFreeMemory(device->handle, block->memory, NULL);
    kiln_spans_free(&block->free);
    free(block);
}
