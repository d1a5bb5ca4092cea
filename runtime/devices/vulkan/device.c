/* Creates a logical device. */
#include "base/settings.h"
#include "devices/vulkan/internal.h"

#include <stdio.h>
#include <stdlib.h>

static VkResult create_handle(VulkanDevice *device) {
    const Adapter *adapter = device->adapter;
    VkPhysicalDeviceVulkan12Features features12 = adapter->features12;
    VkPhysicalDeviceVulkan11Features features11 = adapter->features11;
    features11.pNext = &features12;
    const char *extensions[2];
    uint32_t extension_count = 0;
    if (device->base.imports)
        extensions[extension_count++] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    if (adapter->is_portability_subset)
        extensions[extension_count++] = "VK_KHR_portability_subset";
    float priority = 0.5f;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = adapter->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features11,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = &adapter->features};
    return MAKE(device->handle, vkCreateDevice(adapter->handle, &info, NULL, &device->handle));
}

static kiln_status create_batches(VulkanDevice *device) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device->adapter->queue_family};
    TRY(kiln_vk_check(
        device, MAKE(device->command_pool, vkCreateCommandPool(device->handle, &pool, NULL, &device->command_pool)),
        "make a command pool"));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = device->command_pool,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (Batch *batch = device->batches; batch < device->batches + COUNT_OF(device->batches); batch++) {
        TRY(kiln_vk_check(device, vkAllocateCommandBuffers(device->handle, &commands, &batch->commands),
                          "make a command buffer"));
        TRY(kiln_vk_check(device, MAKE(batch->fence, vkCreateFence(device->handle, &fence, NULL, &batch->fence)),
                          "make a fence"));
    }
    return KILN_OK;
}

static kiln_status create_objects(VulkanDevice *device) {
    TRY(kiln_vk_check(device, create_handle(device), "start"));
    vkGetDeviceQueue(device->handle, device->adapter->queue_family, 0, &device->queue);
    TRY(create_batches(device));
    VkPushConstantRange pushed = {.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT, .size = PUSH_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &pushed};
    TRY(kiln_vk_check(device,
                      MAKE(device->layout, vkCreatePipelineLayout(device->handle, &layout, NULL, &device->layout)),
                      "make a pipeline layout"));

    static const kiln_rt_control idle;
    Buffer control;
    TRY(kiln_vk_allocate(device, sizeof idle, &control));
    device->base.idle_control = control.address;
    TRY(kiln_vk_upload(device, &(Transfer){control.block, control.address, .on_host = span_at(&idle, sizeof idle)}, 1));
    return kiln_vk_finish(device);
}

static void destroy(VulkanDevice *device) {
    if (device->handle) {
        vkDeviceWaitIdle(device->handle);
        for (size_t i = 0; i < device->blocks.count; i++)
            kiln_vk_destroy_block(device, device->blocks.at[i]);
        for (size_t i = 0; i < COUNT_OF(device->batches); i++) {
            kiln_vk_destroy_block(device, device->batches[i].staging);
            vkDestroyFence(device->handle, device->batches[i].fence, NULL);
            vkDestroyQueryPool(device->handle, device->batches[i].stamps.pool, NULL);
            free(device->batches[i].stamps.labels.at);
        }
        vkDestroyPipelineLayout(device->handle, device->layout, NULL);
        vkDestroyCommandPool(device->handle, device->command_pool, NULL);
        vkDestroyDevice(device->handle, NULL);
    }
    pthread_cond_destroy(&device->retired);
    pthread_mutex_destroy(&device->lock);
    free(device->blocks.at);
    free(device);
}

kiln_status kiln_vk_create_device(const Adapter *adapter, int index, Device **device) {
    const DeviceInfo *info = &adapter->info;
    bool shares_memory = info->shares_memory && !kiln_environment()->copy_memory;
    VulkanDevice *created = kiln_zeroed(1, sizeof *created);
    created->base = (Device){.ops = &kiln_vk_operations,
                             .kind = info->kind,
                             .imports = shares_memory && info->imports,
                             .largest_group = info->largest_group,
                             .subgroup_size = info->subgroup_size,
                             .shared_bytes = info->shared_bytes,
                             /* Other programs and the driver have a share. */
                             .capacity = min_u64(kiln_environment()->memory_limit, info->memory_bytes / 4 * 3),
                             .largest_buffer = info->largest_allocation - BLOCK_MULTIPLE,
                             .loop_limit = info->loop_limit};
    snprintf(created->base.name, sizeof created->base.name, "vulkan:%d", index);
    created->adapter = adapter;
    created->maps_memory = shares_memory && kiln_vk_can_map(adapter);
    pthread_mutex_init(&created->lock, NULL);
    pthread_cond_init(&created->retired, NULL);
    pthread_mutex_lock(&created->lock);
    kiln_status status = create_objects(created);
    pthread_mutex_unlock(&created->lock);
    if (status == KILN_OK)
        *device = &created->base;
    else
        destroy(created);
    return status;
}
