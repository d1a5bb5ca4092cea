/* What generated code calls while it derives a footprint: peeks, scans and extents. */
#include "base/base.h"
#include "support.h"

static const kiln_rt_access index_access = {"index", 1, KILN_RT_READ, 0, -1};

static void assert_scan(kiln_rt_box box, int size, int is_signed, kiln_i64 least, kiln_i64 greatest) {
    kiln_i64 low, high;
    assert_true(kiln_rt_scan(&index_access, &box, 0, size, is_signed, &low, &high));
    assert_int_equal(low, least);
    assert_int_equal(high, greatest);
}

static void scans_follow_type_and_stride(void **state UNUSED) {
    int16_t values[] = {5, -300, 9, 1000, -2, 7};
    assert_scan(box_of(KILN_RT_EXACTLY, values, 2, 6), 2, 1, -300, 1000);
    assert_scan(box_of(KILN_RT_EXACTLY, values, 2, 6), 2, 0, 5, 65534);
    assert_scan(box_of(KILN_RT_EXACTLY, values, 2, 0), 2, 1, 0, 0);
    kiln_rt_box backwards = box_of(KILN_RT_WITHIN, values + 4, 2, 3);
    backwards.axes[1].stride = -4;
    assert_scan(backwards, 2, 1, -2, 9);

    kiln_i64 low, high;
    uint64_t huge = UINT64_MAX;
    kiln_rt_box too_large = box_of(KILN_RT_EXACTLY, &huge, 8, 1), unbounded = box_of(KILN_RT_AROUND, values, 2, 1);
    assert_false(kiln_rt_scan(&index_access, &too_large, 0, 8, 0, &low, &high));
    assert_false(kiln_rt_scan(&index_access, &unbounded, 0, 2, 1, &low, &high));
}

static void scans_and_peeks_pass_over_what_cannot_be_read(void **state UNUSED) {
    enum { N = 65536 };
    uint32_t *words = fenced_words(N);
    for (uint32_t i = 0; i < N; i++)
        words[i] = i + 10;
    assert_scan(box_of(KILN_RT_WITHIN, words - 100, 4, N + 200), 4, 0, 10, N + 9);
    uint32_t pair[2];
    kiln_rt_peek(pair, words + N - 1, sizeof pair);
    assert_true(pair[0] == N + 9 && pair[1] == 0);
    kiln_rt_peek(pair, NULL, sizeof pair);
    assert_int_equal(pair[0], 0);
    kiln_rt_poke(words + N, pair, sizeof pair); /* equal to what a peek gives, so nothing is stored */
    {
        COMPUTE_BODY("end"); /* a remembered scan ends with a call */
    }
    unmap_fenced(words, N);
}

static void a_remembered_scan_ends_when_its_bytes_change(void **state UNUSED) {
    enum { N = 4096 };
    static uint32_t index[N], source[N];
    kiln_rt_box box = box_of(KILN_RT_EXACTLY, index, 4, N);
    Map copy = dense_map(source, index, N);
    copy.steps = 0;
    for (int kept = 0; kept < 2; kept++) {
        memset(index, 0, sizeof index);
        kiln_keep(index, kept ? sizeof index : 0);
        {
            COMPUTE_BODY("gather");
            assert_scan(box, 4, 0, 0, 0);
            touch_on_host(index + 9, 1, true);
            index[9] = 4;
            assert_scan(box, 4, 0, 0, 4);
            source[3] = 8;
            run_map(copy);
            assert_scan(box, 4, 0, 0, 8);
        }
        index[1] = 12;
        COMPUTE_BODY("gather");
        assert_scan(box, 4, 0, 0, kept ? 8 : 12);
        kiln_changed(index + 1, 4);
        assert_scan(box, 4, 0, 0, 12);
        kiln_release(index);
    }
}

static kiln_i64 extent_end(const char *pointer) {
    kiln_rt_box box = {.pointer = pointer};
    return kiln_rt_find_extent(&box) ? box.end : -1;
}

static void extents_end_with_their_function(void **state UNUSED) {
    static char bytes[100];
    kiln_rt_declare_extent(bytes, 100);
    assert_int_equal(extent_end(bytes), -1);
    COMPUTE_BODY("outer");
    kiln_rt_declare_extent(bytes, 80);
    kiln_rt_declare_extent(bytes, 50);
    assert_int_equal(extent_end(bytes + 10), 40);
    assert_int_equal(extent_end(bytes + 50), -1);
    kiln_rt_call inner;
    kiln_rt_begin(&inner, &function);
    kiln_rt_declare_extent(bytes, 20);
    assert_int_equal(extent_end(bytes + 10), 10);
    kiln_rt_declare_extent(bytes + 5, 90);
    assert_int_equal(extent_end(bytes + 10), 85);
    kiln_rt_end(&inner);
    assert_int_equal(extent_end(bytes + 10), 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(scans_follow_type_and_stride), TEST(scans_and_peeks_pass_over_what_cannot_be_read),
        TEST(a_remembered_scan_ends_when_its_bytes_change), TEST(extents_end_with_their_function)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
