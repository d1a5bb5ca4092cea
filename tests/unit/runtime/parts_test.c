/* The runtime's small parts that need no device: settings, careful reads, SPIR-V, the disk cache and layouts.
 */
#include "base/host_memory.h"
#include "base/threads.h"
#include "devices/vulkan/disk_cache.h"
#include "devices/vulkan/internal.h"
#include "nests/stages.h"
#include "support.h"

#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "survey_spirv.h"

static void settings_follow_the_grammar(void **state UNUSED) {
    Setting setting;
    assert_int_equal(kiln_parse_setting("vulkan:12, vulkan,cpu", "it", &setting), KILN_OK);
    assert_int_equal(setting.count, 3);
    assert_true(setting.targets[0].index == 12 && setting.targets[1].index == BEST_DEVICE &&
                setting.targets[2].kind == TARGET_CPU);
    const char *bad[] = {"",     "gpu",  "cpus", "cpu:0", "vulkan:", "vulkan:-1", "vulkan:99999999999",
                         "cpu,", ",cpu", "cpu+"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(kiln_parse_setting(bad[i], "it", &setting), KILN_ERROR_SETTING);
        assert_says(kiln_failure()->text, "not a device setting");
    }
    assert_int_equal(kiln_parse_setting("vulkan:0 + cpu,cpu", "it", &setting), KILN_OK);
    assert_true(setting.count == 3 && !setting.targets[0].joins && setting.targets[1].joins &&
                !setting.targets[2].joins);
    const char *bad_sums[] = {"auto+cpu", "vulkan+serial", "cpu+vulkan+cpu"};
    for (size_t i = 0; i < COUNT_OF(bad_sums); i++) {
        assert_int_equal(kiln_parse_setting(bad_sums[i], "it", &setting), KILN_ERROR_SETTING);
        assert_says(kiln_failure()->text, "joins only");
    }
}

static void sizes_take_units(void **state UNUSED) {
    uint64_t bytes;
    assert_true(kiln_parse_bytes("64M", "it", &bytes) == KILN_OK && bytes == 64 * MIB);
    assert_true(kiln_parse_bytes("3KiB", "it", &bytes) == KILN_OK && bytes == 3 * KIB);
    assert_true(kiln_parse_bytes("1000", "it", &bytes) == KILN_OK && bytes == 1000);
    const char *bad[] = {"", "M", "0", "-1", "1.5G", "64X", "99999999999T"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(kiln_parse_bytes(bad[i], "it", &bytes), KILN_ERROR_SETTING);
}

static bool reads_across_fences(void) {
    size_t count = kiln_page_size();
    uint32_t *words = fenced_words(count), *copy = random_words(count + 20), zeros[10] = {0};
    kiln_read_carefully(copy, span_at(words - 10, (count + 20) * 4));
    bool right = !memcmp(copy, zeros, sizeof zeros) && !memcmp(copy + 10, words, count * 4) &&
                 !memcmp(copy + 10 + count, zeros, sizeof zeros);
    free(copy);
    unmap_fenced(words, count);
    return right;
}

static void unreadable_pages_read_as_zeros(void **state UNUSED) { assert_true(reads_across_fences()); }

static void so_they_do_where_the_system_call_is_forbidden(void **state UNUSED) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    pid_t child = fork();
    if (child == 0)
        _exit(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) ||
              !reads_across_fences());
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void only_changed_bytes_are_stored(void **state UNUSED) {
    char before[] = "aaaaaaaa"
                    "aaaaaaaa"
                    "aaaaaaaa"
                    "aaa",
         host[] = "...........................";
    const char now[] = "aaaaaaaabcdefghiaXaaaaaYaZa";
    kiln_store_changes(host, now, before, strlen(now));
    assert_string_equal(host, "........bcdefghi.X.....Y.Z.");
    assert_string_equal(before, now);
}

static void float_controls_are_added_for_widths_in_use(void **state UNUSED) {
    Module module = {survey_spirv, COUNT_OF(survey_spirv)};
    assert_true(kiln_spirv_is_sound(module));
    assert_false(kiln_spirv_is_sound((Module){survey_spirv, 6}));
    FloatControls offered = {.special_values = 32 + 64, .nearest_even = 32, .subnormals = 64};
    Words once = kiln_spirv_with_float_controls(module, offered);
    assert_int_equal(once.count, module.count + 2 * (2 + 4)); /* two capabilities, and their modes for 32 bits */
    Words twice = kiln_spirv_with_float_controls((Module){once.at, once.count}, offered);
    assert_int_equal(twice.count, once.count);
    free(once.at);
    free(twice.at);
}

static void wide_atomics_in_shared_memory_are_noticed(void **state UNUSED) {
    enum { CAPABILITY = 2 << 16 | 17, INTEGER = 4 << 16 | 21, POINTER = 4 << 16 | 32, SHARED = 4 };
    for (uint32_t capability = 11; capability <= 12; capability++) /* Int64, Int64Atomics */
        for (uint32_t shared_type = 1; shared_type <= 2; shared_type++) {
            uint32_t words[] = {[5] = CAPABILITY, capability, INTEGER, 1,          32, 0, INTEGER, 2, 64, 0,
                                POINTER,          3,          SHARED,  shared_type};
            assert_int_equal(kiln_spirv_may_share_wide_atomics((Module){words, COUNT_OF(words)}),
                             capability == 12 && shared_type == 2);
        }
}

static void a_missing_feature_is_named(void **state UNUSED) {
    enum { FLOAT64 = 10, INT64 = 11 };
    Adapter adapter = {.features.shaderInt64 = VK_TRUE};
    assert_null(kiln_vk_missing_feature(&adapter, INT64));
    assert_string_equal(kiln_vk_missing_feature(&adapter, FLOAT64), "shaderFloat64 (double)");
}

static void the_disk_cache_is_never_misread(void **state UNUSED) {
    char path[PATH_MAX], other[PATH_MAX];
    snprintf(path, sizeof path, "%s/kiln/0000000000000001.pipeline", getenv("XDG_CACHE_HOME"));
    snprintf(other, sizeof other, "%s/kiln/0000000000000002.pipeline", getenv("XDG_CACHE_HOME"));
    size_t size;
    kiln_cache_store(1, "pipeline", 9);
    char *loaded = kiln_cache_load(1, &size);
    assert_true(loaded && size == 9 && strcmp(loaded, "pipeline") == 0);
    free(loaded);
    assert_int_equal(rename(path, other), 0);
    assert_null(kiln_cache_load(2, &size));
    for (off_t kept = 0; kept < 41; kept++) { /* cut short, then padded to its length with zeros */
        kiln_cache_store(1, "pipeline!", 9);
        assert_true(truncate(path, kept) == 0 && !kiln_cache_load(1, &size));
        assert_true(truncate(path, 41) == 0 && !kiln_cache_load(1, &size));
    }
}

static kiln_status lay_out(const kiln_rt_nest *nest, kiln_rt_shape shape, Layout *layout) {
    Device device = {.largest_group = 1024, .shared_bytes = 16384, .loop_limit = 65535};
    return kiln_lay_out(nest, &shape, (Slice){0, (uint64_t)shape.iterations}, &device, (Allowance){0}, layout);
}

static void layouts_respect_the_device(void **state UNUSED) {
    kiln_rt_nest nest = {.file = "f.c", .kernel = {.state_size = 64, .flags = KILN_RT_BATCHED}};
    Layout layout;
    assert_int_equal(lay_out(&nest, (kiln_rt_shape){.iterations = 1 << 24}, &layout), KILN_OK);
    assert_true(layout.variant.group_size == 128 && layout.groups == 1024 && !layout.variant.probe_loops &&
                !layout.variant.wide);
    assert_int_equal(lay_out(&nest, (kiln_rt_shape){.iterations = 1L << 32, .steps = 1000}, &layout), KILN_OK);
    assert_true(layout.items * 1002 < 65535 && !layout.variant.probe_loops && layout.variant.wide);
    assert_int_equal(lay_out(&nest, (kiln_rt_shape){.iterations = 9, .steps = -1}, &layout), KILN_OK);
    assert_true(layout.variant.probe_loops);
    nest.kernel.state_size = 10000;
    assert_int_equal(lay_out(&nest, (kiln_rt_shape){.iterations = 9}, &layout), KILN_ERROR_UNSUPPORTED);
}

static void *measure_stack(void *bytes) {
    *(uint64_t *)bytes = span_size(kiln_stack());
    return NULL;
}

static void threads_have_the_main_threads_stack(void **state UNUSED) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_STACK, &before), 0);
    struct rlimit raised = {min_u64(before.rlim_max, 64 * MIB), before.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_STACK, &raised), 0);
    pthread_t thread;
    uint64_t bytes = 0;
    assert_int_equal(kiln_start_thread(&thread, measure_stack, &bytes), 0);
    pthread_join(thread, NULL);
    setrlimit(RLIMIT_STACK, &before);
    assert_true(bytes >= raised.rlim_cur);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(settings_follow_the_grammar),
                                       TEST(sizes_take_units),
                                       TEST(unreadable_pages_read_as_zeros),
                                       TEST(so_they_do_where_the_system_call_is_forbidden),
                                       TEST(only_changed_bytes_are_stored),
                                       TEST(float_controls_are_added_for_widths_in_use),
                                       TEST(wide_atomics_in_shared_memory_are_noticed),
                                       TEST(a_missing_feature_is_named),
                                       TEST(the_disk_cache_is_never_misread),
                                       TEST(layouts_respect_the_device),
                                       TEST(threads_have_the_main_threads_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
