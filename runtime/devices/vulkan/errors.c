/* Puts a driver's results into words. */
#include "devices/vulkan/internal.h"

const char *kiln_vk_result_name(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "initialisation failed";
    case VK_ERROR_DEVICE_LOST: return "device lost";
    case VK_ERROR_MEMORY_MAP_FAILED: return "memory cannot be mapped";
    case VK_ERROR_LAYER_NOT_PRESENT: return "a requested layer is not installed";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "an extension is missing";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "a feature is missing";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no compatible driver";
    case VK_ERROR_TOO_MANY_OBJECTS: return "too many objects";
    default: return "an unexpected error";
    }
}

kiln_status kiln_vk_check(const VulkanDevice *device, VkResult result, const char *doing) {
    if (result == VK_SUCCESS)
        return KILN_OK;
    return FAIL(KILN_ERROR_DEVICE, "%s failed to %s: %s (VkResult %d); try another device, such as KILN_DEVICE=cpu",
                device->base.name, doing, kiln_vk_result_name(result), (int)result);
}
