/* A departed mirror lives on, unchanged and without a buffer, since its sets say which of the arriving bytes to store.
 */
#include "memory/departures.h"

#include <stdlib.h>

/* Those that departed since the device was last started, and in the stretch before that. */
static _Thread_local Mirrors queued, started;

static void free_all(Mirrors *mirrors) {
    for (size_t i = 0; i < mirrors->count; i++) {
        kiln_mirror_vacate(mirrors->at[i]);
        free(mirrors->at[i]);
    }
    free(mirrors->at);
    *mirrors = (Mirrors){0};
}

kiln_status kiln_depart(Mirror *mirror) {
    kiln_take_own_mirror(mirror);
    PUSH(queued, mirror);
    kiln_status status = kiln_mirror_send_home(mirror);
    mirror->device->ops->release(mirror->device, &mirror->buffer);
    return status;
}

static bool are_due_at(const Mirrors *mirrors, Span span) {
    for (size_t i = 0; i < mirrors->count; i++)
        if (kiln_mirror_has_unsaved(mirrors->at[i], span))
            return true;
    return false;
}

/* A device that has failed delivers nothing more. */
static kiln_status await_all(Device *device) {
    kiln_status status = kiln_finish(device);
    free_all(&started);
    free_all(&queued);
    return status;
}

kiln_status kiln_await_departures(Device *device, Span span) {
    return are_due_at(&queued, span) || are_due_at(&started, span) ? await_all(device) : KILN_OK;
}

kiln_status kiln_pass_on(Device *device) {
    TRY(device->ops->flush(device));
    free_all(&started);
    started = queued;
    queued = (Mirrors){0};
    return KILN_OK;
}

kiln_status kiln_end_departures(Device *device) {
    MirrorRun run = kiln_own_mirrors(EVERYWHERE);
    for (size_t i = 0; i < run.count; i++)
        run.at[i]->is_passing = false;
    return await_all(device);
}
