/* kiln_sort: one call that strings the radix steps together, with their data left on the device in between.
 *
 * The passes work in scratch arrays, and carry each key's first index in place of its value. Only the last copies write
 * the user's arrays, and these need no more memory than the steps before them, so a refusal leaves the arrays intact.
 */
#include "calls/report.h"
#include "sort/radix.h"

#include <kiln/abi.h>
#include <stdlib.h>

/* Translated callers look for these before they leave data on the device for a function of another file. */
const char kiln_translated_kiln_sort = 1, kiln_translated_kiln_sort_by_key = 1;

typedef struct {
    KeyLayout layout;
    uint32_t *keys;
    void *values;
    int64_t value_size; /* 0 if there are no values */
    Site site;
} Sort;

typedef struct {
    uint32_t *starts, *keys[2], *origins[2];
    void *values;
} Scratch;

/* Calls a step as translated code would, so that it shares this call's residency. */
#define STEP(sort, function, ...)                                                                                      \
    (kiln_rt_site(#function, (sort)->site.file, (sort)->site.line, 1), function(__VA_ARGS__))

static int64_t key_words(const Sort *sort) { return sort->layout.count * sort->layout.words; }

static bool reserve(uint32_t **array, int64_t words) {
    *array = malloc((size_t)words * sizeof **array);
    return *array != NULL;
}

static bool reserve_scratch(const Sort *sort, Scratch *scratch) {
    int64_t count = sort->layout.count;
    bool has_room = reserve(&scratch->starts, DIGITS * sort->layout.blocks);
    for (int side = 0; side < 2; side++)
        has_room = has_room && reserve(&scratch->keys[side], key_words(sort)) &&
                   (!sort->value_size || reserve(&scratch->origins[side], count));
    if (has_room && sort->value_size)
        scratch->values = reallocarray(NULL, (size_t)count, (size_t)sort->value_size);
    return has_room && (!sort->value_size || scratch->values);
}

static void free_scratch(const Scratch *scratch) {
    void *arrays[] = {scratch->starts,     scratch->keys[0],    scratch->keys[1],
                      scratch->origins[0], scratch->origins[1], scratch->values};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        kiln_rt_host_frees(arrays[i]);
        free(arrays[i]);
    }
}

/* A scatter is not known to fill its target, which would be uploaded if the device did not hold it already. */
static void claim_side(const Sort *sort, const Scratch *scratch, int side) {
    STEP(sort, kiln_radix_clear_words, key_words(sort), scratch->keys[side]);
    if (sort->value_size)
        STEP(sort, kiln_radix_clear_words, sort->layout.count, scratch->origins[side]);
}

static void store_results(const Sort *sort, const uint32_t *keys, const uint32_t *origins, void *spare_values) {
    int64_t count = sort->layout.count, size = sort->value_size;
    if (size && size % 4 == 0 && address_of(sort->values) % 4 == 0) {
        STEP(sort, kiln_radix_gather_words, count, size / 4, origins, sort->values, spare_values);
        STEP(sort, kiln_radix_copy_words, count * size / 4, spare_values, sort->values);
    } else if (size) {
        STEP(sort, kiln_radix_gather_bytes, count, size, origins, sort->values, spare_values);
        STEP(sort, kiln_radix_copy_bytes, count * size, spare_values, sort->values);
    }
    STEP(sort, kiln_radix_copy_words, key_words(sort), keys, sort->keys);
}

/* A digit that all keys have in common needs no pass. */
static void run_passes(const Sort *sort, const Scratch *scratch, uint64_t varying_bits) {
    const uint32_t *keys = sort->keys, *origins = NULL;
    int passes = 0;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying_bits >> shift) % DIGITS == 0)
            continue;
        int side = passes % 2;
        if (passes++ < 2)
            claim_side(sort, scratch, side);
        STEP(sort, kiln_radix_find_starts, sort->layout, shift, keys, scratch->starts);
        STEP(sort, kiln_radix_scatter, sort->layout, shift, scratch->starts, keys, scratch->keys[side], origins,
             scratch->origins[side]);
        keys = scratch->keys[side];
        origins = scratch->origins[side];
    }
    store_results(sort, keys, origins, scratch->values);
}

static kiln_status check_and_sort(Sort *sort, const char *name, size_t count) {
    if (count < 2)
        return KILN_OK;
    if (!sort->keys || (sort->value_size && !sort->values))
        return FAIL(KILN_ERROR_RANGE, "%s was given a null pointer for its %s; pass an array of %zu elements", name,
                    sort->keys ? "values" : "keys", count);
    if (count > UINT32_MAX)
        return FAIL(KILN_ERROR_LIMIT,
                    "%s was given %zu keys, and takes at most %u; check that the count is not negative", name, count,
                    UINT32_MAX);
    sort->layout.count = (int64_t)count;
    sort->layout.blocks = (sort->layout.count + BLOCK_KEYS - 1) / BLOCK_KEYS;
    uint64_t varying_bits = STEP(sort, kiln_radix_varying_bits, sort->layout, sort->keys);
    if (!varying_bits)
        return KILN_OK;
    Scratch scratch = {0};
    bool has_room = reserve_scratch(sort, &scratch);
    if (has_room)
        run_passes(sort, &scratch, varying_bits);
    free_scratch(&scratch);
    return has_room ? KILN_OK
                    : FAIL(KILN_ERROR_OUT_OF_MEMORY,
                           "the host has no room for the scratch arrays of %s, which take about twice its data; free "
                           "some memory, or sort fewer than %zu keys",
                           name, count);
}

/* Under a launch, a failure comes back as a status. */
kiln_status kiln_sort_at(void *keys, kiln_key_kind kind, size_t key_size, void *values, size_t value_size, size_t count,
                         const char *file, int line) {
    const kiln_rt_function function = {KILN_ABI_VERSION, value_size ? "kiln_sort_by_key" : "kiln_sort", file, line};
    const kiln_launch_options no_options = {.version = 1};
    Sort sort = {{.words = (int)(key_size / 4), .kind = kind}, keys, values, (int64_t)value_size, {file, line}};
    kiln_prune_frames(&no_options);
    bool shares = kiln_take_announcement(function.name, &sort.site), is_launched = current_launch() != NULL;
    if (!is_launched)
        kiln_launch_begin(&no_options, file, line);
    kiln_rt_call call;
    kiln_rt_site(function.name, file, line, shares);
    kiln_rt_begin(&call, &function);
    if (!call.refused)
        kiln_fail_call(check_and_sort(&sort, function.name, count));
    kiln_rt_end(&call);
    return is_launched ? current_launch()->status : kiln_launch_end();
}
