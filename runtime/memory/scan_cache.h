/* The bounds of index arrays, remembered while their bytes are unchanged: within a call, or for as long as they are
 * kept. Call these between kiln_enter_kept and kiln_leave_kept. */
#ifndef KILN_SCAN_CACHE_H
#define KILN_SCAN_CACHE_H

#include "geometry/lattice.h"

typedef struct {
    Lattice lattice;
    Span hull;
    int size;
    bool is_signed;
    int64_t least, greatest;
} Scan;

/* Fills in the bounds, if a scan like this one is remembered. */
bool kiln_recall_scan(Scan *scan);
void kiln_remember_scan(const Scan *scan);

/* These bytes change. */
void kiln_forget_scans(const Spans *where);

/* Those that are not of kept ranges. These two need no lock. */
bool kiln_has_own_scans(void);
void kiln_forget_own_scans(void);

#endif
