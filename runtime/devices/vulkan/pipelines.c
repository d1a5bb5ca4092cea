/* Makes each variant of a kernel into a pipeline once. A nest's cache word heads the list of those made for it. */
#include "base/descriptors.h"
#include "base/stats.h"
#include "devices/vulkan/disk_cache.h"
#include "devices/vulkan/internal.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTANT_COUNT = KILN_RT_SPEC_SHAPE + KILN_RT_SHAPE_CONSTANTS };

static const Pipeline *find(const VulkanDevice *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel,
                            Variant variant) {
    for (const Pipeline *made = __atomic_load_n(nest->cache, __ATOMIC_ACQUIRE); made; made = made->next)
        if (made->device == device && made->kernel == kernel && made->variant.group_size == variant.group_size &&
            made->variant.probe_loops == variant.probe_loops && made->variant.wide == variant.wide &&
            made->variant.few_bins == variant.few_bins && made->variant.near == variant.near &&
            made->variant.schedule == variant.schedule &&
            memcmp(made->variant.constants, variant.constants, sizeof variant.constants) == 0)
            return made;
    return NULL;
}

/* Other devices add to the same list under locks of their own. */
static void publish(const kiln_rt_nest *nest, Pipeline *pipeline) {
    void *head = __atomic_load_n(nest->cache, __ATOMIC_RELAXED);
    do
        pipeline->next = head;
    while (!__atomic_compare_exchange_n(nest->cache, &head, pipeline, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
}

static kiln_status check_module(const VulkanDevice *device, const kiln_rt_nest *nest, Module module) {
    if (!kiln_spirv_is_sound(module))
        return FAIL(KILN_ERROR_UNSUPPORTED, "the %s at %s:%d has no usable SPIR-V; translate its file again",
                    nest_noun(nest), nest->file, nest->line);
    Words capabilities = kiln_spirv_capabilities(module);
    const char *missing = NULL;
    for (size_t i = 0; i < capabilities.count && !missing; i++)
        missing = kiln_vk_missing_feature(device->adapter, capabilities.at[i]);
    free(capabilities.at);
    if (!missing && !device->adapter->features12.shaderSharedInt64Atomics && kiln_spirv_may_share_wide_atomics(module))
        missing = "shaderSharedInt64Atomics (64-bit atomics or bins in shared memory)";
    if (missing)
        return FAIL(KILN_ERROR_UNSUPPORTED,
                    "%s lacks the feature %s, which the %s at %s:%d needs; do without it there, or use "
                    "KILN_DEVICE=vulkan,cpu",
                    device->base.name, missing, nest_noun(nest), nest->file, nest->line);
    return KILN_OK;
}

static uint64_t key_for(const Adapter *adapter, Words code, const VkSpecializationInfo *constants) {
    const VkPhysicalDeviceProperties *properties = &adapter->properties;
    uint32_t driver[] = {properties->vendorID, properties->deviceID, properties->driverVersion};
    uint64_t key = kiln_hash(0, driver, sizeof driver);
    key = kiln_hash(key, properties->pipelineCacheUUID, VK_UUID_SIZE);
    key = kiln_hash(key, constants->pData, constants->dataSize);
    return kiln_hash(key, code.at, code.count * sizeof *code.at);
}

static VkPipelineCache load_cache(const VulkanDevice *device, uint64_t key, bool *found) {
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    void *bytes = kiln_cache_load(key, &info.initialDataSize);
    info.pInitialData = bytes;
    *found = bytes != NULL;
    VkPipelineCache cache;
    VkResult result = vkCreatePipelineCache(device->handle, &info, NULL, &cache);
    free(bytes);
    return result == VK_SUCCESS ? cache : VK_NULL_HANDLE;
}

static void store_cache(const VulkanDevice *device, uint64_t key, VkPipelineCache cache) {
    size_t size = 0;
    /* Some drivers, such as lavapipe, give a header and nothing else. */
    if (vkGetPipelineCacheData(device->handle, cache, &size, NULL) != VK_SUCCESS ||
        size <= sizeof(VkPipelineCacheHeaderVersionOne))
        return;
    void *bytes = malloc(size);
    if (bytes && vkGetPipelineCacheData(device->handle, cache, &size, bytes) == VK_SUCCESS)
        kiln_cache_store(key, bytes, size);
    free(bytes);
}

static VkResult compile(const VulkanDevice *device, Words code, const VkSpecializationInfo *constants,
                        VkPipeline *pipeline) {
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code.count * sizeof *code.at,
                                       .pCode = code.at};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main",
                                                  .pSpecializationInfo = constants},
                                        .layout = device->layout};
    VkResult result = vkCreateShaderModule(device->handle, &module, NULL, &info.stage.module);
    if (result != VK_SUCCESS)
        return result;
    bool was_cached;
    uint64_t key = key_for(device->adapter, code, constants);
    VkPipelineCache cache = load_cache(device, key, &was_cached);
    result = vkCreateComputePipelines(device->handle, cache, 1, &info, NULL, pipeline);
    if (result == VK_SUCCESS && cache && !was_cached)
        store_cache(device, key, cache);
    vkDestroyPipelineCache(device->handle, cache, NULL);
    vkDestroyShaderModule(device->handle, info.stage.module, NULL);
    return result;
}

static kiln_status create(const VulkanDevice *device, Pipeline *pipeline) {
    Module module = {pipeline->kernel->spirv, pipeline->kernel->spirv_words};
    TRY(check_module(device, pipeline->nest, module));
    uint32_t values[CONSTANT_COUNT] = {[KILN_RT_SPEC_GROUP_SIZE] = pipeline->variant.group_size,
                                       [KILN_RT_SPEC_PROBE_LOOPS] = pipeline->variant.probe_loops,
                                       [KILN_RT_SPEC_WIDE] = pipeline->variant.wide,
                                       [KILN_RT_SPEC_EXACT_DRIVER] = device->adapter->exact_arithmetic,
                                       [KILN_RT_SPEC_IDLE_LOADS] = device->adapter->loads_when_idle,
                                       [KILN_RT_SPEC_NO_FENCES] = device->adapter->waits_at_fences,
                                       [KILN_RT_SPEC_SECOND_EXITS] = device->adapter->needs_second_exits,
                                       [KILN_RT_SPEC_SPARE_LANES] = device->adapter->runs_spare_lanes,
                                       [KILN_RT_SPEC_SCHEDULE] = pipeline->variant.schedule,
                                       [KILN_RT_SPEC_NEAR] = pipeline->variant.near,
                                       [KILN_RT_SPEC_FEW_BINS] = pipeline->variant.few_bins};
    memcpy(values + KILN_RT_SPEC_SHAPE, pipeline->variant.constants, sizeof pipeline->variant.constants);
    VkSpecializationMapEntry entries[CONSTANT_COUNT];
    for (uint32_t i = 0; i < CONSTANT_COUNT; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof *values, sizeof *values};
    bool fast = pipeline->kernel->flags & KILN_RT_FAST_MATH;
    Words code = kiln_spirv_with_float_controls(module, fast ? (FloatControls){0} : device->adapter->float_controls);
    VkResult result = compile(device, code, &(VkSpecializationInfo){CONSTANT_COUNT, entries, sizeof values, values},
                              &pipeline->handle);
    free(code.at);
    return kiln_vk_check(device, result, "compile a kernel");
}

kiln_status kiln_vk_prepare(VulkanDevice *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel,
                            Variant variant, const Pipeline **pipeline) {
    TRY(kiln_vk_check(device, device->broken, "run earlier work"));
    if ((*pipeline = find(device, nest, kernel, variant)))
        return KILN_OK;
    double started = kiln_clock();
    Pipeline made = {.device = device, .nest = nest, .kernel = kernel, .variant = variant};
    TRY(create(device, &made));
    Pipeline *kept = kiln_zeroed(1, sizeof *kept);
    *kept = made;
    publish(nest, kept);
    *pipeline = kept;
    device->has_new_pipeline = true;
    kiln_vk_precede_exit_handlers();
    kiln_stats.totals.pipelines++;
    kiln_stats.totals.setup_ms += kiln_clock() - started;
    return KILN_OK;
}
