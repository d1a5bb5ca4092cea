/* Two Vulkan devices: sharing a nest with the CPU, passing kept data, and each driven by a thread of its own. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <kiln.h>
#include <pthread.h>
#include <string.h>

enum { N = 100003, BINS = 64, TABLE = 1024, ROUNDS = 10 };

KILN_COMPUTE static unsigned substitute(int n, const unsigned *table, unsigned *x, int *bins) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++) {
        x[i] = x[i] * 5 + table[(x[i] >> 7) % TABLE];
        bins[i * 7 % BINS] += (int)(x[i] & 15);
        sum += x[i];
    }
    return sum;
}

typedef struct {
    unsigned x[N], sum;
    int bins[BINS];
} Data;

static unsigned table[TABLE];
static Data expected, data[2];

static void run_round(Data *own) { own->sum += substitute(N, table, own->x, own->bins); }

static int start_anew(void **state) {
    (void)state;
    memset(&expected, 0, sizeof expected);
    for (unsigned i = 0; i < N; i++)
        expected.x[i] = table[i % TABLE] = i * 2654435761u;
    data[0] = data[1] = expected;
    kiln_use_device("serial");
    for (int round = 0; round < ROUNDS; round++)
        run_round(&expected);
    return 0;
}

static void all_devices_share_a_nest(void **state) {
    (void)state;
    kiln_use_device("vulkan:0+vulkan:1+cpu");
    for (int round = 0; round < ROUNDS; round++) {
        run_round(data);
        kiln_call_stats call = kiln_last_call();
        assert_true(strstr(call.device, "vulkan:0") && strstr(call.device, "vulkan:1") && strstr(call.device, "cpu"));
    }
    assert_memory_equal(data, &expected, sizeof expected);
}

static void kept_data_follows_the_work(void **state) {
    (void)state;
    static const char *const settings[] = {"vulkan:0", "vulkan:1", "vulkan:1+vulkan:0", "vulkan:1", "cpu"};
    kiln_keep(data->x, sizeof data->x);
    kiln_keep(data->bins, sizeof data->bins);
    for (int round = 0; round < ROUNDS; round++) {
        kiln_use_device(settings[round % 5]);
        run_round(data);
        assert_int_equal(strlen(kiln_last_call().device), strlen(settings[round % 5]));
    }
    kiln_release(data->x);
    kiln_release(data->bins);
    assert_memory_equal(data, &expected, sizeof expected);
}

/* Gives null if a call ran elsewhere. */
static void *drive_own_device(void *own) {
    const char *device = own == data ? "vulkan:0" : "vulkan:1";
    int strays = 0;
    kiln_use_device(device);
    kiln_collect_stats(1);
    for (int round = 0; round < ROUNDS; round++) {
        run_round(own);
        strays += strcmp(kiln_last_call().device, device) != 0;
    }
    return strays ? NULL : own;
}

/* Both want the kept table. */
static void each_thread_drives_its_own(void **state) {
    (void)state;
    pthread_t threads[2];
    kiln_keep(table, sizeof table);
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, drive_own_device, &data[i]), 0);
    for (int i = 0; i < 2; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
        assert_memory_equal(&data[i], &expected, sizeof expected);
    }
    kiln_release(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup(all_devices_share_a_nest, start_anew),
                                       cmocka_unit_test_setup(kept_data_follows_the_work, start_anew),
                                       cmocka_unit_test_setup(each_thread_drives_its_own, start_anew)};
    kiln_collect_stats(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
