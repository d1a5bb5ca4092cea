/* Under KILN_MEMORY_LIMIT=1M. */
#include "support.h"

enum { LIMIT = 1 << 20, N = 100000, BYTES = 4 * N, ARRAYS = 5 };

static void step(uint32_t *const *arrays, uint32_t *const *plain, int round) {
    int from = round % ARRAYS, to = (round + 1) % ARRAYS;
    assert_int_equal(call_map(dense_map(arrays[from], arrays[to], N)), KILN_RT_DONE);
    assert_ran_on("vulkan");
    assert_in_range(kiln_last_call().peak_bytes, 2 * BYTES, LIMIT);
    Map map = dense_map(plain[from], plain[to], N);
    map_in_plain_c(&map);
}

static void kept_ranges_make_room_for_each_other(void **state UNUSED) {
    uint32_t *arrays[ARRAYS], *plain[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = random_words(N);
        plain[i] = copy_of(arrays[i], N);
        kiln_keep(arrays[i], BYTES);
    }
    for (int round = 0; round < 12; round++) {
        step(arrays, plain, round);
        assert_int_equal(kiln_last_call().up_bytes,
                         round == 0 ? BYTES : 0); /* the latest result is never the one to go */
    }
    for (int i = 0; i < ARRAYS; i++) {
        kiln_release(arrays[i]);
        assert_true(memcmp(arrays[i], plain[i], BYTES) == 0);
        free(arrays[i]);
        free(plain[i]);
    }
}

static void only_what_a_kernel_touches_must_fit(void **state UNUSED) {
    enum { ALL = 10 * N };
    uint32_t *words = random_words(ALL), *plain = copy_of(words, ALL);
    kiln_keep(words, ALL * sizeof *words);
    assert_int_equal(KILN_LAUNCH(call_map(dense_map(words, words, ALL))), KILN_ERROR_OUT_OF_MEMORY);
    assert_error_says("out of device memory");
    assert_error_says("1048576 are available");
    assert_int_equal(KILN_LAUNCH(call_map(dense_map(words, words + N, N))), KILN_OK);
    assert_ran_on("vulkan");
    assert_int_equal(KILN_LAUNCH(call_map(dense_map(words, words, ALL)), .device = "vulkan,cpu"), KILN_OK);
    assert_ran_on("cpu");
    kiln_release(words);
    Map first = dense_map(plain, plain + N, N), second = dense_map(plain, plain, ALL);
    map_in_plain_c(&first);
    map_in_plain_c(&second);
    assert_true(memcmp(words, plain, ALL * sizeof *words) == 0);
    free(words);
    free(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(kept_ranges_make_room_for_each_other),
                                       TEST(only_what_a_kernel_touches_must_fit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
