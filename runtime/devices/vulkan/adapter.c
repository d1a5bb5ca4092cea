/* Asks a physical device what it has and what it can do. */
#include "base/settings.h"
#include "devices/vulkan/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAVAPIPE_LOOP_LIMIT = 65535,
    LAST_MESA_WITHOUT_IDLE_LOADS = 22,   /* the last that was seen to make none */
    FIRST_MESA_WITH_FENCES = 26,         /* the first that was seen to tell them from barriers */
    FIRST_MESA_THAT_KEEPS_VALUES = 26,   /* the first that was seen to, for a thread that has left a loop */
    FIRST_MESA_WITHOUT_SPARE_LANES = 26, /* the first that was seen to run none */
    FIRST_MESA_WITHOUT_LOOP_LIMIT = 26   /* the first that was seen to have none */
};

typedef struct {
    uint32_t capability; /* SPIR-V's number */
    size_t offset;       /* of a VkBool32 in Adapter */
    const char *name, *serves;
} Feature;

#define FEATURE(capability, set, name, serves) {capability, offsetof(Adapter, set.name), #name, #name " (" serves ")"}

static const Feature optional_features[] = {
    FEATURE(9, features12, shaderFloat16, "_Float16"),
    FEATURE(10, features, shaderFloat64, "double"),
    FEATURE(11, features, shaderInt64, "64-bit integers"),
    FEATURE(12, features12, shaderBufferInt64Atomics, "64-bit atomics"),
    FEATURE(22, features, shaderInt16, "16-bit integers"),
    FEATURE(39, features12, shaderInt8, "8-bit integers"),
    FEATURE(4433, features11, storageBuffer16BitAccess, "16-bit data"),
    FEATURE(4434, features11, uniformAndStorageBuffer16BitAccess, "16-bit data"),
    FEATURE(4435, features11, storagePushConstant16, "16-bit arguments"),
    FEATURE(4448, features12, storageBuffer8BitAccess, "8-bit data"),
    FEATURE(4449, features12, uniformAndStorageBuffer8BitAccess, "8-bit data"),
    FEATURE(4450, features12, storagePushConstant8, "8-bit arguments"),
    FEATURE(5345, features12, vulkanMemoryModel, "barriers"),
    FEATURE(5346, features12, vulkanMemoryModelDeviceScope, "atomics"),
};

/* SPIR-V numbers its subgroup capabilities in the order of Vulkan's bits. */
enum { FIRST_SUBGROUP_CAPABILITY = 61, SUBGROUP_CAPABILITIES = 8 };

static VkBool32 *flag_of(const Adapter *adapter, const Feature *feature) {
    return (VkBool32 *)((char *)adapter + feature->offset);
}

const char *kiln_vk_missing_feature(const Adapter *adapter, uint32_t capability) {
    for (size_t i = 0; i < COUNT_OF(optional_features); i++)
        if (optional_features[i].capability == capability && !*flag_of(adapter, &optional_features[i]))
            return optional_features[i].serves;
    uint32_t bit = capability - FIRST_SUBGROUP_CAPABILITY;
    if (bit < SUBGROUP_CAPABILITIES && !(adapter->subgroup_operations >> bit & 1))
        return "subgroupSupportedOperations (subgroup operations)";
    return NULL;
}

/* Keeps only what kernels use: others, such as robust buffer access, cost time when enabled. */
static void read_features(Adapter *adapter) {
    Adapter all = {.features11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                   .features12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    adapter->features11 = all.features11;
    adapter->features12 = all.features12;
    all.features11.pNext = &all.features12;
    VkPhysicalDeviceFeatures2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &all.features11};
    vkGetPhysicalDeviceFeatures2(adapter->handle, &query);
    all.features = query.features;

    char *list = adapter->info.features;
    for (size_t i = 0; i < COUNT_OF(optional_features); i++) {
        const Feature *feature = &optional_features[i];
        size_t used = strlen(list);
        if ((*flag_of(adapter, feature) = *flag_of(&all, feature)))
            snprintf(list + used, sizeof adapter->info.features - used, "%s%s", used ? " " : "", feature->name);
    }
    adapter->features12.bufferDeviceAddress = all.features12.bufferDeviceAddress;
    adapter->features12.scalarBlockLayout = all.features12.scalarBlockLayout;
    adapter->features12.shaderSharedInt64Atomics = all.features12.shaderSharedInt64Atomics;
    adapter->features12.shaderSubgroupExtendedTypes = all.features12.shaderSubgroupExtendedTypes;
    adapter->features12.subgroupBroadcastDynamicId = all.features12.subgroupBroadcastDynamicId;
    adapter->features12.vulkanMemoryModelAvailabilityVisibilityChains =
        all.features12.vulkanMemoryModelAvailabilityVisibilityChains;
}

static void read_extensions(Adapter *adapter) {
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, NULL);
    VkExtensionProperties *extensions = kiln_zeroed(count, sizeof *extensions);
    if (vkEnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, extensions) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = extensions[i].extensionName;
        adapter->info.imports |=
            adapter->info.shares_memory && !strcmp(name, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
        adapter->is_portability_subset |= !strcmp(name, "VK_KHR_portability_subset");
        adapter->has_buffer_limit |= !strcmp(name, VK_KHR_MAINTENANCE_4_EXTENSION_NAME);
    }
    free(extensions);
}

/* Some devices want a mode set for all widths alike, or for 16 and 64 bits alike. */
static unsigned settable(VkBool32 half, VkBool32 single, VkBool32 twice,
                         VkShaderFloatControlsIndependence independence) {
    if (independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL && !(half && twice))
        half = twice = false;
    if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE && !(half && single))
        return 0;
    return (half ? 16u : 0) | (single ? 32u : 0) | (twice ? 64u : 0);
}

static FloatControls float_controls(const VkPhysicalDeviceVulkan12Properties *p) {
    return (FloatControls){
        .special_values = settable(p->shaderSignedZeroInfNanPreserveFloat16, p->shaderSignedZeroInfNanPreserveFloat32,
                                   p->shaderSignedZeroInfNanPreserveFloat64, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL),
        .nearest_even = settable(p->shaderRoundingModeRTEFloat16, p->shaderRoundingModeRTEFloat32,
                                 p->shaderRoundingModeRTEFloat64, p->roundingModeIndependence),
        .subnormals = settable(p->shaderDenormPreserveFloat16, p->shaderDenormPreserveFloat32,
                               p->shaderDenormPreserveFloat64, p->denormBehaviorIndependence)};
}

/* Old versions of lavapipe give their number only in this text. */
static long mesa_version(const char *driver_info) {
    const char *mesa = strstr(driver_info, "Mesa ");
    return mesa ? strtol(mesa + strlen("Mesa "), NULL, 10) : 0;
}

/* A buffer spans each allocation, and may have a lower limit. A driver rounds its size up, which must not pass either.
 */
static uint64_t largest_block(const Adapter *adapter, uint64_t largest_allocation) {
    VkPhysicalDeviceMaintenance4Properties limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES, .maxBufferSize = UINT64_MAX};
    VkPhysicalDeviceProperties2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
    if (adapter->has_buffer_limit)
        vkGetPhysicalDeviceProperties2(adapter->handle, &query);
    return round_down(min_u64(largest_allocation, limits.maxBufferSize), BLOCK_MULTIPLE);
}

static void read_properties(Adapter *adapter) {
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
    VkPhysicalDeviceVulkan12Properties v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                                              .pNext = adapter->info.imports ? &host : NULL};
    VkPhysicalDeviceVulkan11Properties v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                              .pNext = &v12};
    VkPhysicalDeviceProperties2 query = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties2(adapter->handle, &query);

    DeviceInfo *info = &adapter->info;
    snprintf(info->driver, sizeof info->driver, "%s, %s", v12.driverName, v12.driverInfo);
    info->subgroup_size = v11.subgroupSize;
    info->largest_allocation = largest_block(adapter, v11.maxMemoryAllocationSize);
    adapter->import_alignment = host.minImportedHostPointerAlignment;
    adapter->float_controls = float_controls(&v12);
    if (v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT)
        adapter->subgroup_operations = v11.subgroupSupportedOperations;
    if (v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) {
        adapter->exact_arithmetic = !kiln_environment()->distrusts_driver;
        adapter->loads_when_idle = mesa_version(v12.driverInfo) > LAST_MESA_WITHOUT_IDLE_LOADS;
        adapter->waits_at_fences = mesa_version(v12.driverInfo) < FIRST_MESA_WITH_FENCES;
        adapter->needs_second_exits = mesa_version(v12.driverInfo) < FIRST_MESA_THAT_KEEPS_VALUES;
        adapter->runs_spare_lanes = mesa_version(v12.driverInfo) < FIRST_MESA_WITHOUT_SPARE_LANES;
        info->loop_limit = mesa_version(v12.driverInfo) < FIRST_MESA_WITHOUT_LOOP_LIMIT ? LAVAPIPE_LOOP_LIMIT : 0;
    }
}

/* Prefers a queue without graphics, which does not hold up the display. */
static bool find_queue_family(Adapter *adapter) {
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) &&
            (!found || !(families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT))) {
            adapter->queue_family = i;
            adapter->timestamp_bits = families[i].timestampValidBits;
            found = true;
        }
    return found;
}

static DeviceKind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DEVICE_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return DEVICE_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return DEVICE_SOFTWARE;
    default: return DEVICE_VIRTUAL;
    }
}

static void read_basics(Adapter *adapter) {
    vkGetPhysicalDeviceProperties(adapter->handle, &adapter->properties);
    vkGetPhysicalDeviceMemoryProperties(adapter->handle, &adapter->memory);
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    DeviceInfo *info = &adapter->info;
    snprintf(info->model, sizeof info->model, "%s", adapter->properties.deviceName);
    info->kind = kind_of(adapter->properties.deviceType);
    info->shares_memory = info->kind == DEVICE_INTEGRATED || info->kind == DEVICE_SOFTWARE;
    info->api_major = VK_API_VERSION_MAJOR(adapter->properties.apiVersion);
    info->api_minor = VK_API_VERSION_MINOR(adapter->properties.apiVersion);
    info->largest_group = (uint32_t)min_u64(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]);
    info->shared_bytes = limits->maxComputeSharedMemorySize;
    for (uint32_t i = 0; i < adapter->memory.memoryHeapCount; i++)
        if (adapter->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info->memory_bytes = max_u64(info->memory_bytes, adapter->memory.memoryHeaps[i].size);
}

void kiln_vk_describe(VkPhysicalDevice handle, Adapter *adapter) {
    adapter->handle = handle;
    read_basics(adapter);
    if (adapter->properties.apiVersion < VK_API_VERSION_1_2) {
        adapter->info.unusable = "Vulkan 1.2";
        return;
    }
    read_extensions(adapter);
    read_features(adapter);
    read_properties(adapter);
    if (!find_queue_family(adapter))
        adapter->info.unusable = "a compute queue";
    else if (!adapter->features12.bufferDeviceAddress)
        adapter->info.unusable = "the feature bufferDeviceAddress";
    else if (!adapter->features.shaderInt64)
        adapter->info.unusable = "the feature shaderInt64 (64-bit integers)";
}
