/* Seeded programs of strided nests, host statements and kept ranges in one fenced arena, against plain C.
 * In half of them the odd words are "another thread's": they change unannounced, and must never be stored to. */
#include "support.h"

enum { KEPT_SLOTS = 4 };

static struct {
    int size, step; /* in words; `step` is 2 if the odd ones are not ours */
    uint32_t *words, *plain;
    struct {
        int first, count;
    } kept[KEPT_SLOTS];
    int kernels_on_vulkan;
} arena;

static int random_stride(int most) { return arena.step * random_between(1, most) * (random_between(0, 5) ? 1 : -1); }

/* A first word from which the whole box stays in the arena, or -1. */
static int random_start(const Map *map, int row_stride, int column_stride) {
    int down = (map->rows - 1) * row_stride, across = (map->columns - 1) * column_stride;
    int least = -(down < 0 ? down : 0) - (across < 0 ? across : 0);
    int most = arena.size - 1 - (down > 0 ? down : 0) - (across > 0 ? across : 0);
    return least > most ? -1 : random_between(least, most) / arena.step * arena.step;
}

static void run_random_map(void) {
    int width = random_between(0, 1) ? arena.size / 8 : 40,
        columns = random_between(0, 6) ? random_between(1, width) : 1;
    Map map = {
        .rows = random_between(0, 1) ? 1 : random_between(0, 9), .columns = columns, .salt = random_word(), .steps = 1};
    map.from_column = random_stride(random_between(1, 2));
    map.to_column = random_stride(random_between(1, 2));
    map.from_row = random_stride(arena.size / 6);
    map.to_row = random_stride(arena.size / 6);
    map.skip = random_between(0, 2) ? 0 : 16;
    map.margin = random_between(0, 3) ? 0 : random_between(1, 50);
    map.hides_steps = !random_between(0, 3);
    if (map.rows * columns <= 8 && !random_between(0, 3))
        map.steps = 66000; /* meets the loop limit, where there is one */
    int from = random_start(&map, map.from_row, map.from_column), to = random_start(&map, map.to_row, map.to_column);
    if (!random_between(0, 3))
        from = to, map.from_row = map.to_row, map.from_column = map.to_column;
    if (from < 0 || to < 0)
        return;
    const char *device = random_between(0, 7) ? "vulkan,cpu" : random_between(0, 1) ? "cpu" : "serial";
    kiln_use_device(device);
    map.from = arena.words + from, map.to = arena.words + to;
    arena.kernels_on_vulkan += run_map(map) == KILN_RT_DONE && device[0] == 'v';
    map.from = arena.plain + from, map.to = arena.plain + to;
    map_in_plain_c(&map);
}

static void run_host_statement(void) {
    int first = random_between(0, arena.size - 1),
        count = random_between(1, arena.size - first < 300 ? arena.size - first : 300);
    bool writes = random_between(0, 1);
    touch_on_host(arena.words + first, count, writes);
    assert_memory_equal(arena.words + first, arena.plain + first, 4 * (size_t)count);
    for (int i = first; writes && i < first + count; i++)
        arena.words[i] = arena.plain[i] = random_word();
}

static void run_other_thread(void) {
    uint32_t change = random_word();
    for (int i = 1; arena.step == 2 && i < arena.size; i += 2)
        arena.words[i] = arena.plain[i] += change;
}

static void run_call(void) {
    COMPUTE_BODY("random");
    for (int count = random_between(1, 25); count > 0; count--) {
        int choice = random_between(0, 39);
        if (choice < 30)
            run_random_map();
        else if (choice < 35)
            run_host_statement();
        else if (choice < 39)
            run_other_thread();
        else
            kiln_rt_host_anywhere();
    }
}

static void use_kept_slot(int slot, bool must_release) {
    int first = arena.kept[slot].first, count = arena.kept[slot].count, width = arena.size / KEPT_SLOTS;
    if (count == 0 && !must_release) {
        first = arena.kept[slot].first = slot * width + random_between(0, 1) * random_between(0, width / 4);
        count = arena.kept[slot].count =
            (slot + 1) * width - first - random_between(0, 1) * random_between(0, width / 4);
        assert_int_equal(kiln_keep(arena.words + first, 4 * (size_t)count), KILN_OK);
    } else if (count && (must_release || !random_between(0, 3))) {
        assert_int_equal(kiln_release(arena.words + first), KILN_OK);
        arena.kept[slot].count = 0;
    } else if (count) {
        int at = first + random_between(0, count - 20);
        assert_int_equal(kiln_fetch(arena.words + at, 40), KILN_OK);
        assert_memory_equal(arena.words + at, arena.plain + at, 40);
        arena.words[at + 15] = arena.plain[at + 15] = random_word();
        assert_int_equal(kiln_changed(arena.words + at + 15, 4), KILN_OK);
    }
}

static void run_program(uint32_t seed, int size) {
    seed_random(seed);
    kiln_collect_stats(seed % 3 == 0); /* timing adds waits, which could hide a missing one */
    arena.size = size;
    arena.step = 1 + (int)(seed % 2);
    arena.words = fenced_words((size_t)size);
    arena.plain = copy_of(arena.words, (size_t)size);
    for (int call = 0; call < 6; call++) {
        for (int slot = 0; seed % 4 >= 2 && slot < KEPT_SLOTS; slot++)
            if (random_between(0, 1))
                use_kept_slot(slot, false);
        run_call();
    }
    for (int slot = 0; slot < KEPT_SLOTS; slot++)
        use_kept_slot(slot, true);
    for (int i = 0; i < size; i++)
        if (arena.words[i] != arena.plain[i])
            fail_msg("seed %u: word %d of %d differs", seed, i, size);
    unmap_fenced(arena.words, (size_t)size);
    free(arena.plain);
}

static uint32_t program_count(uint32_t usual) {
    const char *times = getenv("KILN_TEST_SCALE");
    return usual * (times ? (uint32_t)atoi(times) : 1);
}

static void small_programs(void **state UNUSED) {
    for (uint32_t seed = 0; seed < program_count(100); seed++)
        run_program(seed, seed % 5 ? 2048 : 16384);
    assert_true(arena.kernels_on_vulkan > 1000);
}

static void programs_large_enough_to_import(void **state UNUSED) {
    for (uint32_t seed = 0; seed < program_count(8); seed++)
        run_program(seed, 1 << 19);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(small_programs), TEST(programs_large_enough_to_import)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
