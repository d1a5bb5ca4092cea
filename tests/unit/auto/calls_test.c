/* Real calls on `auto`. The tests run in order: the first ones need a process that has started nothing yet. */
#include "kernels.h"

#include "base/stats.h"
#include "devices/vulkan/vulkan.h"
#include "nests/auto/gpu.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#define UNUSED __attribute__((unused))

enum { COUNT = 1 << 18 };

static float a[COUNT], b[COUNT], sum[COUNT];
static unsigned words[COUNT];

static int thread_count(void) {
    struct stat tasks;
    assert_int_equal(stat("/proc/self/task", &tasks), 0);
    return (int)tasks.st_nlink - 2;
}

static void small_calls_start_nothing(void **state UNUSED) {
    int threads = thread_count(), steps[4];
    for (int i = 0; i < COUNT; i++)
        a[i] = 1.0f / (float)(i + 1), b[i] = (float)i;
    for (int call = 0; call < 2000; call++) {
        add(16, a, b, sum);
        add(400, a, b, sum);
        assert_true(sum[399] == a[399] + b[399]);
        sum[399] = 0;
    }
    collatz(1, 6, steps);
    assert_int_equal(steps[0], 8);
    assert_int_equal(thread_count(), threads);
    assert_null(dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NOLOAD));
}

static void a_sum_keeps_its_bits_from_call_to_call(void **state UNUSED) {
    for (int n = 100; n < COUNT; n *= 3) {
        float first = total(n, a);
        for (int call = 0; call < 300; call++)
            assert_true(total(n, a) == first);
    }
}

static void a_loop_that_turns_out_long_gets_the_cores(void **state UNUSED) {
    static int steps[4096];
    kiln_collect_stats(1);
    collatz(4096, 1 << 30, steps);
    assert_int_equal(steps[0], 30);
    assert_string_equal(kiln_last_call().device, "cpu");
    assert_true(thread_count() > 1);
}

/* The driver at hand, if it is a software one, poses as a card. It is no card, and auto has to find that out. */
static void a_gpu_is_used_timed_and_judged(void **state UNUSED) {
    Device *device;
    assert_int_equal(kiln_vulkan_open(kiln_vulkan_best(), &device), KILN_OK);
    ((DeviceInfo *)kiln_vulkan_info(kiln_vulkan_best()))->kind = DEVICE_DISCRETE;
    Prospect long_nest = {.work = 1e9, .threads = 1e9};
    assert_true(kiln_is_worth_weighing_gpu(&long_nest, 1));

    enum { ROUNDS = 2000 };
    unsigned expected = 0;
    for (int round = 0; round < ROUNDS; round++)
        expected = 3 * expected + 1;
    kiln_collect_stats(1);
    bool has_used_gpu = false;
    for (int call = 0; call < 50 && !has_used_gpu; call++) {
        memset(words, 0, sizeof words);
        churn(COUNT, ROUNDS, words);
        assert_int_equal(words[COUNT - 1], expected);
        assert_non_null(strstr(kiln_stats.choice, " gpu_us="));
        has_used_gpu = strncmp(kiln_last_call().device, "vulkan", strlen("vulkan")) == 0;
    }
    assert_true(has_used_gpu);
    assert_true(kiln_gpu_rates().link != kiln_usual_rates(device->kind).link);

    add(16, a, b, sum);
    assert_string_equal(kiln_last_call().device, "serial");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_calls_start_nothing), cmocka_unit_test(a_loop_that_turns_out_long_gets_the_cores),
        cmocka_unit_test(a_sum_keeps_its_bits_from_call_to_call), cmocka_unit_test(a_gpu_is_used_timed_and_judged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
