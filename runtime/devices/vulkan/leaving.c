/* A driver takes itself apart in its exit handlers, and crashes if other threads still use it. So a handler that runs
 * before those holds them off.
 *
 * Every wait here has a limit: exit may have been called from a signal handler, and a later handler may join them. */
#include "devices/vulkan/internal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { PATIENCE_SECONDS = 3, HOLD_OFF_SECONDS = 1 };

static atomic_bool is_exiting;
static _Thread_local bool may_go_on;

static void await_queue(const VulkanDevice *device) {
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    if (vkCreateFence(device->handle, &info, NULL, &fence) == VK_SUCCESS &&
        vkQueueSubmit(device->queue, 0, NULL, fence) == VK_SUCCESS)
        vkWaitForFences(device->handle, 1, &fence, VK_TRUE, PATIENCE_SECONDS * (uint64_t)1000000000);
}

static void quieten(VulkanDevice *device) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += PATIENCE_SECONDS;
    if (pthread_mutex_timedlock(&device->lock, &limit) != 0)
        return;
    if (!device->broken && kiln_vk_is_busy(device, false))
        await_queue(device);
    pthread_mutex_unlock(&device->lock);
}

static void leave(void) {
    may_go_on = true;
    if (!kiln_vk_was_forked() && !atomic_exchange(&is_exiting, true))
        kiln_vk_visit_open_devices(quieten);
}

void kiln_vk_precede_exit_handlers(void) { atexit(leave); }

void kiln_vk_lock(VulkanDevice *device) {
    pthread_mutex_lock(&device->lock);
    if (!atomic_load_explicit(&is_exiting, memory_order_relaxed) || may_go_on)
        return;
    pthread_mutex_unlock(&device->lock);
    nanosleep(&(struct timespec){.tv_sec = HOLD_OFF_SECONDS}, NULL);
    may_go_on = true;
    pthread_mutex_lock(&device->lock);
}
