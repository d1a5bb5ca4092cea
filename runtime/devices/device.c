/* Times a device's operations. A timed call waits between phases, or queued work would count towards the next one. */
#include "devices/device.h"

#include "base/stats.h"

void kiln_note_memory(Device *device) {
    kiln_call_stats *totals = &kiln_stats.totals;
    if (kiln_stats.timed)
        totals->peak_bytes = (long long)max_u64((uint64_t)totals->peak_bytes, device->ops->bytes_in_use(device));
}

kiln_status kiln_allocate(Device *device, uint64_t size, Buffer *buffer) {
    double started = kiln_clock();
    kiln_status status = device->ops->allocate(device, size, buffer);
    kiln_stats.totals.setup_ms += kiln_clock() - started;
    kiln_note_memory(device);
    return status;
}

kiln_status kiln_finish(Device *device) {
    double started = kiln_clock();
    kiln_status status = device->ops->finish(device);
    kiln_stats.totals.compute_ms += kiln_clock() - started;
    return status;
}

kiln_status kiln_upload(Device *device, const Transfer *transfers, size_t count) {
    if (count == 0)
        return KILN_OK;
    if (!kiln_stats.timed)
        return device->ops->upload(device, transfers, count);
    TRY(kiln_finish(device));
    double started = kiln_clock();
    TRY(device->ops->upload(device, transfers, count));
    TRY(device->ops->finish(device));
    kiln_stats.totals.upload_ms += kiln_clock() - started;
    return KILN_OK;
}

kiln_status kiln_download(Device *device, const Transfer *transfers, size_t count, Receiver *receive) {
    if (count == 0)
        return KILN_OK;
    if (kiln_stats.timed)
        TRY(kiln_finish(device));
    double started = kiln_clock();
    kiln_status status = device->ops->download(device, transfers, count, receive);
    kiln_stats.totals.download_ms += kiln_clock() - started;
    return status;
}
