/* The runtime finds Vulkan through dlsym, which hands it a shim for each function in vulkan_calls.h. */
#define _GNU_SOURCE
#include "faults.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

static struct {
    long vulkan, result, host, records;
    bool lists;
} plan = {-1, 0, -1, 0, false};

static atomic_long vulkan_calls, host_calls, record_calls, injected;
static atomic_bool is_paused, is_lost;

__attribute__((constructor)) static void read_plan(void) {
    const char *given = getenv("FAULT"), *text = given ? given : "";
    plan.lists = strcmp(text, "list") == 0;
    sscanf(text, "vulkan:%ld:%ld", &plan.vulkan, &plan.result);
    sscanf(text, "host:%ld", &plan.host);
    sscanf(text, "records:%ld", &plan.records);
    setvbuf(stdout, NULL, _IONBF, 0);
}

void fail_test(const char *file, int line, const char *what) {
    printf("%s:%d: expected %s\n", file, line, what);
    _exit(3);
}

void pause_faults(bool paused) { is_paused = paused; }

static bool is_chosen(atomic_long *calls, long chosen, const char *kind, const char *name) {
    if (is_paused)
        return false;
    long number = (*calls)++;
    if (plan.lists)
        printf("%s %ld %s\n", kind, number, name);
    injected += number == chosen;
    return number == chosen;
}

/* ---- Vulkan ---- */

#define CALLS(name, parameters, arguments, ...) static PFN_##name real_##name;
#define DESTROYS CALLS
#include "vulkan_calls.h"
#undef CALLS
#undef DESTROYS

static _Atomic(VkDevice) device;
static PFN_vkGetInstanceProcAddr real_lookup;

static struct {
    const char *kind;
    atomic_int count;
} alive[] = {{"Buffer", 0},         {"Memory", 0},      {"ShaderModule", 0}, {"PipelineCache", 0},
             {"PipelineLayout", 0}, {"CommandPool", 0}, {"Device", 0},       {"Fence", 0}};

static void count_object(const char *function, int change) {
    const char *kind = function + 3 + strcspn(function + 3, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    for (size_t i = 0; i < sizeof alive / sizeof *alive; i++)
        alive[i].count += strcmp(kind, alive[i].kind) == 0 ? change : 0;
}

void let_device_finish(void) {
    if (device)
        real_vkDeviceWaitIdle(device);
}

static bool can_be_lost(const char *name) { return strstr(name, "Submit") || strstr(name, "Wait"); }

static VkResult fault_for(const char *name) {
    bool chosen = is_chosen(&vulkan_calls, plan.vulkan, "vulkan", name);
    if (chosen && plan.result == VK_ERROR_DEVICE_LOST) {
        let_device_finish(); /* a lost device does nothing more */
        is_lost = true;
    }
    return chosen ? (VkResult)plan.result : is_lost && can_be_lost(name) ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

/* `made` is where a new handle goes, or null. After a failure, the specification lets that hold anything. */
static VkResult account(const char *name, VkResult result, void *made) {
    if (made && result != VK_SUCCESS && !strstr(name, "Pipelines"))
        memset(made, 0x5a, sizeof(void *));
    if (made && result == VK_SUCCESS)
        count_object(name, 1);
    if (made && result == VK_SUCCESS && strcmp(name, "vkCreateDevice") == 0)
        device = *(VkDevice *)made;
    return result;
}

static void forget(const char *name, const void *handle) {
    count_object(name, handle ? -1 : 0);
    if (handle == device)
        device = NULL;
}

#define CALLS(name, parameters, arguments, made)                                                                       \
    static VkResult shim_##name parameters {                                                                           \
        VkResult fault = fault_for(#name);                                                                             \
        return account(#name, fault ? fault : real_##name arguments, made);                                            \
    }
#define DESTROYS(name, parameters, arguments, handle)                                                                  \
    static void shim_##name parameters {                                                                               \
        forget(#name, handle);                                                                                         \
        real_##name arguments;                                                                                         \
    }
#include "vulkan_calls.h"
#undef CALLS
#undef DESTROYS

/* lavapipe has nothing to put in a pipeline cache, so this stands in for a driver that has, and that trusts it. */
static const char cached[] = "what a driver has compiled, and is longer than the header that every driver gives";

static VkResult give_cache(VkDevice owner, VkPipelineCache cache, size_t *size, void *bytes) {
    size_t real_size = 0;
    VkResult result = shim_vkGetPipelineCacheData(owner, cache, &real_size, NULL);
    if (bytes)
        memcpy(bytes, cached, sizeof cached);
    *size = sizeof cached;
    return result;
}

static VkResult take_cache(VkDevice owner, const VkPipelineCacheCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    EXPECT(info->initialDataSize == 0 ||
           (info->initialDataSize == sizeof cached && memcmp(info->pInitialData, cached, sizeof cached) == 0));
    if (info->initialDataSize)
        puts("cache hit");
    return shim_vkCreatePipelineCache(owner, &(VkPipelineCacheCreateInfo){.sType = info->sType}, allocator, cache);
}

static PFN_vkVoidFunction look_up(VkInstance instance, const char *wanted) {
    PFN_vkVoidFunction found = real_lookup(instance, wanted), shim = found;
#define CALLS(name, ...)                                                                                               \
    if (found && strcmp(wanted, #name) == 0)                                                                           \
        real_##name = (PFN_##name)found, shim = (PFN_vkVoidFunction)shim_##name;
#define DESTROYS CALLS
#include "vulkan_calls.h"
    if (strcmp(wanted, "vkGetPipelineCacheData") == 0)
        return (PFN_vkVoidFunction)give_cache;
    return strcmp(wanted, "vkCreatePipelineCache") == 0 ? (PFN_vkVoidFunction)take_cache : shim;
}

void end_faults(void) {
    is_paused = true;
    int buffers = alive[0].count, memories = alive[1].count, devices = alive[6].count;
    EXPECT(buffers == memories && memories <= 4 * devices && devices <= 1);
    EXPECT(alive[2].count == 0 && alive[3].count == 0);
    EXPECT(alive[4].count == devices && alive[5].count == devices && (devices || alive[7].count == 0));
    printf("injected %ld\n", (long)injected);
}

/* ---- The C library ---- */

static _Thread_local bool is_for_records;

/* The runtime cannot go on without its records, so the copy ends here and never meets the driver's missing threads. */
static bool fails_in_a_copy(void) {
    if (is_paused || !plan.records || record_calls++ % plan.records != 0)
        return false;
    int ends[2], status = 0;
    EXPECT(pipe(ends) == 0);
    pid_t copy = _Fork();
    if (copy == 0) {
        alarm(30);
        dup2(ends[1], STDERR_FILENO);
        return true;
    }
    char said[512] = "";
    close(ends[1]);
    EXPECT(waitpid(copy, &status, 0) == copy && WIFEXITED(status) && WEXITSTATUS(status) == 1);
    EXPECT(read(ends[0], said, sizeof said - 1) > 0 && strstr(said, "kiln: error: ") == said);
    EXPECT(strstr(said, "out of host memory"));
    close(ends[0]);
    injected++;
    return false;
}

static bool is_refused(const char *name) {
    bool refused = is_for_records ? fails_in_a_copy() : is_chosen(&host_calls, plan.host, "host", name);
    errno = refused ? ENOMEM : errno;
    return refused;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the linker's names
 */
#define WRAP(type, name, failure, parameters, arguments)                                                               \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters { return is_refused(#name) ? failure : __real_##name arguments; }
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(int, posix_memalign, ENOMEM, (void **block, size_t alignment, size_t size), (block, alignment, size))
WRAP(void *, mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
WRAP(int, pthread_create, EAGAIN, (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *given),
     (thread, how, run, given))

#define WRAP_RECORDS(name, parameters, arguments)                                                                      \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters {                                                                                   \
        is_for_records = true;                                                                                         \
        void *records = __real_##name arguments;                                                                       \
        is_for_records = false;                                                                                        \
        return records;                                                                                                \
    }
WRAP_RECORDS(kiln_zeroed, (size_t count, size_t size), (count, size))
WRAP_RECORDS(kiln_grown, (void *items, size_t *room, size_t wanted, size_t size), (items, room, wanted, size))

void *__real_dlsym(void *library, const char *name);
void *__wrap_dlsym(void *library, const char *name) {
    void *found = __real_dlsym(library, name);
    if (!found || strcmp(name, "vkGetInstanceProcAddr") != 0)
        return found;
    real_lookup = (PFN_vkGetInstanceProcAddr)found;
    return (void *)look_up;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
