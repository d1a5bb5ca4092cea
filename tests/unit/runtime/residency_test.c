/* How many bytes cross, and when. The arrays are too small to be imported. */
#include "base/base.h"
#include "support.h"

#include <pthread.h>

enum { SIDE = 100, N = SIDE * SIDE, BYTES = 4 * N };

static uint32_t *a, *b, *plain_a, *plain_b;

static int make_arrays(void **state) {
    int status = start_test(state);
    a = random_words(N), b = random_words(N);
    plain_a = copy_of(a, N), plain_b = copy_of(b, N);
    return status;
}

static int free_arrays(void **state UNUSED) {
    free(a), free(b), free(plain_a), free(plain_b);
    return 0;
}

static uint32_t *plain(uint32_t *words) {
    return words >= a && words < a + N ? plain_a + (words - a) : plain_b + (words - b);
}

static void map_both(Map map) {
    assert_int_equal(run_map(map), KILN_RT_DONE);
    map.from = plain(map.from);
    map.to = plain(map.to);
    map_in_plain_c(&map);
}

static void call_map_both(Map map) {
    COMPUTE_BODY("map");
    map_both(map);
}

static void assert_right(void) { assert_true(memcmp(a, plain_a, BYTES) == 0 && memcmp(b, plain_b, BYTES) == 0); }

#define assert_moved(up, down)                                                                                         \
    (assert_int_equal(kiln_last_call().up_bytes, up), assert_int_equal(kiln_last_call().down_bytes, down))

static Map interior(uint32_t *from, uint32_t *to) {
    return (Map){from, to + SIDE + 1, SIDE, 1, SIDE, 1, .rows = SIDE - 2, .columns = SIDE - 2, .steps = 1};
}

static void a_time_loop_crosses_once_each_way(void **state UNUSED) {
    {
        COMPUTE_BODY("steps");
        for (int step = 0; step < 1500; step++) /* more than one command buffer holds */
            map_both(step % 2 ? interior(b, a) : interior(a, b));
    }
    assert_right();
    assert_int_equal(kiln_last_call().kernels, 1500);
    assert_in_range(kiln_last_call().up_bytes, BYTES, 2 * BYTES);
    assert_in_range(kiln_last_call().down_bytes, BYTES, 2 * BYTES);
}

static void a_range_grows_on_the_device(void **state UNUSED) {
    {
        COMPUTE_BODY("rows");
        for (int row = 1; row < SIDE; row++) {
            Map map = dense_map(a + (row - 1) * SIDE, a + row * SIDE, SIDE);
            map_both(map);
            map_both(dense_map(map.from + SIDE / 2, map.from + SIDE / 2, SIDE));
        }
    }
    assert_right();
    assert_moved(4 * SIDE, BYTES - 2 * SIDE);
}

static void a_host_statement_moves_only_what_it_touches(void **state UNUSED) {
    {
        COMPUTE_BODY("statements");
        map_both(dense_map(a, b, N));
        uint32_t value;
        kiln_rt_peek(&value, &b[7], sizeof value);
        assert_int_equal(value, plain_b[7]);
        kiln_rt_poke(&b[9], &value, sizeof value);
        plain_b[9] = value;
        touch_on_host(b + 20, 2, true);
        b[20] += b[21], plain_b[20] += plain_b[21];
        map_both(dense_map(b, a, N));
    }
    assert_right();
    assert_moved(BYTES + 12, 2 * BYTES);
}

static void freed_memory_is_not_fetched(void **state UNUSED) {
    {
        COMPUTE_BODY("scratch");
        uint32_t *block = random_words(N), local[SIDE];
        run_map(dense_map(a, block, N));
        run_map(dense_map(block, local, SIDE));
        kiln_rt_host_frees(block);
        free(block);
        kiln_rt_forget(&(kiln_rt_local){local, sizeof local});
    }
    assert_moved(BYTES, 0);
}

static void gaps_belong_to_other_threads(void **state UNUSED) {
    Map evens = dense_map(a, b, N / 2);
    evens.from_column = evens.to_column = 2;
    for (uint32_t skip = 0; skip < 2; skip++) {
        COMPUTE_BODY("evens");
        evens.skip = skip;
        for (int round = 0; round < 2; round++) {
            map_both(evens);
            for (int i = 1; i < N; i += 2)
                a[i]++, b[i]++, plain_a[i]++, plain_b[i]++;
            evens.from = evens.to;
            evens.to = evens.to == a ? b : a;
        }
    }
    assert_right();
}

static void a_callee_shares_only_if_told(void **state UNUSED) {
    for (int shares = 0; shares < 2; shares++) {
        {
            COMPUTE_BODY("outer");
            for (int i = 0; i < 3; i++) {
                kiln_rt_site("map", "outer.c", 3, shares);
                call_map_both(dense_map(a, a, N));
            }
        }
        assert_right();
        assert_moved(shares ? BYTES : 3 * BYTES, shares ? BYTES : 3 * BYTES);
    }
    COMPUTE_BODY("outer");
    kiln_rt_site("map", "outer.c", 3, 1);
    kiln_rt_host_anywhere();
    call_map_both(dense_map(a, a, N));
    assert_right();
}

static void kept_ranges_stay(void **state UNUSED) {
    assert_true(kiln_keep(a, BYTES) == KILN_OK && kiln_keep(b, BYTES) == KILN_OK);
    Map map = dense_map(a, b, N);
    map.skip = 1;
    call_map_both(map);
    assert_moved(2 * BYTES, 0);
    kiln_fetch(b + 100, 40);
    assert_moved(0, 40);
    assert_memory_equal(b + 100, plain_b + 100, 40);
    a[5] = plain_a[5] = 1;
    b[6] = plain_b[6] = 2;
    kiln_changed(&a[5], 4);
    kiln_changed(&b[6], 4);
    map.salt++;
    call_map_both(map);
    assert_moved(8, 0);

    kiln_use_device("cpu");
    call_map_both(dense_map(b, a, 10));
    assert_moved(0, 40);
    b[50] = plain_b[50] = 3;
    kiln_changed(&b[50], 4);
    assert_true(kiln_release(a) == KILN_OK && kiln_release(b + 1) == KILN_OK);
    assert_right();
}

static void a_kept_range_stays_though_a_bound_overshoots_it(void **state UNUSED) {
    kiln_keep(a + 10, 4000);
    kiln_keep(b + 10, 4000);
    Map map = dense_map(a + 10, b + 10, 1001);
    map.margin = 2;
    call_map_both(map);
    call_map_both(map);
    assert_moved(5 * 4, 4);
    assert_int_equal(b[1010], plain_b[1010]);
    kiln_release(a + 10);
    kiln_release(b + 10);
    assert_right();
}

static void a_value_may_change_back(void **state UNUSED) {
    memcpy(b, a, BYTES);
    memcpy(plain_b, a, BYTES);
    Map restore = dense_map(b, a, N / 2), scramble_evens = dense_map(a, a, N / 2);
    restore.steps = 0;
    restore.skip = 1;
    scramble_evens.from_column = scramble_evens.to_column = 2;
    kiln_keep(a, BYTES);
    for (int round = 0; round < 3; round++) {
        call_map_both(round == 1 ? scramble_evens : restore);
        kiln_fetch(a, BYTES);
    }
    kiln_release(a);
    assert_right();
}

static void a_nested_call_leaves_kept_results_on_the_host(void **state UNUSED) {
    kiln_keep(a, BYTES);
    {
        COMPUTE_BODY("outer");
        call_map_both(dense_map(a, a, N));
        assert_right();
    }
    call_map_both(dense_map(a, a, N));
    uint32_t first = a[0];
    assert_int_equal(kiln_discard(a), KILN_OK);
    assert_int_equal(a[0], first);
}

static void misuse_of_kept_ranges_is_an_error(void **state UNUSED) {
    assert_int_equal(kiln_keep(a, BYTES), KILN_OK);
    assert_int_equal(kiln_keep(a + N - 1, 4), KILN_ERROR_RANGE);
    assert_error_says("residency_test.c:");
    assert_error_says("overlaps");
    assert_int_equal(kiln_keep(NULL, 4), KILN_ERROR_RANGE);
    assert_int_equal(kiln_keep(b, (size_t)-4), KILN_ERROR_RANGE);
    assert_true(kiln_keep(b, 0) == KILN_OK && kiln_release(b) == KILN_OK && kiln_release(NULL) == KILN_OK);
    kiln_status (*release)(const void *) = kiln_release;
    assert_int_equal(release(a), KILN_OK);
    assert_int_equal(release(a), KILN_ERROR_RANGE);
    assert_int_equal(error_count, 4);
}

enum { THREADS = 4 };

/* The threads' elements interleave, so each one's gaps are the others' results. */
static void *work_on_lane(void *first) {
    uint32_t *lane = first;
    static const char *const devices[] = {"vulkan", "cpu", "vulkan"};
    Map map = dense_map(lane, lane, N / THREADS);
    map.from_column = map.to_column = THREADS;
    for (uint32_t round = 0; round < 60; round++) {
        kiln_use_device(devices[(round + (uint32_t)(lane - a)) % COUNT_OF(devices)]);
        map.skip = round % 2;
        call_map(map);
        Map reference = map;
        reference.from = reference.to = plain(lane);
        map_in_plain_c(&reference);
    }
    return NULL;
}

static void threads_share_an_array(void **state UNUSED) {
    for (int round = 0; round < 6; round++) {
        pthread_t threads[THREADS];
        kiln_keep(a, round ? BYTES : 0);
        for (int i = 0; i < THREADS; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, work_on_lane, a + i), 0);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        kiln_release(a);
        assert_right();
    }
}

#define WITH_ARRAYS(function) cmocka_unit_test_setup_teardown(function, make_arrays, free_arrays)

int main(void) {
    const struct CMUnitTest tests[] = {WITH_ARRAYS(a_time_loop_crosses_once_each_way),
                                       WITH_ARRAYS(a_range_grows_on_the_device),
                                       WITH_ARRAYS(a_host_statement_moves_only_what_it_touches),
                                       WITH_ARRAYS(freed_memory_is_not_fetched),
                                       WITH_ARRAYS(gaps_belong_to_other_threads),
                                       WITH_ARRAYS(a_callee_shares_only_if_told),
                                       WITH_ARRAYS(kept_ranges_stay),
                                       WITH_ARRAYS(a_value_may_change_back),
                                       WITH_ARRAYS(a_kept_range_stays_though_a_bound_overshoots_it),
                                       WITH_ARRAYS(a_nested_call_leaves_kept_results_on_the_host),
                                       WITH_ARRAYS(misuse_of_kept_ranges_is_an_error),
                                       WITH_ARRAYS(threads_share_an_array)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
