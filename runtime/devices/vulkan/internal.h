/* What the files of the Vulkan device share. Functions that take a VulkanDevice expect its lock to be held.
 * Those that may wait for the device let go of it meanwhile. */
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
    uint32_t queue_family, timestamp_bits;
    uint64_t import_alignment;
    bool exact_arithmetic, loads_when_idle, waits_at_fences, is_portability_subset, has_buffer_limit;
    bool needs_second_exits, runs_spare_lanes; /* see KILN_RT_SPEC_SECOND_EXITS and _SPARE_LANES */
} Adapter;

/* Blocks are rounded up to this, so that they fit the same array at another alignment. */
#define BLOCK_MULTIPLE (64 * KIB)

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

/* What the profile calls an operation. */
typedef struct {
    const char *name;
    const kiln_rt_nest *nest; /* null unless it is a kernel */
} Label;

typedef struct {
    VkQueryPool pool; /* null unless there is a profile; two queries for each label */
    VECTOR(Label) labels;
    double submitted;
} Stamps;

enum { BATCH_COUNT = 6 };
#define STAGING_BYTES (8 * MIB)

/* A command buffer and its staging memory. */
typedef struct {
    VkCommandBuffer commands;
    VkFence fence;
    enum { BATCH_IDLE, BATCH_RECORDING, BATCH_SUBMITTED } state;
    uint64_t serial;
    const void *recorder; /* stands for the thread that added the last command */
    unsigned command_count;
    bool needs_barrier;
    double seconds; /* that its kernels are expected to take */
    Block *staging; /* null until it is needed */
    uint64_t staged;
    VECTOR(Arrival) arrivals;
    Stamps stamps;
} Batch;

typedef struct {
    Device base;
    const Adapter *adapter;
    pthread_mutex_t lock;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkPipelineLayout layout;
    Batch batches[BATCH_COUNT], *recording;
    bool is_retiring; /* a thread is waiting for the oldest batch, or delivering its bytes */
    pthread_cond_t retired;
    struct {
        uint64_t ticks;
        double seconds;
    } last_stamp;    /* belongs to that thread */
    VkResult broken; /* once the queue has failed, nothing queued can be trusted */
    bool maps_memory;
    bool has_new_pipeline; /* some drivers compile it only when it first runs */
    VECTOR(Block *) blocks;
    uint64_t in_use;
} VulkanDevice;

struct Pipeline {
    Pipeline *next; /* of the same nest */
    const VulkanDevice *device;
    const kiln_rt_nest *nest;
    const kiln_rt_kernel *kernel;
    Variant variant;
    VkPipeline handle;
};

enum { PUSH_BYTES = sizeof(kiln_rt_dispatch) + KILN_RT_PUSHED_ARGS };

/* A failed call may leave anything in the handle that it was to fill, and that must not be destroyed. */
#define MAKE(handle, call)                                                                                             \
    __extension__({                                                                                                    \
        VkResult made = (call);                                                                                        \
        (handle) = made == VK_SUCCESS ? (handle) : VK_NULL_HANDLE;                                                     \
        made;                                                                                                          \
    })

/* errors.c */
const char *kiln_vk_result_name(VkResult result);
kiln_status kiln_vk_check(const VulkanDevice *device, VkResult result, const char *doing);

/* adapter.c */
void kiln_vk_describe(VkPhysicalDevice handle, Adapter *adapter);
/* The feature that a SPIR-V capability needs and the adapter lacks, or null. */
const char *kiln_vk_missing_feature(const Adapter *adapter, uint32_t capability);

/* instance.c: whether Vulkan was started by an ancestor of this process. */
bool kiln_vk_was_forked(void);
void kiln_vk_visit_open_devices(void (*visit)(VulkanDevice *device));

/* leaving.c: exit handlers run latest first, so this is called whenever the driver may have added some. */
void kiln_vk_precede_exit_handlers(void);
/* Takes the device's lock. While another thread ends the process, it holds this one off. */
void kiln_vk_lock(VulkanDevice *device);

/* operations.c */
extern const DeviceOps kiln_vk_operations;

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

/* batches.c */
/* Makes `recording` a batch with room for one more command, and counts that. */
kiln_status kiln_vk_record(VulkanDevice *device, Label label);
/* Gives `recording` staging memory that is not full, and room for one more command. */
kiln_status kiln_vk_find_staging(VulkanDevice *device);
void kiln_vk_end_operation(VulkanDevice *device);
kiln_status kiln_vk_submit(VulkanDevice *device);
kiln_status kiln_vk_flush(VulkanDevice *device);
/* Wait for what this thread has queued, or any thread. */
kiln_status kiln_vk_finish(VulkanDevice *device);
kiln_status kiln_vk_finish_all(VulkanDevice *device);
bool kiln_vk_is_busy(const VulkanDevice *device, bool for_others);

/* stamps.c */
void kiln_vk_prepare_stamps(VulkanDevice *device, Batch *batch, uint32_t operations);
void kiln_vk_stamp_begin(Batch *batch, Label label);
void kiln_vk_stamp_end(const Batch *batch);
void kiln_vk_stamp_submission(Batch *batch);
void kiln_vk_read_stamps(VulkanDevice *device, const Batch *batch);

/* queue.c */
uint64_t kiln_vk_bytes_in(const Transfer *transfers, size_t count);
kiln_status kiln_vk_upload(VulkanDevice *device, const Transfer *transfers, size_t count);
kiln_status kiln_vk_download(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive);
kiln_status kiln_vk_queue_download(VulkanDevice *device, const Transfer *transfers, size_t count, Receiver *receive);
kiln_status kiln_vk_clear(VulkanDevice *device, Buffer buffer);
kiln_status kiln_vk_copy(VulkanDevice *device, Buffer to, Buffer from);
kiln_status kiln_vk_dispatch(VulkanDevice *device, const Dispatch *dispatch);

/* pipelines.c */
kiln_status kiln_vk_prepare(VulkanDevice *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel,
                            Variant variant, const Pipeline **pipeline);

#endif
