/* Puts the device's lock around each operation of the device interface, and enters the slow ones in the profile. */
#include "base/cancelling.h"
#include "base/stats.h"
#include "base/timeline.h"
#include "devices/vulkan/internal.h"

/* The lock may have been held at the fork, and the driver's threads are gone. */
#define REFUSE_IN_CHILD(base)                                                                                          \
    if (kiln_vk_was_forked())                                                                                          \
    return FAIL(KILN_ERROR_DEVICE,                                                                                     \
                "%s holds results that this process cannot reach, since drivers do not survive a fork; call "          \
                "kiln_fetch before the fork, or kiln_discard in the child",                                            \
                (base)->name)

static _Thread_local int cancelling;

static VulkanDevice *lock(Device *base) {
    cancelling = put_off_cancelling();
    VulkanDevice *device = (VulkanDevice *)base;
    kiln_vk_lock(device);
    return device;
}

static kiln_status unlock(Device *base, kiln_status status) {
    pthread_mutex_unlock(&((VulkanDevice *)base)->lock);
    restore_cancelling(&cancelling);
    return status;
}

static double now(void) { return kiln_is_profiling ? kiln_now() : 0; }

static kiln_status allocate(Device *device, uint64_t size, Buffer *buffer) {
    REFUSE_IN_CHILD(device);
    return unlock(device, kiln_vk_allocate(lock(device), size, buffer));
}

static bool import(Device *device, Span span, Buffer *buffer) {
    if (kiln_vk_was_forked())
        return false;
    double began = now();
    bool imported = kiln_vk_import(lock(device), span, buffer);
    unlock(device, KILN_OK);
    kiln_mark_phase("use in place", began, span_size(span));
    return imported;
}

static void release(Device *device, Buffer *buffer) {
    if (buffer->block && !kiln_vk_was_forked()) {
        kiln_vk_release(lock(device), buffer);
        unlock(device, KILN_OK);
    }
    *buffer = (Buffer){0};
}

static kiln_status wait_with(kiln_status (*wait)(VulkanDevice *), Device *device) {
    REFUSE_IN_CHILD(device);
    double began = now();
    VulkanDevice *locked = lock(device);
    bool is_worth_showing = kiln_is_profiling && kiln_vk_is_busy(locked, false);
    kiln_status status = unlock(device, wait(locked));
    if (is_worth_showing)
        kiln_mark_phase("wait for the device", began, 0);
    return status;
}

static kiln_status flush(Device *device) { return wait_with(kiln_vk_flush, device); }
static kiln_status finish(Device *device) { return wait_with(kiln_vk_finish, device); }

static kiln_status upload(Device *device, const Transfer *transfers, size_t count) {
    REFUSE_IN_CHILD(device);
    double began = now();
    kiln_status status = unlock(device, kiln_vk_upload(lock(device), transfers, count));
    kiln_mark_phase("upload", began, kiln_vk_bytes_in(transfers, count));
    return status;
}

static kiln_status download_by(__typeof__(kiln_vk_download) *way, Device *device, const Transfer *transfers,
                               size_t count, Receiver *receive) {
    REFUSE_IN_CHILD(device);
    double began = now();
    kiln_status status = unlock(device, way(lock(device), transfers, count, receive));
    kiln_mark_phase("download", began, kiln_vk_bytes_in(transfers, count));
    return status;
}

static kiln_status download(Device *device, const Transfer *transfers, size_t count, Receiver *receive) {
    if (kiln_is_profiling) /* or the wait for a kernel would show as the download of its states */
        TRY(finish(device));
    return download_by(kiln_vk_download, device, transfers, count, receive);
}

static kiln_status queue_download(Device *device, const Transfer *transfers, size_t count, Receiver *receive) {
    return download_by(kiln_vk_queue_download, device, transfers, count, receive);
}

static kiln_status clear(Device *device, Buffer buffer) {
    REFUSE_IN_CHILD(device);
    return unlock(device, kiln_vk_clear(lock(device), buffer));
}

static kiln_status copy(Device *device, Buffer to, Buffer from) {
    REFUSE_IN_CHILD(device);
    return unlock(device, kiln_vk_copy(lock(device), to, from));
}

static kiln_status prepare(Device *device, const kiln_rt_nest *nest, const kiln_rt_kernel *kernel, Variant variant,
                           const Pipeline **pipeline) {
    REFUSE_IN_CHILD(device);
    double began = now();
    long long made = kiln_stats.totals.pipelines;
    kiln_status status = unlock(device, kiln_vk_prepare(lock(device), nest, kernel, variant, pipeline));
    if (kiln_stats.totals.pipelines != made)
        kiln_mark_phase("compile", began, 0);
    return status;
}

static kiln_status dispatch(Device *device, const Dispatch *work) {
    REFUSE_IN_CHILD(device);
    return unlock(device, kiln_vk_dispatch(lock(device), work));
}

static uint64_t bytes_in_use(Device *device) {
    if (kiln_vk_was_forked())
        return 0;
    uint64_t bytes = lock(device)->in_use;
    unlock(device, KILN_OK);
    return bytes;
}

const DeviceOps kiln_vk_operations = {.allocate = allocate,
                                      .import = import,
                                      .release = release,
                                      .upload = upload,
                                      .download = download,
                                      .queue_download = queue_download,
                                      .clear = clear,
                                      .copy = copy,
                                      .prepare = prepare,
                                      .dispatch = dispatch,
                                      .flush = flush,
                                      .finish = finish,
                                      .bytes_in_use = bytes_in_use};
