/* Loads Vulkan at the first need, lists its devices and opens each at most once.
 *
 * Nothing is destroyed at exit: other threads and exit handlers may still be making calls, and no work is left queued
 * when a call ends. */
#include "base/cancelling.h"
#include "base/settings.h"
#include "base/stats.h"
#include "base/timeline.h"
#include "devices/vulkan/internal.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Adapter adapter;
    _Atomic(Device *) device;
} Slot;

static struct {
    VkInstance instance;
    kiln_status status;
    Failure failure;
    Slot *slots;
    int count, best;
    atomic_bool forked;
    atomic_int seat; /* negative: none */
} vulkan = {.seat = -1};

static bool has_instance_extension(const char *name) {
    uint32_t count = 0;
    vkEnumerateInstanceExtensionProperties(NULL, &count, NULL);
    VkExtensionProperties *extensions = kiln_zeroed(count, sizeof *extensions);
    bool found = false;
    if (vkEnumerateInstanceExtensionProperties(NULL, &count, extensions) >= 0)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

static kiln_status no_driver(const char *why) {
    return FAIL(KILN_ERROR_NO_DEVICE,
                "no Vulkan driver: %s; install your GPU's driver (or mesa-vulkan-drivers), or use KILN_DEVICE=cpu",
                why);
}

/* The first object is the program, so this ends the walk: with 1 if it names a dynamic linker, and else with -1. */
static int names_interpreter(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size, (void)context;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_INTERP)
            return 1;
    return -1;
}

static kiln_status create_instance(void) {
    if (dl_iterate_phdr(names_interpreter, NULL) < 0) /* a driver would bring in a second C library, and crash */
        return FAIL(KILN_ERROR_NO_DEVICE, "no Vulkan driver: a statically linked program cannot load one; link it "
                                          "without -static, or use KILN_DEVICE=cpu");
    if (volkInitialize() != VK_SUCCESS)
        return no_driver("the loader, libvulkan, is not installed");
    if (volkGetInstanceVersion() < VK_API_VERSION_1_2)
        return no_driver("the loader is older than Vulkan 1.2");
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Kiln", .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    const char *portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (has_instance_extension(portability)) {
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &portability;
    }
    VkResult result = vkCreateInstance(&info, NULL, &vulkan.instance);
    if (result != VK_SUCCESS)
        return no_driver(kiln_vk_result_name(result));
    volkLoadInstance(vulkan.instance);
    return KILN_OK;
}

static bool is_better(const DeviceInfo *a, const DeviceInfo *b) {
    if (!a->unusable != !b->unusable)
        return !a->unusable;
    return a->kind != b->kind ? a->kind < b->kind : a->memory_bytes > b->memory_bytes;
}

static kiln_status list_devices(void) {
    VkPhysicalDevice handles[64];
    uint32_t count = COUNT_OF(handles);
    if (vkEnumeratePhysicalDevices(vulkan.instance, &count, handles) < 0 || count == 0)
        return no_driver("none of those installed finds a device");
    vulkan.slots = kiln_zeroed(count, sizeof *vulkan.slots);
    vulkan.count = (int)count;
    for (int i = 0; i < vulkan.count; i++) {
        kiln_vk_describe(handles[i], &vulkan.slots[i].adapter);
        if (is_better(kiln_vulkan_info(i), kiln_vulkan_info(vulkan.best)))
            vulkan.best = i;
    }
    return KILN_OK;
}

static void note_fork(void) { atomic_store(&vulkan.forked, true); }

bool kiln_vk_was_forked(void) { return atomic_load_explicit(&vulkan.forked, memory_order_relaxed); }

static void start_once(void) {
    NO_CANCELLING;
    double started = kiln_clock(), began = kiln_now();
    int users_errno = errno;
    pthread_atfork(NULL, NULL, note_fork);
    vulkan.status = create_instance();
    if (vulkan.status == KILN_OK)
        vulkan.status = list_devices();
    vulkan.failure = *kiln_failure();
    errno = users_errno;
    kiln_mark_phase("start Vulkan", began, 0);
    kiln_stats.totals.setup_ms += kiln_clock() - started;
}

static kiln_status start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!kiln_vk_was_forked())
        pthread_once(&once, start_once);
    if (vulkan.status != KILN_OK)
        *kiln_failure() = vulkan.failure;
    else if (kiln_vk_was_forked())
        return FAIL(KILN_ERROR_NO_DEVICE,
                    "Vulkan was started before this process was forked, and drivers do not survive "
                    "a fork; fork before the first call, or use the cpu device in the child");
    return vulkan.status;
}

kiln_status kiln_vulkan_count(int *count) {
    TRY(start());
    *count = vulkan.count;
    return KILN_OK;
}

const DeviceInfo *kiln_vulkan_info(int index) { return &vulkan.slots[index].adapter.info; }

void kiln_vulkan_take_seat(int rank) { atomic_store(&vulkan.seat, rank); }

bool kiln_vulkan_is_like_best(int index) {
    return !kiln_vulkan_info(index)->unusable && kiln_vulkan_info(index)->kind == kiln_vulkan_info(vulkan.best)->kind;
}

static int own_device(void) {
    int seat = atomic_load(&vulkan.seat), alike = 0;
    for (int i = 0; seat >= 0 && i < vulkan.count; i++)
        alike += kiln_vulkan_is_like_best(i);
    for (int i = 0, place = 0; alike && i < vulkan.count; i++)
        if (kiln_vulkan_is_like_best(i) && place++ == seat % alike)
            return i;
    return vulkan.best;
}

int kiln_vulkan_best(void) {
    return start() == KILN_OK && !kiln_vulkan_info(vulkan.best)->unusable ? own_device() : -1;
}

static kiln_status open_slot(Slot *slot, int index, Device **device) {
    NO_CANCELLING;
    static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
    double started = kiln_clock(), began = kiln_now();
    pthread_mutex_lock(&opening);
    *device = atomic_load(&slot->device);
    kiln_status status = *device ? KILN_OK : kiln_vk_create_device(&slot->adapter, index, device);
    atomic_store(&slot->device, *device);
    if (status == KILN_OK)
        kiln_vk_precede_exit_handlers();
    pthread_mutex_unlock(&opening);
    kiln_mark_phase("open the device", began, 0);
    kiln_stats.totals.setup_ms += kiln_clock() - started;
    return status;
}

void kiln_vk_visit_open_devices(void (*visit)(VulkanDevice *device)) {
    for (int i = 0; i < vulkan.count; i++) {
        Device *device = atomic_load(&vulkan.slots[i].device);
        if (device)
            visit((VulkanDevice *)device);
    }
}

kiln_status kiln_vulkan_open(int index, Device **device) {
    TRY(start());
    if (index == BEST_DEVICE)
        index = own_device();
    if (index >= vulkan.count)
        return FAIL(KILN_ERROR_NO_DEVICE,
                    "no such device: vulkan:%d, as the last one here is vulkan:%d; kiln-info lists them", index,
                    vulkan.count - 1);
    Slot *slot = &vulkan.slots[index];
    const DeviceInfo *info = &slot->adapter.info;
    if (info->unusable)
        return FAIL(KILN_ERROR_UNSUPPORTED,
                    "vulkan:%d (%s) lacks %s, which every kernel needs; choose another device from "
                    "kiln-info, or use KILN_DEVICE=cpu",
                    index, info->model, info->unusable);
    *device = atomic_load(&slot->device);
    return *device ? KILN_OK : open_slot(slot, index, device);
}
