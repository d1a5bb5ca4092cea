/* Span sets, lattices and the overlap search, against brute force. */
#include "geometry/overlap.h"
#include "support.h"

enum { SPACE = 2048, CENTRE = SPACE / 2, SET_SPACE = 200 };

static Span random_span(void) {
    Address begin = (Address)random_between(0, SET_SPACE - 12);
    return (Span){begin, begin + (Address)random_between(0, 12)};
}

static void mark(bool *bits, Span span, bool value) {
    for (Address at = span.begin; at < span.end; at++)
        bits[at] = value;
}

static void assert_same_set(const Spans *set, const bool *bits) {
    for (Address at = 0; at < SET_SPACE; at++)
        assert_int_equal(kiln_spans_hold(set, (Span){at, at + 1}), bits[at]);
    for (size_t i = 0; i < set->count; i++)
        assert_true(!span_is_empty(set->at[i]) && (i == 0 || set->at[i - 1].end < set->at[i].begin));
}

static void span_sets_match_bitmaps(void **state UNUSED) {
    Spans set = {0};
    bool bits[SET_SPACE] = {0};
    for (int round = 0; round < 3000; round++) {
        bool adds = random_between(0, 1);
        Span within = adds && round % 2 ? span_hull(random_span(), random_span()) : EVERYWHERE;
        Spans other = {0};
        for (int count = random_between(0, 10); count > 0; count--) {
            PUSH(other, random_span());
            mark(bits, span_common(other.at[other.count - 1], within), adds);
        }
        kiln_spans_tidy(&other);
        if (adds)
            kiln_spans_add_all(&set, &other, within);
        else
            kiln_spans_remove_all(&set, &other);
        assert_same_set(&set, bits);
        kiln_spans_free(&other);
    }
    kiln_spans_free(&set);
}

static kiln_rt_box random_box(void) {
    kiln_rt_box box = {.axis_count = random_between(1, 4), .axes = {{1, 0, random_between(0, 3)}}};
    for (int k = 1; k < box.axis_count; k++) {
        int low = random_between(-2, 1);
        box.axes[k] = (kiln_rt_axis){random_between(-40, 40), low, low + random_between(0, 3)};
    }
    return box;
}

enum { UNTOUCHED = 0, SEVERAL = -1 };

/* Notes at each byte which choice of x names it. */
static void enumerate(const kiln_rt_box *box, int axis, int64_t at, int choice, int *choices) {
    if (axis == box->axis_count || axis == KILN_RT_MAX_AXES) {
        choices[at] = choices[at] == UNTOUCHED ? choice : SEVERAL;
        return;
    }
    for (int64_t x = box->axes[axis].low; x <= box->axes[axis].high; x++)
        enumerate(box, axis + 1, at + x * box->axes[axis].stride, choice * 16 + (int)x + 8, choices);
}

static void mark_run(void *bits, Span part, int64_t run_begin UNUSED) { mark(bits, part, true); }

static void lattices_hold_the_bytes_of_their_boxes(void **state UNUSED) {
    for (int round = 0; round < 5000; round++) {
        kiln_rt_box box = random_box();
        int choices[SPACE] = {0};
        bool visited[SPACE] = {0};
        Lattice lattice;
        Span within = {(Address)random_between(CENTRE - 150, CENTRE), (Address)random_between(CENTRE, CENTRE + 150)};
        enumerate(&box, 0, CENTRE, 1, choices);
        assert_true(kiln_lattice_of(&box, CENTRE, &lattice));
        kiln_lattice_visit(&lattice, within, mark_run, visited);
        for (Address at = 0; at < SPACE; at++)
            if (visited[at] != (choices[at] != UNTOUCHED && span_holds(within, (Span){at, at + 1})))
                fail_msg("round %d, byte %d", round, (int)at);
    }
}

static void overlap_is_exact(void **state UNUSED) {
    int overlaps = 0, rounds = 20000;
    for (int round = 0; round < rounds; round++) {
        kiln_rt_box a = random_box(), b = random_box();
        int in_a[SPACE] = {0}, in_b[SPACE] = {0}, other_pointer = CENTRE + random_between(-30, 30);
        enumerate(&a, 0, CENTRE, 1, in_a);
        enumerate(&b, 0, other_pointer, 1, in_b);
        bool shared = false;
        for (int at = 0; at < SPACE; at++)
            shared |= in_a[at] && in_b[at];
        Lattice first, second;
        assert_true(kiln_lattice_of(&a, CENTRE, &first) && kiln_lattice_of(&b, (Address)other_pointer, &second));
        assert_int_equal(kiln_may_overlap(&first, &second), shared);
        overlaps += shared;
    }
    assert_in_range(overlaps, rounds / 10, rounds * 9 / 10);
}

static void in_place_is_exact(void **state UNUSED) {
    int in_place = 0, rounds = 20000;
    for (int round = 0; round < rounds; round++) {
        kiln_rt_box a = random_box(), b = a;
        b.axes[random_between(0, b.axis_count - 1)].high += random_between(0, 2);
        int in_a[SPACE] = {0}, in_b[SPACE] = {0};
        enumerate(&a, 0, CENTRE, 1, in_a);
        enumerate(&b, 0, CENTRE, 1, in_b);
        bool expected = true;
        for (int at = 0; at < SPACE; at++)
            expected &= !(in_a[at] && in_b[at]) || (in_a[at] == in_b[at] && in_a[at] != SEVERAL);
        assert_int_equal(kiln_in_place(&a, &b), expected);
        in_place += expected;
    }
    assert_in_range(in_place, rounds / 10, rounds * 9 / 10);
}

static void large_interleaved_boxes_are_told_apart(void **state UNUSED) {
    const uint64_t many = 1 << 28;
    Lattice even = {4096, 4, 1, {{8, many}}}, odd = {4100, 4, 1, {{8, many}}}, fourth = {4100, 4, 1, {{16, many}}};
    assert_false(kiln_may_overlap(&even, &odd));
    assert_false(kiln_may_overlap(&even, &fourth));
    assert_true(kiln_may_overlap(&odd, &fourth));
    Lattice left = {0, 40000, 1, {{80004, 100000}}}, right = {40000, 40004, 1, {{80004, 100000}}};
    assert_false(kiln_may_overlap(&left, &right));
    right.run++;
    assert_true(kiln_may_overlap(&left, &right));
    assert_true(kiln_lattice_join(&even, &odd));
    assert_true(kiln_lattices_equal(&even, &(Lattice){.origin = 4096, .run = 8 * many}));
}

static void a_box_beyond_any_address_space_is_refused(void **state UNUSED) {
    Lattice lattice;
    assert_false(
        kiln_lattice_of(&(kiln_rt_box){.axis_count = 2, .axes = {{1, 0, 3}, {INT64_MAX, 0, INT64_MAX}}}, 0, &lattice));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(span_sets_match_bitmaps),
                                       TEST(lattices_hold_the_bytes_of_their_boxes),
                                       TEST(overlap_is_exact),
                                       TEST(in_place_is_exact),
                                       TEST(large_interleaved_boxes_are_told_apart),
                                       TEST(a_box_beyond_any_address_space_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
