/* Two small tables of scans, one for the thread and one for kept ranges. When one is full, its oldest entry goes. */
#include "memory/scan_cache.h"

#include "memory/registry.h"

#include <stdlib.h>

enum { MOST_SCANS = 64 };

typedef VECTOR(Scan) Scans;

static _Thread_local Scans own_scans;
static Scans kept_scans;

static Scans *table_for(const Scan *scan) { return kiln_kept_holder(scan->hull) ? &kept_scans : &own_scans; }

bool kiln_recall_scan(Scan *scan) {
    const Scans *table = table_for(scan);
    for (size_t i = 0; i < table->count; i++) {
        const Scan *known = &table->at[i];
        if (known->hull.begin == scan->hull.begin && known->hull.end == scan->hull.end && known->size == scan->size &&
            known->is_signed == scan->is_signed && kiln_lattices_equal(&known->lattice, &scan->lattice)) {
            *scan = *known;
            return true;
        }
    }
    return false;
}

void kiln_remember_scan(const Scan *scan) {
    Scans *table = table_for(scan);
    if (table->count == MOST_SCANS)
        SPLICE(*table, 0, 1, 0);
    PUSH(*table, *scan);
    kiln_needs_clearing_up = true;
}

static void forget(Scans *table, const Spans *where) {
    for (size_t i = table->count; i-- > 0;)
        if (kiln_spans_overlap(where, table->at[i].hull))
            SPLICE(*table, i, 1, 0);
}

void kiln_forget_scans(const Spans *where) {
    if (where->count == 0)
        return;
    forget(&own_scans, where);
    if (own_scans.count == 0)
        kiln_forget_own_scans();
    if (kiln_kept_mirrors(spans_hull(where)).count)
        forget(&kept_scans, where);
}

bool kiln_has_own_scans(void) { return own_scans.count != 0; }

void kiln_forget_own_scans(void) {
    free(own_scans.at);
    own_scans = (Scans){0};
}
