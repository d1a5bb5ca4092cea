/* Each kind of kernel, on Vulkan and on the CPU. */
#include "base/host_memory.h"
#include "base/settings.h"
#include "devices/vulkan/internal.h"
#include "support.h"

#include <sys/mman.h>

static const char *const devices[] = {"cpu", "vulkan"};

/* Runs the map, and compares the `size` words at `to` with plain C's. */
static void check_map(Map map, size_t size, const char *device) {
    Map plain = map;
    plain.to = copy_of(map.to, size);
    if (map.from == map.to)
        plain.from = plain.to;
    map_in_plain_c(&plain);
    assert_int_equal(KILN_LAUNCH(call_map(map)), KILN_OK);
    assert_ran_on(device);
    assert_int_equal(kiln_last_call().threads, map.rows * map.columns);
    assert_true(memcmp(map.to, plain.to, size * 4) == 0);
    free(plain.to);
}

static void maps_of_every_size(void **state UNUSED) {
    const int sizes[] = {1, 63, 5000, 100001,
                         65535 * 256 + 1000}; /* the last needs two dispatches, and both stagings */
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = (size_t)sizes[i];
        uint32_t *from = fenced_words(size), *to = fenced_words(size);
        for (size_t d = 0; d < COUNT_OF(devices); d++) {
            kiln_use_device(devices[d]);
            Map map = dense_map(from, to, sizes[i]);
            map.salt = random_word();
            map.by_address = i % 2;
            check_map(map, size, devices[d]);
        }
        bool copied = copies_memory() || size < 65536;
        assert_int_equal(kiln_last_call().up_bytes, copied ? 4 * size : 0);
        assert_int_equal(kiln_last_call().down_bytes, copied ? 4 * size : 0);
        unmap_fenced(from, size);
        unmap_fenced(to, size);
    }
}

static void a_second_call_makes_nothing_anew(void **state UNUSED) {
    enum { N = 5000000 };
    uint32_t *from = random_words(N), *to = random_words(N);
    call_map(dense_map(from, to, N));
    call_map(dense_map(from, to, N));
    assert_ran_on("vulkan");
    assert_int_equal(kiln_last_call().pipelines + kiln_last_call().allocations, 0);
    assert_in_range(kiln_last_call().peak_bytes, copies_memory() ? 8 * N : 0, 8 * N + 2048);
    free(from);
    free(to);
}

static void guesses_may_reach_into_guard_pages(void **state UNUSED) {
    for (size_t size = 16384; size <= 131072; size *= 8) {
        uint32_t *from = fenced_words(size), *to = fenced_words(size);
        assert_int_equal(mprotect(from, size * 4, PROT_READ), 0);
        Map map = dense_map(from, to, (int)size);
        map.margin = 5;
        map.skip = 3;
        check_map(map, size, "vulkan");
        /* Nothing is stored, so the output may be read-only too. */
        assert_int_equal(mprotect(to, size * 4, PROT_READ), 0);
        map.skip = UINT32_MAX;
        check_map(map, size, "vulkan");
        unmap_fenced(from, size);
        unmap_fenced(to, size);
    }
}

/* The driver is made to pass for an integrated GPU's, which would lose the device over pages that it cannot write. */
static void a_gpu_copies_what_is_read_only(void **state UNUSED) {
    enum { N = 131072 };
    Device *device;
    assert_int_equal(kiln_vulkan_open(BEST_DEVICE, &device), KILN_OK);
    Adapter *adapter = (Adapter *)((VulkanDevice *)device)->adapter;
    DeviceKind kind = adapter->info.kind;
    uint32_t *from = fenced_words(N), *to = fenced_words(N);
    assert_int_equal(mprotect(from, N * 4, PROT_READ), 0);
    adapter->info.kind = DEVICE_INTEGRATED;
    check_map(dense_map(from, to, N), N, "vulkan");
    adapter->info.kind = kind;
    assert_int_equal(kiln_last_call().up_bytes, N * 4);
    assert_int_equal(kiln_last_call().down_bytes,
                     device->imports && kiln_pages_are_writable(span_at(to, 1)) ? 0 : N * 4);
    unmap_fenced(from, N);
    unmap_fenced(to, N);
}

static void overlapping_arguments_keep_their_order(void **state UNUSED) {
    uint32_t *words = random_words(2000);
    for (size_t d = 0; d < COUNT_OF(devices); d++) {
        kiln_use_device(devices[d]);
        check_map(dense_map(words, words, 2000), 2000, devices[d]);
        Map interleaved = dense_map(words, words + 1, 1000);
        interleaved.from_column = interleaved.to_column = 2;
        check_map(interleaved, 1999, devices[d]);
        assert_int_equal(call_map(dense_map(words, words + 1, 1999)), KILN_RT_ON_HOST);
        assert_ran_on("serial");
    }
    free(words);
}

static bool has_loop_limit(void) { return kiln_vulkan_best() >= 0 && kiln_vulkan_info(kiln_vulkan_best())->loop_limit; }

static void long_loops_are_right_or_refused(void **state UNUSED) {
    enum { N = 100000 }; /* large enough to be used in place, where results could not be discarded */
    uint32_t *words = random_words(N), *before = copy_of(words, N);
    Map map = dense_map(words, words, 100);
    map.from_column = map.to_column = N / 100;
    map.steps = 70000;
    if (has_loop_limit()) {
        assert_int_equal(KILN_LAUNCH(call_map(map)), KILN_ERROR_LIMIT);
        assert_error_says("loop limit");
        assert_memory_equal(words, before, N * sizeof *words);
    }
    kiln_use_device("vulkan,cpu");
    check_map(map, N, has_loop_limit() ? "cpu" : "vulkan");
    map.steps = 60000;
    map.hides_steps = true;
    check_map(map, N, "vulkan");
    free(words);
    free(before);
}

static Tally call_filter(Filter filter, bool copies, kiln_rt_outcome expected) {
    COMPUTE_BODY("filter");
    assert_int_equal(copies ? run_filter(&filter) : run_tally(&filter), expected);
    return filter.tally;
}

static void reductions_and_filters(void **state UNUSED) {
    for (int size = 7; size < 2000000; size *= 21) {
        uint32_t *from = random_words((size_t)size), *expected = random_words((size_t)size);
        Filter filter = {from, expected, 3000000000, size, {0, 1}};
        kiln_use_device("serial");
        Tally plain = call_filter(filter, true, KILN_RT_ON_HOST);
        for (size_t d = 0; d < COUNT_OF(devices); d++) {
            kiln_use_device(devices[d]);
            filter.to = fenced_words(plain.count);
            Tally tally = call_filter(filter, false, KILN_RT_DONE), again = call_filter(filter, true, KILN_RT_DONE);
            assert_ran_on(devices[d]);
            assert_int_equal(tally.count, plain.count);
            assert_float_equal(tally.sum / plain.sum, 1, 1e-2);
            assert_memory_equal(&tally, &again, sizeof tally);
            assert_true(memcmp(filter.to, expected, plain.count * sizeof *expected) == 0);
            unmap_fenced(filter.to, plain.count);
        }
        filter.to = from; /* the test fails only after the survey, whose count must not be kept */
        assert_int_equal(call_filter(filter, true, plain.count ? KILN_RT_ON_HOST : KILN_RT_DONE).count, plain.count);
        free(from);
        free(expected);
    }
}

static kiln_rt_outcome call_rows(Rows rows, bool blindly) {
    COMPUTE_BODY("rows");
    return blindly ? run_rows_anywhere(rows) : run_rows(rows);
}

enum { ROWS = 60, COLUMNS = 37 };

static void assert_rows_added(uint32_t *const *table, uint32_t times) {
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t column = 0; table[row] && column < COLUMNS; column++)
            assert_int_equal(table[row][column], times * (row + column));
}

static void row_tables(void **state UNUSED) {
    uint32_t *table[ROWS];
    for (int row = 0; row < ROWS; row++)
        table[row * 7 % ROWS] = row == 9 ? NULL : kiln_zeroed(row % 10 ? COLUMNS : 300000, 4);
    for (uint32_t d = 0; d < COUNT_OF(devices); d++) {
        kiln_use_device(devices[d]);
        assert_int_equal(call_rows((Rows){table, ROWS, COLUMNS}, false), KILN_RT_DONE);
        assert_ran_on(devices[d]);
        assert_rows_added(table, d + 1);
    }
    assert_int_equal(kiln_last_call().up_bytes, sizeof table + (ROWS - 1) * COLUMNS * sizeof **table);
    uint32_t *twice[] = {table[0], table[1], table[0]};
    assert_int_equal(call_rows((Rows){twice, 3, COLUMNS}, false), KILN_RT_ON_HOST);
    for (int row = 0; row < ROWS; row++)
        free(table[row]);
}

static void stored_pointers_lead_into_kept_ranges(void **state UNUSED) {
    static uint32_t arena[ROWS][COLUMNS], outside[COLUMNS];
    uint32_t *table[ROWS];
    for (int row = 0; row < ROWS; row++)
        table[row] = arena[row * 7 % ROWS];
    kiln_keep(arena, sizeof arena);
    assert_int_equal(call_rows((Rows){table, ROWS, COLUMNS}, true), KILN_RT_DONE);
    assert_ran_on("vulkan");

    uint32_t *row = table[5];
    table[5] = outside;
    assert_int_equal(KILN_LAUNCH(call_rows((Rows){table, ROWS, COLUMNS}, true)), KILN_ERROR_RANGE);
    assert_error_says("rows.c:77: ");
    table[5] = row;
    kiln_release(arena);
    assert_rows_added(table, 1);
}

static kiln_rt_outcome call_with_extent(Map map) {
    COMPUTE_BODY("map");
    kiln_rt_declare_extent(map.from, 4L * map.columns);
    return run_map(map);
}

static void an_unbounded_pointer_needs_a_promise(void **state UNUSED) {
    uint32_t *from = random_words(500), *to = random_words(500);
    Map map = dense_map(from, to, 500);
    map.around = true;
    assert_int_equal(call_with_extent(map), KILN_RT_DONE);
    assert_int_equal(KILN_LAUNCH(call_map(map)), KILN_ERROR_RANGE);
    assert_error_says("'from'");
    assert_error_says("KILN_EXTENT");
    kiln_use_device("vulkan,cpu");
    assert_int_equal(call_map(map), KILN_RT_ON_HOST);
    kiln_keep(from, 2000);
    map.salt++;
    check_map(map, 500, "vulkan");
    kiln_discard(from);
    free(from);
    free(to);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(maps_of_every_size),
                                       TEST(a_second_call_makes_nothing_anew),
                                       TEST(guesses_may_reach_into_guard_pages),
                                       TEST(a_gpu_copies_what_is_read_only),
                                       TEST(overlapping_arguments_keep_their_order),
                                       TEST(long_loops_are_right_or_refused),
                                       TEST(reductions_and_filters),
                                       TEST(row_tables),
                                       TEST(stored_pointers_lead_into_kept_ranges),
                                       TEST(an_unbounded_pointer_needs_a_promise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
