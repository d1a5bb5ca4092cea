/* The hand-written Vulkan peer: its device and buffers. It shares no code with Kiln's runtime.
 *
 * Each row of the benchmark is a process of its own, so nothing here is ever destroyed. Any failure exits. */
#ifndef BENCH_VULKAN_DEVICE_H
#define BENCH_VULKAN_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

#define PEER_CHECK(call) peer_check(call, #call)
void peer_check(VkResult result, const char *call);

typedef struct {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bool shares_memory, can_import;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool commands;
    VkFence fence;
} PeerDevice;

typedef struct {
    VkBuffer handle;
    void *mapped; /* staging buffers only */
} PeerBuffer;

typedef enum { PEER_DEVICE_LOCAL, PEER_UPLOAD, PEER_DOWNLOAD } PeerMemory;

/* Imported memory must start and end at a multiple of this. */
enum { PEER_IMPORT_ALIGNMENT = 65536 };

/* The device that Kiln's `vulkan` picks too: a discrete one first, a software one last. */
PeerDevice peer_open_device(void);
PeerBuffer peer_create_buffer(const PeerDevice *device, size_t bytes, PeerMemory kind);
PeerBuffer peer_import_buffer(const PeerDevice *device, void *host, size_t bytes);

VkCommandBuffer peer_begin_commands(const PeerDevice *device);
void peer_submit_and_wait(const PeerDevice *device, VkCommandBuffer commands);

#endif
