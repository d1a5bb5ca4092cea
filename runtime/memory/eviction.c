/* Makes room on a device, at the cost of the ranges that were used longest ago. */
#include "memory/housing.h"

kiln_status kiln_evict(Mirror *mirror) {
    TRY(kiln_mirrors_save(&mirror, 1, ONLY(EVERYWHERE)));
    if (mirror->kept)
        kiln_mirror_vacate(mirror);
    else
        kiln_remove_own_mirrors(mirror->span);
    return KILN_OK;
}

static Mirror *least_recently_used(const Housing *housing, bool even_if_pinned) {
    MirrorRun runs[] = {kiln_own_mirrors(EVERYWHERE), kiln_kept_mirrors(EVERYWHERE)};
    Mirror *oldest = NULL;
    for (const MirrorRun *run = runs; run < runs + COUNT_OF(runs); run++)
        for (size_t i = 0; i < run->count; i++) {
            Mirror *mirror = run->at[i];
            if (mirror->device == housing->device && !mirror->imported &&
                (even_if_pinned || mirror->last_placement != housing->id) &&
                (!oldest || mirror->last_placement < oldest->last_placement))
                oldest = mirror;
        }
    return oldest;
}

kiln_status kiln_evict_all(Device *device) {
    for (Mirror *victim; (victim = least_recently_used(&(Housing){.device = device}, true));)
        TRY(kiln_evict(victim));
    return KILN_OK;
}

bool kiln_made_room(const Housing *housing, kiln_status *status) {
    Mirror *victim = *status == KILN_ERROR_OUT_OF_MEMORY ? least_recently_used(housing, false) : NULL;
    return victim && (*status = kiln_evict(victim)) == KILN_OK;
}
