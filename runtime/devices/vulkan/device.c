/* Creates a logical device, and puts its lock around each operation of the device interface. */
#include "base/settings.h"
#include "devices/vulkan/internal.h"

#include <stdio.h>
#include <stdlib.h>

static VulkanDevice *lock(Device *base) {
    VulkanDevice *device = (VulkanDevice *)base;
    pthread_mutex_lock(&device->lock);
    return device;
}

static kiln_status unlock(Device *base, kiln_status status) {
    pthread_mutex_unlock(&((VulkanDevice *)base)->lock);
    return status;
}

static kiln_status allocate(Device *device, uint64_t size, Buffer *buffer) {
    return unlock(device, kiln_vk_allocate(lock(device), size, buffer));
}

static bool import(Device *device, Span span, Buffer *buffer) {
    bool imported = kiln_vk_import(lock(device), span, buffer);
    unlock(device, KILN_OK);
    return imported;
}

static void release(Device *device, Buffer *buffer) {
    if (!buffer->block)
        return;
    kiln_vk_release(lock(device), buffer);
    unlock(device, KILN_OK);
}

static kiln_status upload(Device *device, const Transfer *transfers, size_t count) {
    return unlock(device, kiln_vk_upload(lock(device), transfers, count));
}

static kiln_status download(Device *device, const Transfer *transfers, size_t count, Receiver *receive) {
    return unlock(device, kiln_vk_download(lock(device), transfers, count, receive));
}

static kiln_status copy(Device *device, Buffer to, Buffer from) {
    return unlock(device, kiln_vk_copy(lock(device), to, from));
}

static kiln_status prepare(Device *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel, Variant variant,
                           const Pipeline **pipeline) {
    return unlock(device, kiln_vk_prepare(lock(device), nest, kernel, variant, pipeline));
}

static kiln_status dispatch(Device *device, const Dispatch *work) {
    return unlock(device, kiln_vk_dispatch(lock(device), work));
}

static kiln_status finish(Device *device) { return unlock(device, kiln_vk_finish(lock(device))); }

static uint64_t bytes_in_use(Device *device) {
    uint64_t bytes = lock(device)->in_use;
    unlock(device, KILN_OK);
    return bytes;
}

static const DeviceOps operations = {allocate, import,  release,  upload, download,
                                     copy,     prepare, dispatch, finish, bytes_in_use};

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
    return vkCreateDevice(adapter->handle, &info, NULL, &device->handle);
}

static kiln_status create_batches(VulkanDevice *device) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device->adapter->queue_family};
    TRY(kiln_vk_check(device, vkCreateCommandPool(device->handle, &pool, NULL, &device->command_pool),
                      "make a command pool"));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = device->command_pool,
                                            .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    for (Batch *batch = device->batches; batch < device->batches + COUNT_OF(device->batches); batch++) {
        TRY(kiln_vk_check(device, vkAllocateCommandBuffers(device->handle, &commands, &batch->commands),
                          "make a command buffer"));
        TRY(kiln_vk_check(device, vkCreateFence(device->handle, &fence, NULL, &batch->fence), "make a fence"));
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
    TRY(kiln_vk_check(device, vkCreatePipelineLayout(device->handle, &layout, NULL, &device->layout),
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
        }
        vkDestroyPipelineLayout(device->handle, device->layout, NULL);
        vkDestroyCommandPool(device->handle, device->command_pool, NULL);
        vkDestroyDevice(device->handle, NULL);
    }
    pthread_mutex_destroy(&device->lock);
    free(device->blocks.at);
    free(device);
}

kiln_status kiln_vk_create_device(const Adapter *adapter, int index, Device **device) {
    const DeviceInfo *info = &adapter->info;
    bool shares_memory = info->shares_memory && !kiln_environment()->copy_memory;
    VulkanDevice *created = kiln_zeroed(1, sizeof *created);
    created->base = (Device){.ops = &operations,
                             .kind = info->kind,
                             .imports = shares_memory && info->imports,
                             .largest_group = info->largest_group,
                             .shared_bytes = info->shared_bytes,
                             .loop_limit = info->loop_limit};
    snprintf(created->base.name, sizeof created->base.name, "vulkan:%d", index);
    created->adapter = adapter;
    created->maps_memory = shares_memory && kiln_vk_can_map(adapter);
    pthread_mutex_init(&created->lock, NULL);
    kiln_status status = create_objects(created);
    if (status == KILN_OK)
        *device = &created->base;
    else
        destroy(created);
    return status;
}
