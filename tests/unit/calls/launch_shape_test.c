/* What a grid kernel learns of its launch, and the shapes that are refused. */
#include <kiln/abi.h>
#include <kiln/control.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static char last_error[2048], shape[128];

static void record_error(kiln_status status, const char *message, void *user) {
    (void)status, (void)user;
    snprintf(last_error, sizeof last_error, "%s", message);
}

static void kernel(void) {
    static const kiln_rt_function function = {KILN_ABI_VERSION, "kernel", "kernel.c", 1};
    kiln_rt_call call __attribute__((cleanup(kiln_rt_end)));
    kiln_rt_begin(&call, &function);
    kiln_i32 g[3], t[3];
    shape[0] = '\0';
    if (kiln_rt_launch_shape(g, t))
        snprintf(shape, sizeof shape, "%d %d %d, %d %d %d", g[0], g[1], g[2], t[0], t[1], t[2]);
}

static void caller(void) {
    static const kiln_rt_function function = {KILN_ABI_VERSION, "caller", "kernel.c", 2};
    kiln_rt_call call __attribute__((cleanup(kiln_rt_end)));
    kiln_rt_begin(&call, &function);
    kiln_rt_site("kernel", "launch_shape_test.c", 1000, 1);
    kernel();
}

static void check_refusal(kiln_status status, int line, const char *words) {
    char place[64];
    snprintf(place, sizeof place, "launch_shape_test.c:%d: ", line);
    if (status == KILN_OK || shape[0] || !strstr(last_error, place) || !strstr(last_error, words))
        fail_msg("status %d, shape '%s', and '%s' or '%s' is not in '%s'", status, shape, place, words, last_error);
}
#define assert_refused(words, ...) check_refusal(KILN_LAUNCH(__VA_ARGS__), __LINE__, words)
#define assert_shape(expected, ...)                                                                                    \
    do {                                                                                                               \
        assert_int_equal(KILN_LAUNCH(kernel(), __VA_ARGS__), KILN_OK);                                                 \
        assert_string_equal(shape, expected);                                                                          \
    } while (0)

static void dimensions_left_out_are_one(void **state) {
    (void)state;
    assert_shape("7 1 1, 1024 1 1", .groups = {7}, .threads = {1024});
    assert_shape("7 1 3, 4 5 1", .groups = {7, 0, 3}, .threads = {4, 5});
    assert_shape("2097152 1 1, 1024 1 1", .groups = {1 << 21}, .threads = {1024});
}

static void no_groups_is_nothing_to_do(void **state) {
    (void)state;
    assert_shape("0 9 1, 64 1 1", .groups = {0, 9}, .threads = {64});
    assert_shape("0 1 1, 1 1 1", .groups = {0}, .threads = {0});
}

static void bad_shapes_are_refused(void **state) {
    (void)state;
    assert_refused(".groups is -2 in dimension 1", kernel(), .groups = {1, -2}, .threads = {1});
    assert_refused(".threads is -1", kernel(), .groups = {1}, .threads = {-1});
    assert_refused("no threads", kernel(), .groups = {1});
    assert_refused("needs a shape", kernel(), .threads = {8});
    assert_refused("needs a shape", kernel());
    assert_refused("1089 threads in a group, and the limit is 1024", kernel(), .groups = {1}, .threads = {33, 33});
    assert_refused("limit is 1024", kernel(), .groups = {1}, .threads = {1 << 30, 1 << 30, 16});
    assert_refused("largest int", kernel(), .groups = {(1 << 21) + 1}, .threads = {1024});
    assert_refused("2^63", kernel(), .groups = {INT_MAX, INT_MAX, INT_MAX}, .threads = {1});
}

static void the_shape_is_only_for_the_launched_call(void **state) {
    (void)state;
    check_refusal(KILN_LAUNCH(caller(), .groups = {1}, .threads = {1}), 1000, "outside a launch");
}

int main(void) {
    kiln_on_error(record_error, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dimensions_left_out_are_one), cmocka_unit_test(no_groups_is_nothing_to_do),
        cmocka_unit_test(bad_shapes_are_refused), cmocka_unit_test(the_shape_is_only_for_the_launched_call)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
