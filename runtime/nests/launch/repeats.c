/* Remembers a sample of each array as a call leaves it. An array whose sample still holds when another call uploads it
 * could have been kept; if the program changed a few elements unseen, kiln_changed on those would serve. */
#include "nests/launch/repeats.h"

#include "base/host_memory.h"
#include "memory/residency.h"

#include <pthread.h>

enum { MOST_ARRAYS = 32, MOST_REMEMBERED = 256, SAMPLES = 16, SAMPLE_BYTES = 256 };
#define WORTH_KEEPING (16 * KIB)

typedef struct {
    Span span;
    Upload upload;
} Array;

static _Thread_local struct {
    Array at[MOST_ARRAYS];
    size_t count;
} used;

static struct {
    pthread_mutex_t lock;
    struct {
        Span span;
        uint64_t sample;
    } at[MOST_REMEMBERED];
    size_t next;
} left = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t sample_of(Span span) {
    uint64_t hash = 0, step = (span_size(span) - SAMPLE_BYTES) / (SAMPLES - 1);
    for (uint64_t i = 0; i < SAMPLES; i++) {
        char bytes[SAMPLE_BYTES];
        kiln_read_carefully(bytes, span_at(pointer_to(span.begin + i * step), sizeof bytes));
        hash = kiln_hash(hash, bytes, sizeof bytes);
    }
    return hash;
}

static bool are_much_the_same(Span a, Span b) {
    return 2 * span_size(span_common(a, b)) > max_u64(span_size(a), span_size(b));
}

static size_t find_left(Span span) {
    size_t i = 0;
    while (i < MOST_REMEMBERED && !are_much_the_same(left.at[i].span, span))
        i++;
    return i;
}

static bool is_as_left(Span span) {
    pthread_mutex_lock(&left.lock);
    size_t i = find_left(span);
    bool is = i < MOST_REMEMBERED && left.at[i].sample == sample_of(left.at[i].span);
    pthread_mutex_unlock(&left.lock);
    return is;
}

static void remember(Span span) {
    uint64_t sample = sample_of(span);
    pthread_mutex_lock(&left.lock);
    size_t i = find_left(span);
    if (i == MOST_REMEMBERED)
        i = left.next++ % MOST_REMEMBERED;
    left.at[i].span = span;
    left.at[i].sample = sample;
    pthread_mutex_unlock(&left.lock);
}

static bool is_kept(Span span) {
    kiln_enter_kept(false);
    bool is = kiln_kept_mirrors(span).count != 0;
    kiln_leave_kept();
    return is;
}

static void note_array(const char *name, Span span, uint64_t uploaded) {
    for (Array *array = used.at; array < used.at + used.count; array++)
        if (are_much_the_same(array->span, span)) {
            array->upload.repeated_bytes += uploaded;
            array->upload.repeats += uploaded != 0;
            return;
        }
    if (used.count < MOST_ARRAYS)
        used.at[used.count++] =
            (Array){span, {name, .unchanged_bytes = uploaded && !is_kept(span) && is_as_left(span) ? uploaded : 0}};
}

static void note_base(const Footprint *footprint, int base, const Device *device) {
    Piece whole = {0};
    const char *name = NULL;
    for (int i = 0; i < footprint->access_count; i++) {
        const kiln_rt_access *access = &footprint->accesses[i];
        if (access->base != base || (access->flags & KILN_RT_HOST_ONLY) || footprint->resolved[i].count != 1)
            continue;
        const Piece *piece = &footprint->pieces.at[footprint->resolved[i].first];
        whole.hull = span_hull(whole.hull, piece->hull);
        whole.flags |= piece->exact ? piece->flags : KILN_RT_READ;
        name = access->name;
    }
    if (span_size(whole.hull) < WORTH_KEEPING)
        return;
    uint64_t missing = whole.flags & KILN_RT_READ ? kiln_bytes_to_upload(&(Pieces){&whole, 1, 1}, device) : 0;
    note_array(name, whole.hull, 2 * missing > span_size(whole.hull) ? missing : 0);
}

/* Keeping is no help where arrays are used in place, or do not fit. */
void kiln_note_uploads(const NestRun *run, const Footprint *footprint) {
    if (run->device->imports || run->streams || run->share)
        return;
    for (int base = 0; base < run->main.kernel->footprint.base_count; base++)
        note_base(footprint, base, run->device);
}

Upload kiln_take_upload(void) {
    if (used.count == 0)
        return (Upload){0};
    const Array *array = &used.at[--used.count];
    remember(array->span);
    return array->upload;
}
