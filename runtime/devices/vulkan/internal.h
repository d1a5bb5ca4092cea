/* What the files of the Vulkan device share. Functions that take a VulkanDevice expect its lock to be held. */
#ifndef KILN_VULKAN_INTERNAL_H
#define KILN_VULKAN_INTERNAL_H

#include "devices/vulkan/spirv.h"
#include "devices/vulkan/vulkan.h"

#include <pthread.h>

#include <volk_names.h>
/* The names must come first. */
#include <volk.h>

/* A physical device. */
typedef struct {
    DeviceInfo info;
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceFeatures features; /* of these three, only what kernels may use */
    VkPhysicalDeviceVulkan11Features features11;
    VkPhysicalDeviceVulkan12Features features12;
    VkSubgroupFeatureFlags subgroup_operations;
    FloatControls float_controls;
    uint32_t queue_family;
    uint64_t import_alignment;
    bool exact_arithmetic, is_portability_subset;
} Adapter;

/* One allocation, with one buffer over all of it. */
struct Block {
    VkDeviceMemory memory;
    VkBuffer buffer;
    Address address;
    uint64_t size;
    char *mapped; /* null unless the host may copy to and from it directly */
    bool imported;
    Spans free; /* device addresses */
    size_t buffer_count;
};

/* Bytes on their way to the host. */
typedef struct {
    Receiver *receive;
    void *context;
    Span on_host;
    const char *staged;
} Arrival;

/* A command buffer and its staging memory. Two take turns, so that the host fills one while the device runs the other.
 */
typedef struct {
    VkCommandBuffer commands;
    VkFence fence;
    enum { BATCH_IDLE, BATCH_RECORDING, BATCH_SUBMITTED } state;
    unsigned command_count;
    Block *staging;
    uint64_t staged;
    VECTOR(Arrival) arrivals;
} Batch;

typedef struct {
    Device base;
    const Adapter *adapter;
    pthread_mutex_t lock;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkPipelineLayout layout;
    Batch batches[2];
    unsigned turn;
    VkResult broken; /* once the queue has failed, nothing queued can be trusted */
    bool maps_memory;
    VECTOR(Block *) blocks;
    uint64_t in_use;
} VulkanDevice;

struct Pipeline {
    Pipeline *next; /* of the same nest */
    const VulkanDevice *device;
    const kiln_rt_kernel *kernel;
    Variant variant;
    VkPipeline handle;
};

enum { PUSH_BYTES = sizeof(kiln_rt_dispatch) + KILN_RT_PUSHED_ARGS };

/* errors.c */
const char *kiln_vk_result_name(VkResult result);
kiln_status kiln_vk_check(const VulkanDevice *device, VkResult result, const char *doing);

/* adapter.c */
void kiln_vk_describe(VkPhysicalDevice handle, Adapter *adapter);
/* The feature that a SPIR-V capability needs and the adapter lacks, or null. */
const char *kiln_vk_missing_feature(const Adapter *adapter, uint32_t capability);

/* device.c */
kiln_status kiln_vk_create_device(const Adapter *adapter, int index, Device **device);

/* blocks.c */
typedef enum { BLOCK_FOR_KERNELS, BLOCK_FOR_STAGING } BlockUse;
bool kiln_vk_can_map(const Adapter *adapter);
VkResult kiln_vk_create_block(VulkanDevice *device, BlockUse use, uint64_t size, Block **block);
VkResult kiln_vk_import_block(VulkanDevice *device, Span pages, Block **block);
void kiln_vk_destroy_block(VulkanDevice *device, Block *block);

/* pool.c */
kiln_status kiln_vk_allocate(VulkanDevice *device, uint64_t size, Buffer *buffer);
bool kiln_vk_import(VulkanDevice *device, Span span, Buffer *buffer);
void kiln_vk_release(VulkanDevice *device, Buffer *buffer);

/* queue.c */
kiln_status kiln_vk_upload(VulkanDevice *device, const Transfer *transfers, size_t count);
kiln_status kiln_vk_download(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive);
kiln_status kiln_vk_copy(VulkanDevice *device, Buffer to, Buffer from);
kiln_status kiln_vk_dispatch(VulkanDevice *device, const Dispatch *dispatch);
kiln_status kiln_vk_finish(VulkanDevice *device);

/* pipelines.c */
kiln_status kiln_vk_prepare(VulkanDevice *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel,
                            Variant variant, const Pipeline **pipeline);

#endif
