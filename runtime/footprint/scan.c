/* Finds the least and greatest value in an index array, which bound what it indexes. */
#include "devices/cpu/cpu.h"
#include "devices/cpu/pool.h"
#include "footprint/footprint.h"
#include "memory/residency.h"
#include "memory/scan_cache.h"

#include <stdlib.h>
#include <string.h>

/* Remembering a scan makes host statements report what they touch, which a short scan does not repay. */
#define WORTH_REMEMBERING (4 * KIB)

/* A longer scan is shared among the CPU's threads: it may take as long as the kernel that waits for it. */
#define SHARE_BYTES (256 * KIB)

/* Elements in one pass of the loop below: a constant count lets compilers vectorise it at -O2. */
enum { CHUNK = 512 };

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2")))
#else
#define WITH_AVX2
#endif
/* A bound may take in bytes that are readable but belong to nothing, or to another thread. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread")))

/* The four quarters are read side by side: a core fetches ahead in each, and so keeps more lines on their way. */
#define DEFINE_CHUNKS(type, name, target)                                                                              \
    UNCHECKED target static void name(void *scan, Address first, const char *bytes, size_t count) {                    \
        (void)first;                                                                                                   \
        size_t quarter = count / 4 / CHUNK * CHUNK;                                                                    \
        for (size_t done = 0; done < quarter; done += CHUNK)                                                           \
            scan_some_##type(scan, bytes + done * sizeof(type), CHUNK, quarter);                                       \
        size_t done = 4 * quarter;                                                                                     \
        for (; done + CHUNK <= count; done += CHUNK)                                                                   \
            scan_some_##type(scan, bytes + done * sizeof(type), CHUNK, 0);                                             \
        if (done < count)                                                                                              \
            scan_some_##type(scan, bytes + done * sizeof(type), count - done, 0);                                      \
    }

#define TAKE_IN(value) (least = (value) < least ? (value) : least, greatest = (value) > greatest ? (value) : greatest)

/* Scans four runs of `count` elements that start `apart` elements from each other; or one, if that is 0. */
#define DEFINE_SCANNER(type)                                                                                           \
    UNCHECKED __attribute__((always_inline)) static inline void scan_some_##type(Scan *scan, const char *bytes,        \
                                                                                 size_t count, size_t apart) {         \
        typedef type Element __attribute__((may_alias, aligned(1)));                                                   \
        const Element *values = (const Element *)bytes;                                                                \
        type least = values[0], greatest = least;                                                                      \
        for (size_t i = 0; i < count; i++) {                                                                           \
            TAKE_IN(values[i]);                                                                                        \
            TAKE_IN(values[i + apart]);                                                                                \
            TAKE_IN(values[i + 2 * apart]);                                                                            \
            TAKE_IN(values[i + 3 * apart]);                                                                            \
        }                                                                                                              \
        widen(scan, least, greatest);                                                                                  \
    }                                                                                                                  \
    DEFINE_CHUNKS(type, scan_##type, )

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
/* SSE2 has no minimum of these. */
DEFINE_CHUNKS(int32_t, scan_many_int32_t, WITH_AVX2)
DEFINE_CHUNKS(uint32_t, scan_many_uint32_t, WITH_AVX2)

/* Unsigned 64-bit values are read as signed: one that does not fit shows as negative. */
static ElementVisitor *scanner_for(const Scan *scan) {
    if (scan->size == 4 && kiln_rt_lanes(8) == 8)
        return scan->is_signed ? scan_many_int32_t : scan_many_uint32_t;
    switch (scan->size) {
    case 1: return scan->is_signed ? scan_int8_t : scan_uint8_t;
    case 2: return scan->is_signed ? scan_int16_t : scan_uint16_t;
    case 4: return scan->is_signed ? scan_int32_t : scan_uint32_t;
    case 8: return scan_int64_t;
    default: return NULL;
    }
}

typedef struct {
    const Piece *piece;
    Scan *shares;
    uint64_t share_bytes;
} SharedScan;

static void scan_share(void *context, size_t index) {
    const SharedScan *shared = context;
    Scan own = shared->shares[index];
    Address begin = shared->piece->hull.begin + index * shared->share_bytes;
    kiln_visit_elements_from(shared->piece, (Span){begin, begin + shared->share_bytes}, (size_t)own.size,
                             scanner_for(&own), &own);
    shared->shares[index] = own;
}

static void scan_elements(const Piece *piece, Scan *scan) {
    enum { MOST_SHARES = 256 };
    uint64_t bytes = span_size(piece->hull), share_bytes = max_u64(SHARE_BYTES, divide_up(bytes, MOST_SHARES));
    size_t count = divide_up(bytes, share_bytes);
    if (count <= 2 || !piece_is_dense(piece)) {
        kiln_visit_elements_from(piece, piece->hull, (size_t)scan->size, scanner_for(scan), scan);
        return;
    }
    SharedScan shared = {piece, kiln_zeroed(count, sizeof *scan), share_bytes};
    for (size_t i = 0; i < count; i++)
        shared.shares[i] = *scan;
    kiln_pool_run(kiln_cpu_threads(), scan_share, &shared, count);
    for (size_t i = 0; i < count; i++)
        widen(scan, shared.shares[i].least, shared.shares[i].greatest);
    free(shared.shares);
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
        scan_elements(piece, scan);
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

static _Thread_local enum { SCANNING, SKIPPING, SKIPPED } mode;

void kiln_skip_long_scans(void) { mode = SKIPPING; }

bool kiln_resume_scans(void) {
    bool has_skipped = mode == SKIPPED;
    mode = SCANNING;
    return has_skipped;
}

static bool scan_access(Footprint *footprint, int access, Scan *scan) {
    const Resolved *resolved = &footprint->resolved[access];
    if (!scanner_for(scan) || kiln_resolve_access(footprint, access) != KILN_OK || resolved->bounds != BOUNDED ||
        !elements_are_in_step(&footprint->boxes[access], resolved, scan->size))
        return false;
    for (size_t i = 0; i < resolved->count; i++) {
        const Piece *piece = &footprint->pieces.at[resolved->first + i];
        if (mode != SCANNING && span_size(piece->hull) > SHARE_BYTES) {
            mode = SKIPPED;
            return false;
        }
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
