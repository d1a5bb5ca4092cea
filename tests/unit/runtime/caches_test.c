/* When the CPU's stores bypass its cache, which KILN_CPU_CACHE makes 1 MiB here. */
#include "devices/cpu/caches.h"
#include "support.h"

static Piece piece_at(Address begin, const Lattice *shape, unsigned flags) {
    return (Piece){.hull = {begin, begin + kiln_lattice_length(shape)}, .shape = shape, .flags = flags};
}

#define BYPASSES(...)                                                                                                  \
    kiln_should_bypass_cache(                                                                                          \
        &(Pieces){.at = (Piece[]){__VA_ARGS__}, .count = sizeof((Piece[]){__VA_ARGS__}) / sizeof(Piece)})

static const Lattice small = {.run = 100 * KIB}, middling = {.run = 400 * KIB}, large = {.run = 2 * MIB};

static void only_data_beyond_the_cache_bypasses_it(void **state UNUSED) {
    Piece result = piece_at(0, &middling, KILN_RT_WRITE), first = piece_at(MIB, &middling, KILN_RT_READ);
    assert_false(BYPASSES(result, first));
    assert_true(BYPASSES(result, first, piece_at(2 * MIB, &middling, KILN_RT_READ)));
    assert_false(BYPASSES(result, first, piece_at(MIB + 4, &middling, KILN_RT_READ)));
}

static void a_small_result_stays_in_it(void **state UNUSED) {
    const Lattice tile = {.run = KIB, .repeat_count = 1, .repeats = {{64 * KIB, 100}}};
    assert_false(BYPASSES(piece_at(0, &small, KILN_RT_WRITE), piece_at(MIB, &large, KILN_RT_READ)));
    assert_false(BYPASSES(piece_at(0, &tile, KILN_RT_WRITE)));
}

static void so_does_work_in_place(void **state UNUSED) {
    assert_true(BYPASSES(piece_at(0, &large, KILN_RT_WRITE)));
    assert_false(BYPASSES(piece_at(0, &large, KILN_RT_WRITE), piece_at(0, &large, KILN_RT_READ)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_data_beyond_the_cache_bypasses_it),
                                       cmocka_unit_test(a_small_result_stays_in_it),
                                       cmocka_unit_test(so_does_work_in_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
