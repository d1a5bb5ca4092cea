// Barriers in loops whose end is found at run time, in recursion, and between writes to a buffer.
// parallel: uneven 64
// parallel: bitonic 256
// parallel: relax 128
// parallel: tree_sum 128
// parallel: rotate_rows 128
// parallel: count_up 12
#include <kiln.h>
#include <stdatomic.h>
#include <stdio.h>

enum { GROUP = 64, GROUPS = 4, N = GROUP * GROUPS };

KILN_KERNEL static void bitonic(int *keys) {
    int t = kiln_local_id(0), *own = keys + kiln_group_id(0) * GROUP;
    for (int size = 2; size <= GROUP; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t && other < GROUP && (own[t] > own[other]) == ((t & size) == 0)) {
                int key = own[t];
                own[t] = own[other];
                own[other] = key;
            }
            kiln_barrier();
        }
}

/* Spreads each group's greatest key until nothing changes. */
KILN_KERNEL static void relax(int *keys, int *rounds) {
    KILN_SHARED int cells[GROUP], has_changed;
    int t = kiln_local_id(0), round = 0;
    cells[t] = keys[kiln_global_id(0)];
    for (;; round++) {
        if (t == 0)
            has_changed = 0;
        kiln_barrier();
        int right = cells[(t + 1) % GROUP];
        kiln_barrier();
        if (right > cells[t]) {
            cells[t] = right;
            kiln_atomic_or(&has_changed, 1);
        }
        kiln_barrier();
        if (!has_changed) // NOLINT(*uninitialized*): thread 0 has set it
            break;
        kiln_barrier();
    }
    keys[kiln_global_id(0)] = cells[t];
    if (t == 0)
        rounds[kiln_group_id(0)] = round;
}

static void halve(int *cells, int count) {
    if (count == 1)
        return;
    int t = kiln_local_id(0);
    if (t < count / 2)
        cells[t] += cells[t + count / 2];
    kiln_barrier();
    halve(cells, count / 2);
}

KILN_KERNEL static void tree_sum(const int *keys, int *sums) {
    KILN_SHARED int cells[GROUP];
    if (kiln_group_id(0) == 1)
        return;
    cells[kiln_local_id(0)] = keys[kiln_global_id(0)];
    kiln_barrier();
    halve(cells, GROUP);
    if (kiln_local_id(0) == 0)
        sums[kiln_group_id(0)] = cells[0];
}

/* Each thread's own array and the pointer into it last across the barriers. */
KILN_KERNEL static void rotate_rows(int steps, int *keys) {
    int history[4] = {0}, *next = history, first = kiln_group_id(0) * GROUP;
    for (int step = 0; step < steps; step++) {
        *next = keys[first + (kiln_local_id(0) + 1) % GROUP];
        kiln_barrier();
        keys[kiln_global_id(0)] = *next++;
        kiln_barrier();
    }
    keys[kiln_global_id(0)] += 1000 * history[0];
}

static int key_at(int i) { return i * 89 % 257; }

static void fill(int *keys) {
    for (int i = 0; i < N; i++)
        keys[i] = key_at(i);
}

/* Thread t makes t passes before it comes to the barrier. */
KILN_KERNEL static void uneven(const int *keys, int *sums, atomic_int *passes) {
    KILN_SHARED int own[GROUP];
    int t = kiln_local_id(0);
    own[t] = 0;
    for (int i = 0; i < t; i++) {
        own[t] += keys[i];
        atomic_fetch_add(passes, 1);
    }
    kiln_barrier();
    sums[t] = own[GROUP - 1 - t];
}

static void run_uneven(void) {
    int keys[N], sums[GROUP] = {0}, wrong = 0;
    atomic_int passes = 0;
    fill(keys);
    KILN_LAUNCH(uneven(keys, sums, &passes), .groups = {1}, .threads = {GROUP});
    for (int i = 0, sum = 0; i < GROUP; sum += keys[i++])
        wrong += sums[GROUP - 1 - i] != sum;
    printf("out of step %d, in %d passes\n", wrong, atomic_load(&passes));
}

/* For a group that is no whole number of subgroups. Where loads gave zero, the loop would not end. */
KILN_KERNEL void count_up(int *rounds) {
    KILN_SHARED int total;
    int own = 0;
    kiln_atomic_exchange(&total, 0);
    kiln_barrier();
    for (; total < 100; own++) {
        kiln_barrier();
        kiln_atomic_add(&total, 1);
        kiln_barrier();
    }
    rounds[kiln_global_id(0)] = own;
}

int main(void) {
    int keys[N], sorted[N], sums[GROUPS] = {0, -1}, rounds[GROUPS], wrong = 0;
    fill(sorted);
    KILN_LAUNCH(bitonic(sorted), .groups = {GROUPS}, .threads = {GROUP});
    for (int i = 1; i < N; i++)
        wrong += i % GROUP && sorted[i - 1] >= sorted[i];
    printf("unsorted %d\n", wrong);

    fill(keys);
    KILN_LAUNCH(tree_sum(keys, sums), .groups = {GROUPS}, .threads = {GROUP});
    for (int i = 0; i < N; i++)
        sums[i / GROUP] -= i / GROUP == 1 ? 0 : sorted[i];
    printf("sums %d %d %d %d\n", sums[0], sums[1], sums[2], sums[3]);

    KILN_LAUNCH(relax(keys, rounds), .groups = {GROUPS}, .threads = {GROUP});
    for (int i = 0; i < N; i++)
        wrong += keys[i] != sorted[i / GROUP * GROUP + GROUP - 1] || rounds[i / GROUP] != GROUP - 1;
    printf("unrelaxed %d\n", wrong);

    fill(keys);
    KILN_LAUNCH(rotate_rows(3, keys), .groups = {GROUPS}, .threads = {GROUP});
    for (int i = 0; i < N; i++)
        wrong +=
            keys[i] != key_at(i / GROUP * GROUP + (i + 3) % GROUP) + 1000 * key_at(i / GROUP * GROUP + (i + 1) % GROUP);
    printf("misplaced %d\n", wrong);
    run_uneven();

    int counted[12] = {0};
    KILN_LAUNCH(count_up(counted), .groups = {1}, .threads = {12});
    printf("counted up in %d and %d rounds\n", counted[0], counted[11]);
    return 0;
}
