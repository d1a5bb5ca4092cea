/* Settings, sites, errors, jumps and the trace. What reads the environment or exits runs in a new process. */
#include "calls/frames.h"
#include "support.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 100000 };

static uint32_t words[N];
static char output[4096];

static int thread_count(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    if (tasks)
        closedir(tasks);
    return count;
}

static int run_scenario(const char *name) {
    kiln_rt_site("map", "main.c", 31, 0);
    if (strcmp(name, "small") == 0) {
        call_map(dense_map(words, words, 16));
        return thread_count() != 1 || dlopen("libvulkan.so.1", RTLD_NOW | RTLD_NOLOAD) ? 2 : 0;
    }
    call_map(dense_map(words, words + (strcmp(name, "overlap") == 0), N - 1));
    return (int)kiln_fetch(words, 4);
}

/* Gives the exit status, and leaves standard error in `output`. */
static int spawn(const char *scenario, const char *const *variables) {
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        for (; *variables; variables++)
            putenv((char *)*variables);
        execl("/proc/self/exe", "calls_test", scenario, NULL);
        _exit(3);
    }
    close(ends[1]);
    size_t size = 0;
    for (ssize_t got; (got = read(ends[0], output + size, sizeof output - 1 - size)) > 0;)
        size += (size_t)got;
    output[size] = '\0';
    close(ends[0]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}
#define SPAWN(scenario, ...) spawn(scenario, (const char *[]){__VA_ARGS__, NULL})

static void the_trace_has_the_interface_s_fields(void **state UNUSED) {
    assert_int_equal(SPAWN("large", "KILN_TRACE=1", "KILN_DEVICE=vulkan:0", "KILN_MEMORY=copy"), 0);
    assert_says(output,
                "kiln: call=map site=main.c:31 device=vulkan:0 kernels=1 threads=99999 up=399996 down=399996 peak=");
    assert_says(output, " pipelines=1 ");
    assert_says(output, "\nkiln: data=fetch up=0 down=0\n");
    assert_int_equal(SPAWN("overlap", "KILN_TRACE=1", "KILN_DEVICE=cpu"), 0);
    assert_says(output, "device=serial kernels=0 ");
    assert_says(output, " why=overlap\n");
    assert_int_equal(SPAWN("large", "KILN_TRACE=1"), 0);
    assert_says(output, "device=cpu ");
}

static void a_small_call_starts_neither_vulkan_nor_a_thread(void **state UNUSED) {
    assert_int_equal(SPAWN("small", "KILN_DEVICE=auto"), 0);
    assert_string_equal(output, "");
}

static void assert_one_error(int status, const char *words_in_it) {
    assert_int_equal(status, 1);
    assert_says(output, "kiln: error: main.c:31: ");
    assert_says(output, words_in_it);
    assert_ptr_equal(strchr(output, '\n'), output + strlen(output) - 1);
}

static void a_bad_environment_gives_one_error(void **state UNUSED) {
    assert_one_error(SPAWN("small", "KILN_DEVICE=gpu"), "KILN_DEVICE is 'gpu'");
    assert_one_error(SPAWN("small", "KILN_MEMORY=fast"), "KILN_MEMORY is 'fast'");
    assert_one_error(SPAWN("small", "KILN_MEMORY_LIMIT=lots"), "KILN_MEMORY_LIMIT is 'lots'");
    assert_one_error(SPAWN("small", "KILN_DEVICE=vulkan:99"), "no such device: vulkan:99");
    assert_one_error(SPAWN("large", "KILN_DEVICE=vulkan", "KILN_MEMORY=copy", "KILN_MEMORY_LIMIT=4K"),
                     "out of device memory");
    assert_one_error(SPAWN("small", "KILN_DEVICE=vulkan", "VK_ICD_FILENAMES=/dev/null", "VK_DRIVER_FILES=/dev/null",
                           "VK_LOADER_DEBUG=none"),
                     "no Vulkan driver");
    assert_int_equal(
        SPAWN("large", "KILN_DEVICE=vulkan,cpu", "VK_ICD_FILENAMES=/dev/null", "VK_DRIVER_FILES=/dev/null"), 0);
}

static void a_launch_overrides_the_thread_s_device(void **state UNUSED) {
    assert_int_equal(KILN_LAUNCH(call_map(dense_map(words, words, 10)), .device = "vulkan:99,cpu"), KILN_OK);
    assert_ran_on("cpu");
    assert_int_equal(KILN_LAUNCH(call_map(dense_map(words, words, 10))), KILN_OK);
    assert_ran_on("vulkan");
    assert_int_equal(kiln_use_device("cuda"), KILN_ERROR_SETTING);
    assert_error_says("calls_test.c:");
}

static void three_calls(void) {
    for (int i = 0; i < 3; i++)
        assert_int_equal(call_map(dense_map(words, words, 10)), KILN_RT_FAILED);
}

static void a_failed_launch_refuses_the_rest_of_its_work(void **state UNUSED) {
    uint32_t before = words[0];
    assert_int_equal(KILN_LAUNCH(three_calls(), .device = "vulkan:99"), KILN_ERROR_NO_DEVICE);
    assert_error_says("calls_test.c:");
    assert_int_equal(KILN_LAUNCH(three_calls(), .device = "nothing"), KILN_ERROR_SETTING);
    assert_int_equal(error_count, 2);
    assert_int_equal(words[0], before);
    assert_int_equal(KILN_LAUNCH(call_map(dense_map(words, words, 10))), KILN_OK);
}

static int line_of_site(void) {
    COMPUTE_BODY("f");
    return top_frame()->site.line;
}

static void sites_reach_their_own_calls(void **state UNUSED) {
    kiln_rt_site("f", "a.c", 10, 0);
    kiln_rt_site("f", "a.c", 20, 0);
    kiln_rt_site("untranslated", "a.c", 30, 0);
    assert_int_equal(line_of_site(), 20);
    {
        COMPUTE_BODY("g");
        assert_int_equal(line_of_site(), 1);
        kiln_rt_site("f", "a.c", 40, 1);
    }
    assert_int_equal(line_of_site(), 10);
    assert_int_equal(line_of_site(), 1);
}

static jmp_buf escape;

static void jump_out(kiln_status status UNUSED, const char *message UNUSED, void *user UNUSED) { longjmp(escape, 1); }

__attribute__((noinline)) static void compute_then_jump(void) {
    COMPUTE_BODY("jumps");
    run_map(dense_map(words, words, 10));
    kiln_rt_host_anywhere();
    longjmp(escape, 1);
}

static void calls_go_on_after_a_longjmp(void **state UNUSED) {
    for (volatile int round = 0; round < 3; round++)
        if (!setjmp(escape))
            KILN_LAUNCH(compute_then_jump(), .device = "cpu");
    kiln_on_error(jump_out, NULL);
    if (!setjmp(escape)) {
        KILN_LAUNCH(call_map(dense_map(words, words, 10)), .device = "vulkan:99");
        fail();
    }
    call_map(dense_map(words, words, 77));
    assert_ran_on("vulkan");
    assert_int_equal(kiln_last_call().threads, 77);
}

static void the_cpu_device_survives_a_fork(void **state UNUSED) {
    kiln_use_device("cpu");
    call_map(dense_map(words, words, N));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(call_map(dense_map(words, words, N)) != KILN_RT_DONE);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TEST(the_trace_has_the_interface_s_fields),
                                       TEST(a_small_call_starts_neither_vulkan_nor_a_thread),
                                       TEST(a_bad_environment_gives_one_error),
                                       TEST(the_cpu_device_survives_a_fork),
                                       TEST(a_launch_overrides_the_thread_s_device),
                                       TEST(a_failed_launch_refuses_the_rest_of_its_work),
                                       TEST(sites_reach_their_own_calls),
                                       TEST(calls_go_on_after_a_longjmp)};
    return argc > 1 ? run_scenario(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
