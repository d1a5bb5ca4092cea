/* Indexes beyond 2^32 in a sparse mapping of 6 GiB, and kernels that run long. The devices have 8 MiB. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <kiln.h>
#include <pthread.h>
#include <sys/mman.h>

#define GIB (1L << 30)
#define LENGTH (6 * GIB)

static const char *const devices[] = {"cpu", "vulkan", "vulkan+cpu"};
enum { DEVICES = sizeof devices / sizeof *devices };

KILN_COMPUTE static long stamp(long first, long end, unsigned char *x) {
    long sum = 0;
    for (long i = first; i < end; i++) {
        x[i] += (unsigned char)(i ^ i >> 31);
        sum += i;
    }
    return sum;
}

KILN_COMPUTE static void number_slots(int count, long stride, unsigned char *x) {
    for (int i = 0; i < count; i++)
        x[i * stride] += (unsigned char)i;
}

KILN_KERNEL static void number_tiles(long stride, unsigned char *x) {
    x[kiln_group_id(0) * stride + kiln_local_id(0)] += (unsigned char)kiln_group_id(0);
}

static int map_array(void **state) {
    *state = mmap(NULL, LENGTH, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*state == MAP_FAILED)
        return 1;
    madvise(*state, LENGTH, MADV_NOHUGEPAGE);
    return 0;
}

static int unmap_array(void **state) { return munmap(*state, LENGTH); }

static void counters_pass_two_and_four_billion(void **state) {
    enum { REACH = 50000 };
    unsigned char *x = *state;
    for (long middle = 2 * GIB; middle <= 4 * GIB; middle *= 2) {
        for (int d = 0; d < DEVICES; d++) {
            kiln_use_device(devices[d]);
            assert_int_equal(stamp(middle - REACH, middle + REACH + 1, x), (2 * REACH + 1) * middle);
            assert_int_equal(kiln_last_call().threads, 2 * REACH + 1);
        }
        for (long i = middle - REACH; i <= middle + REACH; i++)
            assert_int_equal(x[i], (unsigned char)(DEVICES * (i ^ i >> 31)));
    }
}

static void one_kernel_spans_six_gibibytes(void **state) {
    enum { SLOTS = 97, TILE = 8 };
    const long stride = LENGTH / SLOTS;
    unsigned char *x = *state;
    for (int d = 0; d < DEVICES; d++) {
        kiln_use_device(devices[d]);
        number_slots(SLOTS, stride, x);
        assert_int_equal(kiln_last_call().threads, SLOTS);
        KILN_LAUNCH(number_tiles(stride, x + 1), .groups = {SLOTS}, .threads = {TILE});
        assert_in_range(kiln_last_call().peak_bytes, d > 0, 8 << 20);
    }
    for (int i = 0; i < SLOTS; i++)
        for (int k = 0; k <= TILE + 1; k++)
            assert_int_equal(x[i * stride + k], k <= TILE ? (unsigned char)(DEVICES * i) : 0);
}

KILN_COMPUTE static unsigned churn(long n) {
    unsigned all = 0;
    for (long i = 0; i < n; i++) {
        unsigned h = (unsigned)i;
        for (int k = 0; k < 200; k++)
            h = (h ^ h >> 15) * 0x2c1b3c6d + 1;
        all ^= h;
    }
    return all;
}

typedef struct {
    pthread_t caller;
    int reports, faults;
    kiln_progress latest;
} Watch;

static void watch_progress(const kiln_progress *progress, void *user) {
    Watch *watch = user;
    watch->faults += progress->done <= watch->latest.done || !pthread_equal(pthread_self(), watch->caller);
    watch->latest = *progress;
    watch->reports++;
}

/* The work grows until it is long on this machine. On Vulkan, a report shows that a kernel was cut into rounds. */
static void long_kernels_report_their_progress(void **state) {
    (void)state;
    for (int d = 0; d < DEVICES; d++) {
        Watch watch = {0};
        kiln_use_device(devices[d]);
        kiln_on_progress(watch_progress, &watch);
        long n = 1 << 17;
        while (watch.reports == 0 && n < 1L << 32) {
            watch = (Watch){.caller = pthread_self()};
            churn(n *= 2);
        }
        kiln_on_progress(NULL, NULL);
        assert_true(watch.reports >= 2 && watch.faults == 0);
        assert_true(watch.latest.done == n && watch.latest.total == n);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(counters_pass_two_and_four_billion, map_array, unmap_array),
        cmocka_unit_test_setup_teardown(one_kernel_spans_six_gibibytes, map_array, unmap_array),
        cmocka_unit_test(long_kernels_report_their_progress)};
    kiln_collect_stats(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
