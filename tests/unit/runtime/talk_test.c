/* Grids, printing, failures, stacks and workspaces, on Vulkan and on the CPU. */
#include "support.h"
#include "talk.h"

#include "base/settings.h"

#include <kiln/scale.h>

#define ON_EACH_DEVICE(device)                                                                                         \
    for (const char *const *each = (const char *const[]){"vulkan", "cpu", NULL}, *device; (device = *each); each++)

/* Compares what it prints with plain C, and unless it fails, what it computes. */
static kiln_status check(Talk talk, const char *device) {
    Talk plain = talk;
    talk.words = random_words(talk.count);
    plain.words = copy_of(talk.words, talk.count);
    char *printed, *expected = talk_in_plain_c(plain);
    kiln_status status = launch_talk(talk, device, &printed);
    if (status == KILN_OK || talk.fail_from < talk.count)
        assert_true(strcmp(printed, expected) == 0);
    if (status == KILN_OK)
        assert_true(memcmp(talk.words, plain.words, talk.count * sizeof *talk.words) == 0);
    free(printed);
    free(expected);
    free(talk.words);
    free(plain.words);
    return status;
}

static void check_runs(Talk talk, const char *device) {
    if (check(talk, device) != KILN_OK)
        fail_msg("%s", last_error);
    assert_ran_on(device);
}

static Talk grid_of(uint32_t groups, uint32_t threads) {
    Talk talk = talk_on(NULL, groups * threads);
    talk.threads = threads;
    talk.salt = 7;
    return talk;
}

static void grids_take_any_shape(void **state UNUSED) {
    ON_EACH_DEVICE(device) {
        check_runs(grid_of(5, 1000), device);
        assert_int_equal(kiln_last_call().threads, 5000);
        check_runs(grid_of(70001, 1), device);
    }
    Talk talk = grid_of(9, 1000);
    check_runs(talk, "vulkan");
    assert_int_equal(kiln_last_call().pipelines, 0);
    talk.salt++;
    check_runs(talk, "vulkan");
    assert_int_equal(kiln_last_call().pipelines, 1);
}

static void grids_never_go_back_to_the_host(void **state UNUSED) {
    check_runs(grid_of(100, 33), "serial");
    assert_int_equal(check(grid_of(1, 3), "auto"), KILN_OK);
    assert_ran_on("cpu");
    assert_int_equal(check(grid_of(0, 3), "vulkan"), KILN_OK);
    Talk talk = grid_of(100, 33);
    talk.wraps = true;
    check_runs(talk, "cpu");
    assert_int_equal(check(talk, "vulkan"), KILN_ERROR_RANGE);
    assert_error_says("is unknown");
    assert_int_equal(check(talk, "vulkan,cpu"), KILN_OK);
}

static void oversized_groups_are_refused(void **state UNUSED) {
    ON_EACH_DEVICE(device) {
        assert_int_equal(check(grid_of(1, 1025), device), KILN_ERROR_LIMIT);
        assert_error_says("1025 threads in a group, and the limit is 1024");
    }
    Talk talk = grid_of(1, 8);
    talk.shared_bytes = 1 << 20;
    assert_int_equal(check(talk, "vulkan"), KILN_ERROR_LIMIT);
    assert_error_says("1048576 bytes of shared memory");
    assert_error_says("runtime/talk.c:"); /* the launch, not the kernel */
}

static void lines_come_once_and_in_order(void **state UNUSED) {
    ON_EACH_DEVICE(device) {
        Talk sparse = talk_on(NULL, 30011), dense = sparse, single = talk_on(NULL, 1), grid = grid_of(100, 33);
        sparse.print_every = 97;
        sparse.lines = 3;
        dense.print_every = single.print_every = grid.print_every = 1;
        single.lines = 1500;
        check_runs(sparse, device);
        check_runs(dense, device);
        assert_true((uint64_t)kiln_last_call().peak_bytes <= kiln_environment()->memory_limit);
        check_runs(single, device);
        check_runs(grid, device);
    }
}

static void a_rerun_starts_from_the_results_on_the_device(void **state UNUSED) {
    enum { N = 9000 };
    uint32_t *words = random_words(N), *plain = copy_of(words, N);
    kiln_keep(words, N * sizeof *words);
    for (uint32_t print_every = 0; print_every < 3; print_every++) {
        Talk talk = grid_of(N / 100, 100);
        talk.print_every = print_every % 2;
        talk.lines = 2;
        talk.words = plain;
        char *printed, *expected = talk_in_plain_c(talk);
        talk.words = words;
        assert_int_equal(launch_talk(talk, "vulkan", &printed), KILN_OK);
        assert_true(strcmp(printed, expected) == 0);
        free(printed);
        free(expected);
    }
    kiln_release(words);
    assert_true(memcmp(words, plain, N * sizeof *words) == 0);
    free(words);
    free(plain);
}

static void the_lowest_failure_is_reported(void **state UNUSED) {
    Talk talk = talk_on(NULL, 30011), grid = grid_of(100, 33);
    talk.print_every = 5;
    talk.fail_from = 12345;
    grid.fail_from = 70;
    ON_EACH_DEVICE(device) {
        assert_int_equal(check(talk, device), KILN_ERROR_KERNEL);
        assert_string_equal(last_error,
                            "talk.c:9: 12345 is too large, in iteration 12345 of the loop at line 5; use less");
        assert_int_equal(check(grid, device), KILN_ERROR_KERNEL);
        assert_error_says("in thread 4 of group 2");
    }
    assert_int_equal(check(talk, "vulkan,cpu"), KILN_ERROR_KERNEL);
    assert_null(strstr(kiln_last_call().device, "cpu"));
}

static void stacks_grow_unless_their_size_is_set(void **state UNUSED) {
    bool has_room = kiln_environment()->memory_limit == UINT64_MAX;
    Talk talk = talk_on(NULL, 5000), grid = grid_of(30, 3);
    talk.depth = has_room ? 5 << 20 : 30000;
    grid.depth = 20000;
    ON_EACH_DEVICE(device) {
        check_runs(talk, device);
        assert_true(kiln_last_call().peak_bytes < 600 << 20);
        check_runs(grid, device);
        kiln_set_stack_size(4096);
        assert_int_equal(check(grid, device), KILN_ERROR_KERNEL);
        assert_error_says("talk.c:10: stack overflow: the thread's 4096 bytes");
        assert_error_says("KILN_STACK_SIZE");
        kiln_set_stack_size(0);
        Talk endless = talk;
        endless.depth = 9 << 20;
        assert_int_not_equal(check(endless, device), KILN_OK);
        assert_error_says("stack overflow");
    }
}

static void a_workspace_starts_as_zeros(void **state UNUSED) {
    Talk talk = talk_on(NULL, 3001);
    talk.has_workspace = true;
    ON_EACH_DEVICE(device) {
        check_runs(talk, device);
        check_runs(talk, device);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(grids_take_any_shape),
                                       TEST(grids_never_go_back_to_the_host),
                                       TEST(oversized_groups_are_refused),
                                       TEST(lines_come_once_and_in_order),
                                       TEST(a_rerun_starts_from_the_results_on_the_device),
                                       TEST(the_lowest_failure_is_reported),
                                       TEST(stacks_grow_unless_their_size_is_set),
                                       TEST(a_workspace_starts_as_zeros)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
