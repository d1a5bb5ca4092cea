/* Finds the least and greatest value in an index array, which bound what it indexes. */
#include "footprint/footprint.h"
#include "memory/residency.h"
#include "memory/scan_cache.h"

#include <string.h>

/* Remembering a scan makes host statements report what they touch, which a short scan does not repay. */
#define WORTH_REMEMBERING (4 * KIB)

/* Elements in one pass of the loop below: a constant count lets compilers vectorise it at -O2. */
enum { CHUNK = 64 };

#define DEFINE_SCANNER(type)                                                                                           \
    static inline void scan_some_##type(Scan *scan, const char *bytes, size_t count) {                                 \
        type least, greatest, value;                                                                                   \
        memcpy(&value, bytes, sizeof value);                                                                           \
        least = greatest = value;                                                                                      \
        for (size_t i = 0; i < count; i++) {                                                                           \
            memcpy(&value, bytes + i * sizeof value, sizeof value);                                                    \
            least = value < least ? value : least;                                                                     \
            greatest = value > greatest ? value : greatest;                                                            \
        }                                                                                                              \
        widen(scan, least, greatest);                                                                                  \
    }                                                                                                                  \
    static void scan_##type(void *scan, Address first, const char *bytes, size_t count) {                              \
        (void)first;                                                                                                   \
        for (; count > CHUNK; count -= CHUNK, bytes += CHUNK * sizeof(type))                                           \
            scan_some_##type(scan, bytes, CHUNK);                                                                      \
        scan_some_##type(scan, bytes, count);                                                                          \
    }

static void widen(Scan *scan, int64_t least, int64_t greatest) {
    scan->least = least < scan->least ? least : scan->least;
    scan->greatest = greatest > scan->greatest ? greatest : scan->greatest;
}

/* NOLINTBEGIN(bugprone-signed-char-misuse): these are small integers, not characters */
DEFINE_SCANNER(int8_t)
/* NOLINTEND(bugprone-signed-char-misuse) */
DEFINE_SCANNER(uint8_t)
DEFINE_SCANNER(int16_t)
DEFINE_SCANNER(uint16_t)
DEFINE_SCANNER(int32_t)
DEFINE_SCANNER(uint32_t)
DEFINE_SCANNER(int64_t)

/* Unsigned 64-bit values are read as signed: one that does not fit shows as negative. */
static ElementVisitor *scanner_for(const Scan *scan) {
    switch (scan->size) {
    case 1: return scan->is_signed ? scan_int8_t : scan_uint8_t;
    case 2: return scan->is_signed ? scan_int16_t : scan_uint16_t;
    case 4: return scan->is_signed ? scan_int32_t : scan_uint32_t;
    case 8: return scan_int64_t;
    default: return NULL;
    }
}

static bool recall(Scan *scan) {
    kiln_enter_kept(false);
    bool known = kiln_recall_scan(scan);
    kiln_leave_kept();
    return known;
}

/* The lock is held while it reads, so that no kiln_changed can come between the reading and the remembering. */
static bool scan_piece(const Piece *piece, Scan *scan, bool remember) {
    kiln_enter_kept(false);
    bool current = kiln_host_touches(ONLY(piece->hull), HOST_READS) == KILN_OK;
    bool locked = remember && kiln_kept_holder(piece->hull);
    if (locked)
        kiln_note_kept_cached();
    else
        kiln_leave_kept();
    if (current)
        kiln_visit_elements(piece, (size_t)scan->size, scanner_for(scan), scan);
    if (current && remember)
        kiln_remember_scan(scan);
    if (locked)
        kiln_leave_kept();
    return current;
}

/* Elements that overlap out of step run together in a lattice, where they can no longer be told apart. */
static bool elements_are_in_step(const kiln_rt_box *box, const Resolved *resolved, int size) {
    for (int k = 1; k < box->axis_count && box->reach != KILN_RT_AROUND; k++) {
        kiln_rt_axis axis = box->axes[k];
        uint64_t stride = axis.stride < 0 ? -(uint64_t)axis.stride : (uint64_t)axis.stride;
        if (axis.low < axis.high && axis.stride % size != 0 && stride <= resolved->shape.run)
            return false;
    }
    return true;
}

static bool scan_access(Footprint *footprint, int access, Scan *scan) {
    const Resolved *resolved = &footprint->resolved[access];
    if (!scanner_for(scan) || kiln_resolve_access(footprint, access) != KILN_OK || resolved->bounds != BOUNDED ||
        !elements_are_in_step(&footprint->boxes[access], resolved, scan->size))
        return false;
    for (size_t i = 0; i < resolved->count; i++) {
        const Piece *piece = &footprint->pieces.at[resolved->first + i];
        bool remember = resolved->count == 1 && span_size(piece->hull) >= WORTH_REMEMBERING;
        scan->lattice = kiln_piece_lattice(piece);
        scan->hull = piece->hull;
        if (!(remember && recall(scan)) && !scan_piece(piece, scan, remember))
            return false;
    }
    return scan->is_signed || scan->least >= 0;
}

int kiln_rt_scan(const kiln_rt_access *accesses, const kiln_rt_box *boxes, int access, int size, int is_signed,
                 kiln_i64 *least, kiln_i64 *greatest) {
    Footprint footprint;
    kiln_adopt_boxes(&footprint, accesses, boxes, access + 1);
    Scan scan = {.size = size, .is_signed = is_signed, .least = INT64_MAX, .greatest = INT64_MIN};
    bool known = scan_access(&footprint, access, &scan);
    kiln_free_footprint(&footprint);
    bool any = known && scan.least <= scan.greatest;
    *least = any ? scan.least : 0;
    *greatest = any ? scan.greatest : 0;
    return known;
}
