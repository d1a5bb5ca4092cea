/* Opens the peer's device, and makes its buffers. */
#include "device.h"
#include "support/common.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 16, MOST_QUEUE_FAMILIES = 16 };

static const VkBufferUsageFlags buffer_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
static const VkMemoryPropertyFlags host_memory =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

void peer_check(VkResult result, const char *call) {
    if (result < VK_SUCCESS)
        fail("Vulkan error %d from %s", result, call);
}

static int rank(VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    switch (properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 0;
    default: return 1;
    }
}

static VkPhysicalDevice best_physical_device(void) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    PEER_CHECK(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice all[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    PEER_CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
    if (count == 0)
        fail("there is no Vulkan device");
    VkPhysicalDevice best = all[0];
    for (uint32_t i = 1; i < count; i++)
        if (rank(all[i]) > rank(best))
            best = all[i];
    return best;
}

static uint32_t compute_family(VkPhysicalDevice physical) {
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return i;
    fail("the device has no compute queue");
}

static bool has_extension(VkPhysicalDevice physical, const char *name) {
    uint32_t count = 0;
    PEER_CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL));
    VkExtensionProperties *extensions = allocate(count, sizeof *extensions);
    PEER_CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions));
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found = found || strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

PeerDevice peer_open_device(void) {
    PeerDevice device = {0};
    VkPhysicalDevice physical = best_physical_device();
    vkGetPhysicalDeviceProperties(physical, &device.properties);
    vkGetPhysicalDeviceMemoryProperties(physical, &device.memory);
    const char *import_extension = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    device.shares_memory = device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ||
                           device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    device.can_import = device.shares_memory && has_extension(physical, import_extension);

    float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = compute_family(physical),
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = device.can_import,
                               .ppEnabledExtensionNames = &import_extension};
    PEER_CHECK(vkCreateDevice(physical, &info, NULL, &device.handle));
    vkGetDeviceQueue(device.handle, queue.queueFamilyIndex, 0, &device.queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = queue.queueFamilyIndex};
    PEER_CHECK(vkCreateCommandPool(device.handle, &pool, NULL, &device.commands));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    PEER_CHECK(vkCreateFence(device.handle, &fence, NULL, &device.fence));
    return device;
}

static uint32_t memory_type(const PeerDevice *device, uint32_t allowed, VkMemoryPropertyFlags wanted) {
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++)
        if ((allowed >> i & 1) && (device->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    if (wanted & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
        return memory_type(device, allowed, host_memory);
    fail("the device has no memory with the properties %#x", wanted);
}

static VkBuffer create_unbound(const PeerDevice *device, size_t bytes, const void *extension,
                               VkMemoryRequirements *needs) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = extension, .size = bytes, .usage = buffer_usage};
    VkBuffer buffer;
    PEER_CHECK(vkCreateBuffer(device->handle, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(device->handle, buffer, needs);
    return buffer;
}

static VkDeviceMemory bind_memory(const PeerDevice *device, VkBuffer buffer, VkDeviceSize bytes, uint32_t type,
                                  const void *extension) {
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = extension,
                                 .allocationSize = bytes,
                                 .memoryTypeIndex = type};
    VkDeviceMemory memory;
    PEER_CHECK(vkAllocateMemory(device->handle, &info, NULL, &memory));
    PEER_CHECK(vkBindBufferMemory(device->handle, buffer, memory, 0));
    return memory;
}

PeerBuffer peer_create_buffer(const PeerDevice *device, size_t bytes, PeerMemory kind) {
    const VkMemoryPropertyFlags properties[] = {[PEER_DEVICE_LOCAL] = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                                [PEER_UPLOAD] = host_memory,
                                                [PEER_DOWNLOAD] = host_memory | VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    VkMemoryRequirements needs;
    PeerBuffer buffer = {.handle = create_unbound(device, bytes, NULL, &needs)};
    uint32_t type = memory_type(device, needs.memoryTypeBits, properties[kind]);
    VkDeviceMemory memory = bind_memory(device, buffer.handle, needs.size, type, NULL);
    if (kind != PEER_DEVICE_LOCAL)
        PEER_CHECK(vkMapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
    return buffer;
}

PeerBuffer peer_import_buffer(const PeerDevice *device, void *host, size_t bytes) {
    const VkExternalMemoryHandleTypeFlagBits handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    PFN_vkGetMemoryHostPointerPropertiesEXT get_properties =
        (PFN_vkGetMemoryHostPointerPropertiesEXT)vkGetDeviceProcAddr(device->handle,
                                                                     "vkGetMemoryHostPointerPropertiesEXT");
    VkMemoryHostPointerPropertiesEXT properties = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    PEER_CHECK(get_properties(device->handle, handle_type, host, &properties));

    VkExternalMemoryBufferCreateInfo external = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                 .handleTypes = handle_type};
    VkMemoryRequirements needs;
    PeerBuffer buffer = {.handle = create_unbound(device, bytes, &external, &needs)};
    VkImportMemoryHostPointerInfoEXT import = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                               .handleType = handle_type,
                                               .pHostPointer = host};
    uint32_t type = memory_type(device, needs.memoryTypeBits & properties.memoryTypeBits, host_memory);
    VkDeviceSize whole = (bytes + PEER_IMPORT_ALIGNMENT - 1) / PEER_IMPORT_ALIGNMENT * PEER_IMPORT_ALIGNMENT;
    bind_memory(device, buffer.handle, whole, type, &import);
    return buffer;
}

VkCommandBuffer peer_begin_commands(const PeerDevice *device) {
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = device->commands,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    PEER_CHECK(vkAllocateCommandBuffers(device->handle, &info, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    PEER_CHECK(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void peer_submit_and_wait(const PeerDevice *device, VkCommandBuffer commands) {
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    PEER_CHECK(vkQueueSubmit(device->queue, 1, &submit, device->fence));
    PEER_CHECK(vkWaitForFences(device->handle, 1, &device->fence, VK_TRUE, UINT64_MAX));
    PEER_CHECK(vkResetFences(device->handle, 1, &device->fence));
}
